/* Floating values are stored in the IEC 60559 binary formats. */
int printf(const char *, ...);

union single {
    float value;
    unsigned int bits;
};

union twice {
    double value;
    unsigned long bits;
};

int main(void)
{
    union single s = {-6.625f};
    union twice d;

    printf("%u %u %u\n", s.bits >> 31, s.bits >> 23 & 255, s.bits & 0x7fffff);
    d.value = s.value / 3.0;
    printf("%lx\n", d.bits);
    s.value = d.value;
    printf("%x\n", s.bits);
    s.bits += 3u << 23;
    d.bits = 0x3ff0000000000000 + 1;
    printf("%.6f %.17g\n", s.value, d.value);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
