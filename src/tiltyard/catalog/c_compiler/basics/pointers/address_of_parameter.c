/* Parameters are addressable, and each call has its own. */
int printf(const char *, ...);

void grow(int *p, int amount)
{
    *p = *p * 2 + amount;
}

void chain(int depth, int mine, int *parent)
{
    if (depth > 0)
        chain(depth - 1, mine + 3, &mine);
    grow(parent, mine);
    printf("%d %d %d\n", depth, mine, *parent);
}

int last_two(int a, int b, int c, int d, int e, int f, int g)
{
    grow(&f, a + b);
    grow(&g, c + d + e);
    return f * 100 + g;
}

int main(void)
{
    int root = 1;

    chain(3, 2, &root);
    printf("%d\n", last_two(1, 2, 3, 4, 5, 6, root));
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
