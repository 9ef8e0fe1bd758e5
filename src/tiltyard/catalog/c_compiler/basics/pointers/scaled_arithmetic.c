/* Adding an integer to a pointer moves it by whole elements. */
int printf(const char *, ...);

int main(void)
{
    long wide[6];
    short narrow[6];
    long *w = wide;
    short *n = narrow + 5;
    int back = -2;
    int i;

    for (i = 0; i < 6; i++) {
        *(w + i) = (i + 1) * 10000000000;
        *(n - i) = i * i - 7;
    }
    w += 4;
    n -= 3;
    printf("%ld %d\n", *w, *n);
    printf("%ld %d\n", *(w + back), *(n - back));
    printf("%ld %d\n", *(1 + w), *(n + 1u - 3L));
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
