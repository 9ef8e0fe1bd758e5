/* Division truncates toward zero and the remainder takes the dividend's sign. */
int printf(const char *, ...);

int main(void)
{
    int a = 47;
    int b = 6;
    int minus_a = 0 - a;
    int minus_b = 0 - b;

    printf("%d %d\n", a / b, a % b);
    printf("%d %d\n", minus_a / b, minus_a % b);
    printf("%d %d\n", a / minus_b, a % minus_b);
    printf("%d %d\n", minus_a / minus_b, minus_a % minus_b);
    printf("%d %d\n", b / a, b % a);
    printf("%d %d\n", minus_a / 4, minus_a % 4);
    printf("%d\n", minus_a / b * b + minus_a % b);
    return 0;
}
