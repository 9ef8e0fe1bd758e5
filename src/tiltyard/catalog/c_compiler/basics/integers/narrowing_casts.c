/* Conversion to a narrower type keeps the low bits. */
int printf(const char *, ...);

int main(void)
{
    long source = 0x12345678fedcba98;
    int word = source;
    short half = source;
    char byte = source;

    printf("%d %d %d\n", word, half, byte);
    printf("%u %d %d\n", (unsigned)source, (unsigned short)source, (unsigned char)source);
    printf("%ld\n", (long)(short)(source >> 32));
    printf("%d\n", (unsigned short)(signed char)source);
    printf("%d %d\n", (char)300, (short)100000);
    word = byte = source % 1000 + 200;
    printf("%d %d\n", word, byte);
    return 0;
}
