/* Null pointers test false and compare equal to a zero constant. */
int printf(const char *, ...);

int *unset;

int value_or(int *p, int fallback)
{
    return p ? *p * 2 : fallback - 1;
}

int main(void)
{
    int n = 44;
    int *p = &n;
    int *none = 0;

    printf("%d %d\n", value_or(p, 70), value_or(none, 70));
    printf("%d %d %d\n", !p, !none, unset == none);
    printf("%d %d\n", p != 0, (void *)0 == none);
    printf("%d %d\n", none && *none, p && *p);
    p = n > 100 ? p : 0;
    printf("%d\n", value_or(p, n));
    return 0;
}
