/* Bitwise and, or and exclusive or set, clear and toggle bits. */
int printf(const char *, ...);

int main(void)
{
    int flags = 1445;
    int mask = 240;

    printf("%d\n", flags & mask);
    printf("%d\n", flags | mask);
    printf("%d\n", flags ^ mask);
    printf("%d\n", flags & ~mask);
    printf("%d\n", flags & (flags - 1));
    printf("%d\n", mask & -mask);
    flags = flags ^ mask;
    mask = flags ^ mask;
    flags = flags ^ mask;
    printf("%d %d\n", flags - 1, mask + 1);
    return 0;
}
