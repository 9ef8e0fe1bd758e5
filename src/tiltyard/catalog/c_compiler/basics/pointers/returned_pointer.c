/* A returned pointer can be assigned through directly. */
int printf(const char *, ...);

int *lowest(int *a, int *b)
{
    return *a <= *b ? a : b;
}

int *tally(void)
{
    static int count;

    count++;
    return &count;
}

int main(void)
{
    int left = 10;
    int right = 27;
    int load;

    for (load = 9; load < 30; load += 5) {
        *lowest(&left, &right) += load;
        printf("%d %d\n", left, right);
    }
    *tally() += 50;
    (*tally())++;
    printf("%d\n", *tally());
    return 0;
}
