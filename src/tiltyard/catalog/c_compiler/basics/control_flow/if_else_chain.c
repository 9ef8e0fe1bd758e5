/* An if/else chain takes the first branch whose condition is nonzero. */
int printf(const char *, ...);

int main(void)
{
    int income = 4300;
    int tax;

    if (income < 1000)
        tax = 0;
    else if (income < 5000)
        tax = (income - 1000) / 5;
    else if (income < 9000)
        tax = income / 3;
    else
        tax = income / 2;
    printf("%d\n", tax);
    if (tax - 700) {
        income = income - tax;
        printf("%d\n", income);
    }
    if (income % 10)
        printf("%d\n", income * 2);
    else
        printf("%d\n", income / 10);
    return 0;
}
