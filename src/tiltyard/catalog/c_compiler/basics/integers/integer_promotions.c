/* Operands narrower than int are computed as int. */
int printf(const char *, ...);

int main(void)
{
    unsigned char a = 200;
    unsigned char b = 180;
    unsigned short wide = 65000;
    signed char low = -128;

    printf("%d %d\n", a + b, a * b);
    printf("%d %d\n", b - a, b - a < 0);
    printf("%d %d\n", ~a, -wide);
    printf("%d\n", a << 12);
    printf("%d %d\n", -low, low / -1);
    printf("%d\n", (b - wide) / 7);
    printf("%d %d\n", (int)sizeof(+a), (int)sizeof(a ? low : low));
    return 0;
}
