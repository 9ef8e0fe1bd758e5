/* Functions of math.h take and return floats, doubles and pointers. */
#include <math.h>
#include <stdio.h>

int main(void)
{
    double x = 2.5;
    double whole;
    double part = modf(x * -2.7, &whole);
    int exponent;
    double mantissa = frexp(x * 100, &exponent);

    printf("%.6f %.6f\n", sqrt(x), pow(x, 3));
    printf("%.6f %.6f\n", sin(x) + cos(x), atan2(x, -1));
    printf("%.6f %.4f\n", log(x) * exp(1), sqrtf(x * 8));
    printf("%.1f %.1f %ld\n", floor(-x), ceil(-x), lround(x));
    printf("%.2f %.2f %.2f\n", whole, part, fmod(fabs(whole), x));
    printf("%.6f %d %.1f\n", mantissa, exponent, ldexp(x, 10));
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
