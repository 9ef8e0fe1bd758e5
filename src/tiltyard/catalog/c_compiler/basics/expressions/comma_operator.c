/* The comma operator runs left to right and yields its last operand. */
int printf(const char *, ...);

int main(void)
{
    int x = 2;
    int y = 9;
    int spare;
    int last;

    spare = x, x = y, y = spare;
    printf("%d %d\n", x, y);
    last = (x = x + 4, y = y * x, y - 1);
    printf("%d %d %d\n", x, y, last);
    last = x * 2, x = 5;
    printf("%d %d\n", last, x);
    printf("%d %d\n", (x = x * x, x + 1), (y = y / 2, y + 1));
    printf("%d\n", x + y);
    return 0;
}
