/* Floating values compare, and serve as conditions without being truncated. */
int printf(const char *, ...);

int relations(double a, float b)
{
    return (a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != b) + 16 * (a >= b) + 32 * (a > b);
}

int main(void)
{
    double fraction = 0.25;
    float left = 2.0f;
    int steps = 0;

    printf("%d %d %d\n", relations(-3.5, -1), relations(0.5, 0.5f), relations(1e-9, 0));
    printf("%d %d %d\n", !fraction, fraction && left, (_Bool)fraction);
    while (left) {
        left -= fraction;
        steps++;
    }
    printf("%d %d\n", steps, left || 0.0);
    printf("%.2f\n", fraction ? steps : fraction);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
