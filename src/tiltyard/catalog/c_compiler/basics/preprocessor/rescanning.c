/* An expansion is rescanned together with the tokens that follow it. */
int printf(const char *, ...);

#define DOUBLE(x) (2 * (x))
#define NEGATE(x) (-(x))
#define ALIAS DOUBLE
#define TWICE(f, x) f(f(x))
#define PICK(n) PICK_##n
#define PICK_0 NEGATE
#define PICK_1 DOUBLE
#define CALL(f, arguments) f arguments
#define PAIR 30, 4
#define MINUS(a, b) ((a) - (b))
#define SPREAD(x) MINUS(x)

int main(void)
{
    int DOUBLE = 19;

    printf("%d %d\n", ALIAS(21), ALIAS + 1);
    printf("%d\n", TWICE(ALIAS, DOUBLE));
    printf("%d %d\n", PICK(0)(8), PICK(1)(8));
    printf("%d %d\n", CALL(MINUS, (5, 60)), SPREAD(PAIR));
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
