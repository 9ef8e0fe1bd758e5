/* An array of function pointers is indexed and called. */
int printf(const char *, ...);

int bump(int n)
{
    return n + 9;
}

int triple(int n)
{
    return n * 3;
}

int flip(int n)
{
    return 100 - n;
}

int (*steps[])(int) = {bump, triple, flip};

int main(void)
{
    int script[] = {1, 0, 2, 1, 1, 2, 0};
    int value = 4;
    int i;

    for (i = 0; i < 7; i++) {
        value = steps[script[i]](value);
        printf("%d\n", value);
    }
    steps[0] = steps[1];
    printf("%d\n", (**steps)(value));
    return 0;
}
