/* A function pointer is assigned, compared and called in each spelling. */
int printf(const char *, ...);

int halve(int n)
{
    return n / 2;
}

int cube(int n)
{
    return n * n * n;
}

int main(void)
{
    int (*f)(int) = halve;
    int (**indirect)(int) = &f;
    int (*print)(const char *, ...) = printf;

    print("%d %d\n", f(91), (*f)(-91));
    *indirect = &cube;
    print("%d %d\n", f(6), (***indirect)(7));
    print("%d %d\n", f == cube, f == halve);
    print("%d\n", (f(2) > 10 ? cube : halve)(50));
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
