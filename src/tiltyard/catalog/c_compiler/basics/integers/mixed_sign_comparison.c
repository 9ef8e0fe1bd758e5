/* The usual arithmetic conversions decide whether a comparison is signed. */
int printf(const char *, ...);

int main(void)
{
    int minus = -3;
    unsigned int three = 3;
    long long_minus = -3;
    unsigned long long_three = 3;
    unsigned short short_three = 3;
    long long longer_minus = -3;

    printf("%d %d\n", minus < three, minus >= three);
    printf("%d %d\n", long_minus < three, long_minus > long_three);
    printf("%d %d\n", minus < short_three, longer_minus <= long_three);
    printf("%d %d\n", minus == -three, long_minus == -three);
    printf("%ld\n", (long)(minus < 0 ? minus : three));
    printf("%ld\n", long_minus * three + minus * three);
    return 0;
}
