/* Loop and branch conditions with negation, short circuits and side effects. */
int printf(const char *, ...);

int main(void)
{
    int year;
    int low = 0;
    int high = 40;
    int probes = 0;

    for (year = 1896; !(year > 2000); year += 26 - year % 4) {
        if (!(year % 4 || (year % 100 == 0 && year % 400)))
            printf("%d\n", year - 1800);
    }
    while ((low += 3, high -= 2, low < high) && (low % 2 || ++probes < 9))
        printf("%d %d\n", low, high);
    if (low > high ? probes++ : !probes)
        probes *= 11;
    printf("%d %d\n", year, probes);
    return 0;
}
