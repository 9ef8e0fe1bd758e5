/* Numbers are converted to text with separators, filling a buffer backwards. */
int printf(const char *, ...);

char *grouped(long n, char *end)
{
    unsigned long rest = n < 0 ? -(unsigned long)n : (unsigned long)n;
    int digits = 0;

    *--end = '\0';
    do {
        if (digits && digits % 3 == 0)
            *--end = ',';
        *--end = '0' + rest % 10;
        digits++;
    } while (rest /= 10);
    if (n < 0)
        *--end = '-';
    return end;
}

int main(void)
{
    char buffer[32];
    long n = 0;
    int i;

    for (i = 0; i < 7; i++) {
        printf("%s\n", grouped(n, buffer + sizeof buffer));
        n = n * -413 + 47;
    }
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
