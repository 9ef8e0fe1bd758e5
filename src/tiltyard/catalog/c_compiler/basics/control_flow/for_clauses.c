/* Each of the three clauses of a for loop may be left out. */
int printf(const char *, ...);

int main(void)
{
    int i;
    int sum = 0;

    for (i = 1; i <= 12; i = i + 1)
        sum = sum + i * i;
    printf("%d %d\n", i, sum);
    for (; i > 0; i = i - 5)
        sum = sum - i;
    printf("%d %d\n", i, sum);
    for (i = 1; i < sum;)
        i = i * 3;
    printf("%d\n", i);
    for (i = 0; i * i < sum; i = i + 1)
        ;
    printf("%d\n", i);
    for (;;) {
        sum = sum / 2;
        if (sum < i)
            break;
    }
    printf("%d\n", sum);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
