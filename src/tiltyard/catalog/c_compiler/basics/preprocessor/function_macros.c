/* Macro arguments may nest calls and contain parenthesised commas. */
int printf(const char *, ...);

#define LOOSE(x) x * x
#define SQUARE(x) ((x) * (x))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define SEVEN() 7
#define SPACED (n) - 1

int subtract(int a, int b)
{
    return a - b;
}

int main(void)
{
    int n = 5;

    printf("%d %d\n", LOOSE(n + 2), SQUARE(n + 2));
    printf("%d\n", LARGER(subtract(90, n), SQUARE(SQUARE(3))));
    printf("%d\n", LARGER(
        SEVEN(),
        SQUARE (n)));
    printf("%d %d\n", SPACED, SQUARE(sizeof ",)" == 3 ? ',' : 0));
    return 0;
}
