/* Widening extends the sign of signed values and zero-fills unsigned ones. */
int printf(const char *, ...);

int main(void)
{
    signed char tiny = -100;
    unsigned char byte = 156;
    short half = -30000;
    int word = -77;
    unsigned int unsigned_word = word;
    long wide;

    wide = tiny;
    printf("%ld %u\n", wide, (unsigned)tiny);
    wide = byte;
    printf("%ld %d\n", wide * 2, (unsigned short)tiny);
    wide = half;
    printf("%ld %lu\n", wide - 1, (unsigned long)half);
    wide = unsigned_word;
    printf("%ld %lu\n", wide, (unsigned long)word);
    return 0;
}
