/* Unsigned values with the top bit set convert to and from floating types. */
int printf(const char *, ...);

int main(void)
{
    unsigned int word = 4123456789u;
    unsigned long wide = 0xfedcba9876543210ul;
    unsigned long near_tie = 0x8000000000000401ul;
    double large = 1.5e19;
    float medium = 3.5e9f;

    printf("%.1f %.1f\n", (double)word, (float)word);
    printf("%.0f %.0f\n", (double)wide, (float)wide);
    printf("%.0f\n", (double)near_tie);
    printf("%lu %lu\n", (unsigned long)large, (unsigned long)(large / 4));
    printf("%u %lu\n", (unsigned int)medium, (unsigned long)(medium * medium));
    return 0;
}
