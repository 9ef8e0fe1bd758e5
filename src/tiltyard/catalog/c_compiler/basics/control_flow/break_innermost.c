/* A break leaves only the innermost loop, even after a sibling loop has ended. */
int printf(const char *, ...);

int main(void)
{
    int n;
    int found = 0;

    for (n = 113; n < 200; n += 2) {
        int divisor = 3;

        while (1) {
            if (n % divisor == 0)
                break;
            divisor += 2;
        }
        printf("%d %d\n", n, divisor);
        if (divisor == n)
            found++;
        if (found == 2)
            break;
    }
    printf("%d\n", n * found);
    return 0;
}
