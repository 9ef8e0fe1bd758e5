/* Large local and static arrays coexist with scalars around them. */
int printf(const char *, ...);

static int history[100000];

long fill(int step)
{
    int before = step * 11;
    unsigned char scratch[70000];
    long total = 0;
    int i;

    for (i = 0; i < 70000; i++)
        scratch[i] = i * step >> 3;
    for (i = 0; i < 70000; i += 97) {
        history[99999 - i] += scratch[i];
        total += history[99999 - i];
    }
    return total + before + scratch[69999];
}

int main(void)
{
    printf("%ld\n", fill(3));
    printf("%ld\n", fill(101));
    printf("%d %d\n", history[0], history[99999 - 97]);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
