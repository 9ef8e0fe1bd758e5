/* Object pointers convert to and from void pointers without a cast. */
int printf(const char *, ...);

long load(void *address, int size)
{
    short *half = address;

    if (size == 2)
        return *half;
    return size == 4 ? *(int *)address : *(long *)address;
}

int main(void)
{
    short half = -321;
    int word = 76543;
    long wide = 9876543210;
    void *any = &word;
    void **handle = &any;

    printf("%ld\n", load(&half, sizeof half) * 2);
    printf("%ld\n", load(any, sizeof word) + 1);
    *handle = &wide;
    printf("%ld %d\n", load(any, sizeof wide) / 3, any == &wide);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
