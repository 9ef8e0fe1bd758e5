/* Writes through one pointer are seen through another to the same object. */
int printf(const char *, ...);

int shared = 6;

int accumulate(int *target, int *source)
{
    *target += *source;
    *target += *source;
    return *source + shared;
}

int main(void)
{
    int a = 5;
    int b = 8;

    printf("%d\n", accumulate(&a, &b));
    printf("%d\n", accumulate(&a, &a));
    printf("%d\n", accumulate(&shared, &b));
    printf("%d\n", accumulate(&shared, &shared));
    printf("%d %d %d\n", a, b, shared);
    return 0;
}
