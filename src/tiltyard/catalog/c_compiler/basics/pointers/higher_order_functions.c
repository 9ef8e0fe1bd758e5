/* Functions take and return pointers to functions. */
int printf(const char *, ...);

int add(int a, int b)
{
    return a + b;
}

int multiply(int a, int b)
{
    return a * b;
}

int (*opposite(int (*op)(int, int)))(int, int)
{
    return op == add ? multiply : add;
}

int alternate(int op(int, int), int total, int count)
{
    if (count == 0)
        return total;
    return alternate(opposite(op), op(total, count), count - 1);
}

int main(void)
{
    printf("%d\n", opposite(add)(12, 13));
    printf("%d\n", alternate(add, 1, 7));
    printf("%d\n", alternate(multiply, 1, 7));
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
