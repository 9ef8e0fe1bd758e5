/* A switch compares in the promoted type of its controlling expression. */
int printf(const char *, ...);

int classify(unsigned long n)
{
    switch (n) {
    case 5:
        return 1;
    case 0x100000005:
        return 2;
    case 0xffffffffu:
        return 3;
    case -1:
        return 4;
    }
    return 9;
}

int main(void)
{
    unsigned long n = 5;
    signed char tiny = -56;

    printf("%d %d %d\n", classify(n), classify(n + (1L << 32)), classify(n + (1L << 33)));
    printf("%d %d\n", classify(n - 6), classify((unsigned)n - 6));
    switch (tiny) {
    case 200 - 256:
        n *= 13;
        break;
    default:
        n *= 17;
    }
    printf("%lu\n", n);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
