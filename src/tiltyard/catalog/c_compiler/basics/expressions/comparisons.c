/* Relational and equality operators yield the int 0 or 1. */
int printf(const char *, ...);

int main(void)
{
    int low = -8;
    int high = 5;
    int same = 5;

    printf("%d %d %d\n", low < high, high < low, high < same);
    printf("%d %d %d\n", low <= high, high <= low, high <= same);
    printf("%d %d %d\n", low > high, high > low, high > same);
    printf("%d %d %d\n", low >= high, high >= low, high >= same);
    printf("%d %d\n", low == high, high == same);
    printf("%d %d\n", low != high, high != same);
    printf("%d\n", (low < 0) * 40 + (high > 0) * 2);
    printf("%d\n", low + 14 > high - 1);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
