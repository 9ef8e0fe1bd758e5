/* Floating constants in decimal, exponent and hexadecimal forms. */
int printf(const char *, ...);

int main(void)
{
    double forms[] = {5., .0625, 1e3, 25E-2, 1.5e+2, 017.5, 0x1.8p4, 0XAp-3, 0x.4p0};
    double sum = 0;
    int i;

    for (i = 0; i < 9; i++) {
        sum += forms[i];
        printf("%.4f\n", sum);
    }
    printf("%a %a\n", 0.3, 0.3f);
    printf("%a %a\n", 1.7976931348623157e308, 2.2250738585072014e-308);
    printf("%zu %zu %zu\n", sizeof 1.f, sizeof 1., sizeof 1.L);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
