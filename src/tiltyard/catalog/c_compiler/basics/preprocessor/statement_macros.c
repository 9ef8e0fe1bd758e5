/* Multi-line macros expand to statements and loop headers. */
int printf(const char *, ...);

#define SWAP(type, a, b) \
    do { \
        type saved = (a); \
        (a) = (b); \
        (b) = saved; \
    } while (0)

#define EACH(p, array) \
    for (p = (array); p < (array) + sizeof(array) / sizeof *(array); p++)

int main(void)
{
    long items[] = {31, 8, 47, 12, 5, 26};
    long carried = 20;
    long *item;

    EACH(item, items)
        if (*item > carried)
            SWAP(long, *item, carried);
        else
            *item *= -2;
    EACH(item, items)
        printf("%ld\n", *item + carried);
    return 0;
}
