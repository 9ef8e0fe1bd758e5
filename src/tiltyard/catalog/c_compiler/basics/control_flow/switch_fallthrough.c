/* Cases fall through, including into and out of a default in the middle. */
int printf(const char *, ...);

int main(void)
{
    int i;

    for (i = 0; i < 7; i++) {
        int path = 0;

        switch (i) {
        case 4:
            path = path * 10 + 1;
        case 0:
        case 5:
            path = path * 10 + 2;
            break;
        case 1:
            path = path * 10 + 3;
        default:
            path = path * 10 + 4;
        case 2:
            path = path * 10 + 5;
        }
        printf("%d %d\n", i, path);
    }
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
