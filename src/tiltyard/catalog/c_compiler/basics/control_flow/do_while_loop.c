/* A do loop runs its body before the first test. */
int printf(const char *, ...);

int main(void)
{
    int value = 500;
    int rounds = 0;

    do
        value = value + 13;
    while (value < 100);
    printf("%d\n", value);
    do {
        value = value * 2 / 5;
        rounds = rounds + 1;
        printf("%d %d\n", rounds, value);
    } while (value > 3);
    do {
        rounds = rounds * rounds;
    } while (0);
    printf("%d\n", rounds);
    return 0;
}
