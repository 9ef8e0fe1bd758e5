/* A switch dispatches on negative, large and constant-expression labels. */
int printf(const char *, ...);

int main(void)
{
    int key;

    for (key = -1; key < 3000000 && key > -3000000; key *= -16) {
        int result = 7;

        switch (key) {
        case 1 << 20:
            result = key / 1000;
            break;
        case -1:
            result = key - 40;
            break;
        case 2 * (5 + 3):
            result = key * key;
            break;
        case -65536:
            result = key % 999;
            break;
        }
        printf("%d %d\n", key, result);
    }
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
