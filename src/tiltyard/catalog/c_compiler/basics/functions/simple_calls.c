/* Functions take arguments in order and return a value. */
int printf(const char *, ...);

int dozen(void)
{
    return 3 * 4;
}

int square(int n)
{
    return n * n;
}

int difference(int from, int amount)
{
    return from - amount;
}

int main(void)
{
    printf("%d\n", dozen());
    printf("%d\n", square(23));
    printf("%d\n", difference(8, 61));
    printf("%d\n", square(9) + dozen() * difference(10, 3));
    return 0;
}
