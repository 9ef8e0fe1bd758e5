/* In nested switches break ends one switch, while continue reaches the loop. */
int printf(const char *, ...);

int main(void)
{
    int i;
    int score = 1;

    for (i = 0; i < 10; i++) {
        switch (i % 3) {
        case 0:
            switch (i / 3) {
            case 0:
                score += 5;
                break;
            case 1:
                continue;
            default:
                score *= 2;
            }
            score += 100;
            break;
        case 1:
            score -= i;
            continue;
        default:
            score *= 3;
        }
        printf("%d %d\n", i, score);
    }
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
