/* A return leaves the function from inside loops and switches. */
int printf(const char *, ...);

int first_square_factor(int n)
{
    int i;

    switch (n) {
    case 0:
        return -1;
    default:
        for (i = 2; i < n; i++) {
            if (i * i > n)
                return 1;
            if (n % (i * i) == 0)
                return i * i;
        }
    }
    return -2;
}

int main(void)
{
    printf("%d\n", first_square_factor(0));
    printf("%d\n", first_square_factor(2));
    printf("%d\n", first_square_factor(105));
    printf("%d\n", first_square_factor(1183));
    return 0;
}
