/* A void function returns by a bare return or by reaching its end. */
int printf(const char *, ...);

void show_positive(int n)
{
    if (n <= 0)
        return;
    printf("%d\n", n * 7);
}

void nothing(void)
{
}

void show_both(int a, int b)
{
    show_positive(a - b);
    nothing();
    show_positive(b - a);
}

int main(void)
{
    show_both(19, 4);
    show_both(6, 6);
    show_both(-20, 13);
    (void)show_positive(12 * 12);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
