/* Library functions declared by hand take arguments and return results. */
int printf(const char *, ...);

int putchar(int);
int abs(int);
int toupper(int);

void put_number(int n, int base)
{
    if (n >= base)
        put_number(n / base, base);
    putchar(toupper(n % base < 10 ? 48 + n % base : 87 + n % base));
}

int main(void)
{
    int base;
    int written;

    for (base = 2; base <= 32; base *= 2) {
        put_number(abs(1000 - 49879), base);
        putchar(10);
    }
    written = printf("%d\n", abs(-321) * 1000);
    printf("%d\n", written);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
