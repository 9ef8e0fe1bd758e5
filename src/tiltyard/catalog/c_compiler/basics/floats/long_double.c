/* long double has a 64-bit significand and is passed, returned and converted. */
int printf(const char *, ...);

long double average(long double a, int weight, long double b)
{
    return (a * weight + b) / (weight + 1);
}

int main(void)
{
    long double step = 1;
    long double third = 1.0L / 3;
    long exact = 9007199254740993;
    int bits = 0;

    while (1 + step > 1) {
        step /= 2;
        bits++;
    }
    printf("%d %zu\n", bits, sizeof step);
    printf("%.20Lf %.20f\n", third, (double)third);
    printf("%ld\n", (long)((long double)exact + 2));
    printf("%.18Lf\n", -average(third, 3, 2.5f));
    return 0;
}
