/* Six arguments keep their positions when passed on in another order. */
int printf(const char *, ...);

int digits(int a, int b, int c, int d, int e, int f)
{
    return ((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f;
}

int reversed(int a, int b, int c, int d, int e, int f)
{
    return digits(f, e, d, c, b, a);
}

int divided(int a, int b, int c, int d, int e, int f)
{
    return digits(a, f / b, e % c, a << b, d >> a, c);
}

int main(void)
{
    printf("%d\n", digits(3, 1, 4, 5, 9, 2));
    printf("%d\n", reversed(3, 1, 4, 5, 9, 2));
    printf("%d\n", divided(1, 2, 3, 14, 20, 18));
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
