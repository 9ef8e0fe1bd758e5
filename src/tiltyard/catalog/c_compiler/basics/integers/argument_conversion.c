/* Arguments and return values convert to the types in the prototype. */
int printf(const char *, ...);

signed char low_byte(int n)
{
    return n;
}

unsigned short low_half(long n)
{
    return n;
}

long gather(char a, unsigned char b, short c, unsigned d, long e, int f, char g, long h)
{
    printf("%d %d %d %u %ld %d %d %ld\n", a, b, c, d, e, f, g, h);
    return d + f;
}

int main(void)
{
    int n = -70000;
    long wide = 0x500000007;

    printf("%d %d\n", low_byte(n), low_half(n));
    printf("%ld\n", gather(n, n, n, n, n, wide, n + 1, n - 1));
    printf("%d\n", low_byte(0x17f) + low_byte(0x180));
    return 0;
}
