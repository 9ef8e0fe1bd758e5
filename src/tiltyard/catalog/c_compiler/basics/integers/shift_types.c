/* A shift takes its width and signedness from the left operand alone. */
int printf(const char *, ...);

int main(void)
{
    int negative = -1000;
    unsigned int high = 0x90000000u;
    long wide = -5000000000;
    unsigned long count = 4;
    char far = 40;

    printf("%d %u\n", negative >> count, (unsigned)negative >> count);
    printf("%u %u\n", high >> 27, high << 3);
    printf("%lu\n", (unsigned long)high << 3);
    printf("%ld %lu\n", wide >> 20, (unsigned long)wide >> far);
    printf("%ld %lu\n", 3L << far, 1ul << 63);
    printf("%d\n", (int)sizeof(negative << count));
    return 0;
}
