/* Unsigned arithmetic wraps modulo the width of its type. */
int printf(const char *, ...);

int main(void)
{
    unsigned int word = 4000000000u;
    unsigned long wide = 5;
    unsigned char byte = 250;
    unsigned short half = 0;

    printf("%u %u\n", word + word, word * 7);
    printf("%u %u\n", 3 - word, -word);
    wide -= 9;
    printf("%lu %lu\n", wide, wide * wide);
    wide = word + 500000000u;
    printf("%lu\n", wide);
    byte += 10;
    half--;
    printf("%d %d\n", byte, half);
    return 0;
}
