/* Locals survive across a recursion several thousand frames deep. */
int printf(const char *, ...);

int descend(int depth, int seed)
{
    int mine = (seed * 31 + depth) % 1009;
    int below;

    if (depth == 0)
        return mine;
    below = descend(depth - 1, mine);
    if (depth % 1000 == 0)
        printf("%d %d %d\n", depth, mine, below);
    return (below * 3 + mine - seed + 1009) % 10007;
}

int main(void)
{
    printf("%d\n", descend(5000, 17));
    return 0;
}
