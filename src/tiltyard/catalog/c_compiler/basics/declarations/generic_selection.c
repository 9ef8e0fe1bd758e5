/* _Generic selects by the type of an operand that it does not evaluate. */
int printf(const char *, ...);

#define KIND(x) _Generic((x), char: 1, signed char: 2, int: 3, unsigned: 4, long: 5, \
    long long: 6, double: 7, char *: 8, const char *: 9, default: 0)

int half_int(int n)
{
    return n / 2;
}

double half_double(double x)
{
    return x / 2;
}

#define HALF(x) _Generic((x), int: half_int, double: half_double)(x)

int main(void)
{
    char c = 'c';
    const int fixed = 15;
    const char *text = "t";
    long n = 1;

    printf("%d %d %d %d\n", KIND(c), KIND(+c), KIND((signed char)c), KIND(fixed));
    printf("%d %d %d\n", KIND(n + 1u), KIND(n + 1LL), KIND(fixed + 1u));
    printf("%d %d %d %d\n", KIND("t"), KIND(text), KIND(1.f), KIND(n++ * 1.0));
    printf("%d %.1f %ld\n", HALF(fixed), HALF(fixed + 0.0), n);
    return 0;
}
