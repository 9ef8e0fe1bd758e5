/* Unary plus, minus, complement and logical not, alone and stacked. */
int printf(const char *, ...);

int main(void)
{
    int n = 37;
    int zero = 0;

    printf("%d %d\n", -n, +n);
    printf("%d %d\n", - -n, -+-+-n);
    printf("%d %d\n", ~n, ~zero);
    printf("%d %d\n", -~n, ~-n);
    printf("%d %d %d\n", !n, !!n, !zero);
    printf("%d\n", 5 - -n * -2);
    printf("%d\n", !zero + n);
    printf("%d\n", -(n - 50) * ~2);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
