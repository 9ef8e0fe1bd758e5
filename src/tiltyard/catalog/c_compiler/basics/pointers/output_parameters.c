/* A function hands back several results through pointer parameters. */
int printf(const char *, ...);

void split_time(int total, int *hours, int *minutes, int *seconds)
{
    *hours = total / 3600;
    *minutes = total / 60 % 60;
    *seconds = total % 60;
}

void order(int *low, int *high)
{
    if (*low > *high) {
        int spare = *low;

        *low = *high;
        *high = spare;
    }
}

int main(void)
{
    int h, m, s;

    split_time(82867, &h, &m, &s);
    printf("%d %d %d\n", h, m, s);
    order(&h, &m);
    order(&m, &s);
    printf("%d %d %d\n", h, m, s);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
