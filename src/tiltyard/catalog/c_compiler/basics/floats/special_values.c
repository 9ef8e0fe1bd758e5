/* Infinities, NaN and negative zero behave as IEC 60559 specifies. */
int printf(const char *, ...);

int main(void)
{
    double zero = 0.0;
    double huge = 1e308;
    double infinity = huge * 10;
    double invalid = infinity - infinity;
    double tiny = 0x1p-1022;

    printf("%d %d %g\n", infinity > huge, -infinity < -huge, 5 / -infinity);
    printf("%d %d\n", invalid == invalid, invalid != invalid);
    printf("%d %d %d %d\n", invalid < 1, invalid <= 1, invalid > 1, invalid >= 1);
    printf("%d %d\n", !invalid, invalid ? 3 : 4);
    printf("%g %g %d\n", -zero, zero - zero, -zero == zero);
    printf("%d %g\n", !-zero, tiny / 1024);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
