/* Calls with an odd and an even number of arguments beyond the sixth. */
int printf(const char *, ...);

int seven(int a, int b, int c, int d, int e, int f, int g)
{
    printf("%d %d %d %d %d %d %d\n", g - a, f - a, e - a, d - a, c - a, b - a, a);
    return g * f;
}

int ten(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j)
{
    h = h * 2;
    return seven(j, i, h, g, f, e, d) + a * 100 + b * 10 + c + h;
}

int main(void)
{
    int base = 1000;

    printf("%d\n", base + seven(2, 3, 5, 7, 11, 13, 17));
    printf("%d\n", base - ten(9, 8, 7, 60, 50, 40, 30, 20, 10, 5));
    return 0;
}
