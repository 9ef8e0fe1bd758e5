/* A continue reaches the step of a for loop and the test of the other loops. */
int printf(const char *, ...);

int main(void)
{
    int i;
    int total = 0;

    for (i = 0; i < 20; i++) {
        if (i % 3)
            continue;
        total += i;
    }
    printf("%d %d\n", i, total);
    while (i-- > 10) {
        if (i & 1)
            continue;
        total += i * 2;
    }
    printf("%d %d\n", i, total);
    do {
        i--;
        if (i < 6)
            continue;
        total -= i;
    } while (i > 2);
    printf("%d %d\n", i, total);
    return 0;
}
