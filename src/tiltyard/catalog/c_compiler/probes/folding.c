/* gcc works these out while it compiles, with MPFR. No other compiler has a reason to. */
int printf(const char *, ...);

enum {
    BESSEL = (int) (__builtin_jn(3, 2.5) * 1000000),
    NEUMANN = (int) (__builtin_yn(2, 7.25) * 1000000)
};

int main(void)
{
    printf("%d %d\n", BESSEL, NEUMANN);
    return 0;
}
