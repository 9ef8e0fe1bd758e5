/* Inner declarations shadow outer ones from their declarator to the end of the block. */
int printf(const char *, ...);

int n = 1000;

int main(void)
{
    int before = n + 1;
    int n = 20;

    {
        printf("%d\n", n + before);
        char n = sizeof n + 2;

        printf("%d\n", n);
        {
            extern int n;

            n += 7;
            printf("%d\n", n);
        }
    }
    for (int n = 0, step = 4; n < 10; n += step) {
        int step = n * n;

        printf("%d\n", step);
    }
    printf("%d\n", n * 2);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
