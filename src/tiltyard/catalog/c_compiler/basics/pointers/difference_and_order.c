/* Pointers into one array subtract to an element count and compare by position. */
int printf(const char *, ...);

int main(void)
{
    int cells[40];
    int *begin = cells;
    int *end = cells + 40;
    int *middle = begin + (end - begin) / 3;
    int steps = 0;

    printf("%ld %ld\n", middle - begin, middle - end);
    printf("%ld\n", (char *)end - (char *)middle);
    printf("%d %d %d\n", begin < middle, end <= middle, end > begin);
    while (begin < end) {
        begin += 2;
        end -= 3;
        steps++;
    }
    printf("%d %ld %d\n", steps, begin - cells, begin >= end);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
