/* Assigning to a parameter or a local leaves the caller's variables alone. */
int printf(const char *, ...);

int drain(int level, int rate)
{
    int steps = 0;

    while (level > 0) {
        level = level - rate;
        rate = rate + 1;
        steps = steps + 1;
    }
    return steps * 100 + rate;
}

int main(void)
{
    int level = 9 * 9;
    int rate = 4;
    int steps = drain(level, rate);

    printf("%d %d %d\n", level, rate, steps);
    printf("%d\n", drain(rate, level));
    printf("%d\n", drain(steps, rate) - level);
    return 0;
}
