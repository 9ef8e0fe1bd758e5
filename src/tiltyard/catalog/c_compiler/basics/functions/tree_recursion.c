/* Two recursive calls in one expression each keep their own frame. */
int printf(const char *, ...);

int calls;

int partitions(int total, int largest)
{
    calls++;
    if (total == 0)
        return 1;
    if (total < 0 || largest == 0)
        return 0;
    return partitions(total - largest, largest) + partitions(total, largest - 1);
}

int main(void)
{
    int n;

    for (n = 4; n <= 24; n += 5) {
        int ways = partitions(n, n);

        printf("%d %d %d\n", n, ways, calls);
    }
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
