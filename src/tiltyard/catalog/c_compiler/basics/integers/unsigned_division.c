/* Division of unsigned values treats the top bit as magnitude. */
int printf(const char *, ...);

int main(void)
{
    unsigned int word = 0xfffffff1u;
    unsigned long wide = 0xf000000000000123ul;
    int negative = -15;

    printf("%u %u\n", word / 7, word % 7);
    printf("%d %d\n", negative / 7, negative % 7);
    printf("%u %u\n", negative / 16u, negative % 16u);
    printf("%u\n", 100 % word);
    printf("%lu %lu\n", wide / 1000, wide % 1000);
    printf("%lu %lu\n", wide / word, wide % word);
    wide /= 0x8000000000000000ul;
    printf("%lu\n", wide);
    return 0;
}
