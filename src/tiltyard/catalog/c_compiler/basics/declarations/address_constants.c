/* Static pointers are initialised with addresses of objects, members and functions. */
int printf(const char *, ...);

struct entry {
    int values[3];
    struct entry *next;
};

int negate(int n)
{
    return -n;
}

long numbers[5] = {3, 30, 300, 3000, 30000};
long *inside = &numbers[4] - 1;
long **indirect = &inside;
struct entry loop[2] = {{{1, 2, 3}, loop + 1}, {{40, 50, 60}, &loop[0]}};
int *member = &loop[1].values[2];
const char *suffix = &"keyboard"[3];
int (*action)(int) = &negate;

int main(void)
{
    static int local = 77;
    static int *to_local = &local;

    printf("%ld %ld\n", **indirect + 1, inside - numbers);
    printf("%d %d\n", action(*member), loop->next->next->values[1] * *to_local);
    printf("%s\n", suffix);
    return 0;
}
