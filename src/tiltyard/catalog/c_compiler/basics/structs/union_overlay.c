/* The members of a union share their storage. */
int printf(const char *, ...);

union word {
    unsigned int whole;
    unsigned short halves[2];
    unsigned char bytes[4];
};

union odd_size {
    char text[9];
    int number;
};

int main(void)
{
    union word word = {0x0a1b2c3d};
    union word copy;

    printf("%d %d %d\n", word.bytes[0], word.bytes[3], word.halves[1]);
    copy = word;
    word.bytes[1] = 255;
    copy.halves[1] >>= 4;
    printf("%u %u\n", word.whole, copy.whole);
    printf("%zu %zu\n", sizeof word, sizeof(union odd_size));
    printf("%d\n", (void *)word.bytes == (void *)&word.whole);
    return 0;
}
