/* An assignment is an expression with a value, and groups to the right. */
int printf(const char *, ...);

int main(void)
{
    int a;
    int b;
    int c;

    a = b = c = 6 * 7;
    printf("%d %d %d\n", a, b, c);
    a = (b = c + 3) * 2;
    printf("%d %d %d\n", a, b, c);
    c = (a = 4) + (b = 9) * 10;
    printf("%d %d %d\n", a, b, c);
    printf("%d\n", a = c - b);
    (b) = a + 1;
    printf("%d\n", a * b);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
