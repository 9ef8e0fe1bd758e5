/* A character pointer exposes the little-endian bytes of any object. */
int printf(const char *, ...);

int main(void)
{
    unsigned int word = 0xc1a25304u;
    long wide = -2;
    unsigned char *byte = (unsigned char *)&word;
    int i;

    for (i = 0; i < 4; i++)
        printf("%d %d\n", *(byte + i), *(signed char *)(byte + i));
    *(byte + 2) = 0;
    printf("%u\n", word);
    byte = (unsigned char *)&wide;
    *(byte + 7) = 1;
    *(byte + 3) ^= 15;
    printf("%ld\n", wide);
    return 0;
}
