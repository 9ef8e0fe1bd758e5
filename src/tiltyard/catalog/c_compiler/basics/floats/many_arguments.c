/* More floating arguments than registers, to a function and to printf. */
int printf(const char *, ...);

double horner(double x, double a, double b, double c, double d, double e, double f,
        double g, float h, int sign, double i, float j)
{
    double high = (((a * x + b) * x + c) * x + d) * x + e;

    return sign * (((((high * x + f) * x + g) * x + h) * x + i) * x + j);
}

int main(void)
{
    double x = 0.5;

    printf("%.6f\n", horner(x, 1, 2, 3, 4, 5, 6, 7, 8, -1, 9, 10));
    printf("%.1f\n", horner(10, 9, 7, 5, 3, 1, 2, 4, 6, 1, 8, x));
    printf("%g %g %g %g %g %g %g %g %g %d %g %g\n", x, x * 2, x * 3, x * 4, x * 5, x * 6,
        x * 7, x * 8, x * 9, (int)(x * 30), x * 10, x * 11);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
