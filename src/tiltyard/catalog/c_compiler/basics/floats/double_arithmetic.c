/* The four operations and negation on doubles. */
int printf(const char *, ...);

int main(void)
{
    double price = 12.75;
    double count = 3.5;
    double total;

    printf("%f %f\n", price + count, count - price);
    printf("%f %f\n", price * count, price / count);
    total = -(price - 0.25) * (count + 1.5) / 8.0;
    printf("%f\n", total);
    printf("%f\n", price - count - total / 2.0 / 4.0);
    printf("%.17g\n", count / 10.0 + 0.1);
    return 0;
}
