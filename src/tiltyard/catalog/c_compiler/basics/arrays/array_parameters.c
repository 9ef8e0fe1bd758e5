/* An array parameter is a pointer to the caller's elements. */
int printf(const char *, ...);

void reverse(int items[], int count)
{
    while (count > 1) {
        int first = items[0];

        items[0] = items[count - 1];
        items[count - 1] = first;
        items++;
        count -= 2;
    }
}

void show(int items[7])
{
    int i;

    for (i = 0; i < 7; i++)
        printf("%d%c", items[i], i < 6 ? ' ' : '\n');
}

int main(void)
{
    int items[7] = {11, 22, 33, 44, 55, 66, 77};

    reverse(items, 3);
    show(items);
    reverse(&items[3], 4);
    show(items);
    reverse(items, 7);
    show(items);
    return 0;
}
