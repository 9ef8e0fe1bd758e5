/* Calls nested in arguments do not disturb the arguments already computed. */
int printf(const char *, ...);

int twice(int n)
{
    return n + n;
}

int blend(int a, int b, int c)
{
    return a * 5 - b * 3 + c;
}

int main(void)
{
    int k = 4;

    printf("%d\n", twice(twice(twice(k + 1))));
    printf("%d\n", blend(twice(k), k, twice(7)));
    printf("%d\n", blend(blend(1, 2, 3), blend(k, twice(5), 6), blend(7, 8, blend(k, k, k))));
    printf("%d %d %d\n", twice(k) * (k + twice(3)), k - blend(k, 0, 1), twice(-k));
    return 0;
}
