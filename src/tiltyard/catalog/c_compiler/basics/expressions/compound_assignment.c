/* All ten compound assignment operators, and the values they yield. */
int printf(const char *, ...);

int main(void)
{
    int n = 25;
    int other = 3;

    printf("%d\n", n += 17);
    printf("%d\n", n -= other + 2);
    printf("%d\n", n *= other + 4);
    printf("%d\n", n /= other - 1);
    printf("%d\n", n %= 50);
    printf("%d\n", n <<= other);
    printf("%d\n", n |= 7);
    printf("%d\n", n ^= 90);
    printf("%d\n", n &= 125);
    printf("%d\n", n >>= 1);
    n += other *= 5;
    printf("%d %d\n", n, other);
    return 0;
}
