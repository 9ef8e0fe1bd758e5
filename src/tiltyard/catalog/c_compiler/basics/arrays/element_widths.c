/* A store to one element leaves its neighbours alone, whatever their width. */
int printf(const char *, ...);

int main(void)
{
    signed char bytes[3];
    unsigned short halves[3];
    int words[3];
    long longs[3];
    int i;

    for (i = 2; i >= 0; i--) {
        bytes[i] = 100 + i * 20;
        halves[i] = -1 - i;
        words[i] = -70000 * i;
        longs[i] = 3000000000L * i;
    }
    bytes[1] = 0;
    halves[1] += 5;
    words[1] = ~words[1];
    for (i = 0; i < 3; i++)
        printf("%d %d %d %ld\n", bytes[i], halves[i], words[i], longs[i]);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
