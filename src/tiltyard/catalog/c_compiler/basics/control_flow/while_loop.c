/* A while loop tests first, so it may run no times at all. */
int printf(const char *, ...);

int main(void)
{
    int rest = 907153;
    int reversed = 0;
    int digits = 0;

    while (rest) {
        reversed = reversed * 10 + rest % 10;
        rest = rest / 10;
        digits = digits + 1;
        printf("%d %d\n", rest, reversed);
    }
    while (rest > 0)
        digits = digits + 100;
    printf("%d\n", digits);
    return 0;
}
