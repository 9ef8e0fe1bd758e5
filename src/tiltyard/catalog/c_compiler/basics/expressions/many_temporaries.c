/* A deeply nested expression keeps many intermediate results alive. */
int printf(const char *, ...);

int main(void)
{
    int a = 3;
    int b = 5;
    int c = 7;
    int d = 11;
    int nested;
    int balanced;

    nested = a * b - (b * c - (c * d - (d * a - (a * c - (b * d - (a * a
        - (b * b - (c * c - (d * d - (a + b - (b + c - (c + d - (d + a
        - (a + c - (b + d - (d / a - (d % c)))))))))))))))));
    balanced = (((a + b) * (c + d)) - ((a - b) * (c - d)))
        * (((d / a) + (d % b)) * ((c * c) / (b - a)));
    printf("%d\n", nested);
    printf("%d\n", balanced);
    printf("%d\n", balanced / (a + d % (c - b / (d - a * a))) + nested);
    return 0;
}
