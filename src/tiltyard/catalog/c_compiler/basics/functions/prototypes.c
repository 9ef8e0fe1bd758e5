/* A function is called through a prototype before it is defined. */
int printf(const char *, ...);

int clamp(int, int, int);
int smaller(int x, int y), larger(int, int);
int clamp(int n, int low, int high);

int clamp(int value, int least, int most)
{
    return smaller(larger(value, least), most);
}

int smaller(int y, int x)
{
    return y < x ? y : x;
}

int larger(int a, int b)
{
    return a + b - smaller(a, b);
}

int main(void)
{
    printf("%d\n", clamp(2 * 31, 0, 100));
    printf("%d\n", clamp(2 * -31, -7 * 7, 100));
    printf("%d\n", clamp(2 * 310, 0, 11 * 11));
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
