/* A subscript with a side effect is evaluated once in a compound assignment. */
int printf(const char *, ...);

int cursor;

int advance(void)
{
    cursor = (cursor + 2) % 5;
    return cursor;
}

int main(void)
{
    int cells[5] = {10, 20, 30, 40, 50};
    int i = 0;

    cells[i++] += 3;
    cells[++i] *= 4;
    cells[i--]--;
    cells[advance()] -= 100;
    ++cells[advance()];
    cells[advance()] <<= 2;
    printf("%d %d\n", i, cursor);
    for (i = 0; i < 5;)
        printf("%d\n", cells[i++]);
    return 0;
}
