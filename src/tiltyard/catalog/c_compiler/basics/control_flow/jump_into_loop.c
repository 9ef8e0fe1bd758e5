/* Case labels and gotos may enter the middle of a loop body. */
int printf(const char *, ...);

int main(void)
{
    int start;

    for (start = 0; start < 4; start++) {
        int laps = 2;
        int value = 1;

        if (start == 3)
            goto last;
        switch (start) {
        case 0:
            while (laps-- > 0) {
                value *= 3;
            case 1:
                value += 7;
            case 2:
                value *= 2;
            last:
                value -= 5;
            }
        }
        printf("%d %d\n", start, value);
    }
    return 0;
}
