/* Every level of a recursion owns a separate local array. */
int printf(const char *, ...);

void differences(int *values, int count)
{
    int next[6];
    int i;

    if (count == 1)
        return;
    for (i = 0; i + 1 < count; i++)
        next[i] = values[i + 1] - values[i];
    differences(next, count - 1);
    for (i = 0; i + 1 < count; i++)
        printf("%d%c", next[i], i + 2 < count ? ' ' : '\n');
}

int main(void)
{
    int powers[6] = {1, 16, 81, 256, 625, 1296};

    differences(powers, 6);
    return 0;
}
