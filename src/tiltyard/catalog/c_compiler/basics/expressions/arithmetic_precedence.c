/* Multiplicative operators bind tighter than additive ones; parentheses override. */
int printf(const char *, ...);

int main(void)
{
    printf("%d\n", 7 + 6 * 9);
    printf("%d\n", (7 + 6) * 9);
    printf("%d\n", 8 * 11 - 4 * 3);
    printf("%d\n", 8 * (11 - 4) * 3);
    printf("%d\n", 720 / 6 / 4);
    printf("%d\n", 720 / (6 / 4));
    printf("%d\n", 95 / 10 * 7);
    printf("%d\n", 50 - 47 % 9 * 6);
    printf("%d\n", ((((3 + 4) * 5) - 6) * 7) / 2);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
