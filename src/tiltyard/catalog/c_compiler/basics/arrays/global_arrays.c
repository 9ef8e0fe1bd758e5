/* File-scope arrays start initialised or zeroed and are shared between functions. */
int printf(const char *, ...);

int rolls[] = {3, 6, 6, 1, 4, 6, 3, 2, 6, 1, 3};
short counts[7];
long weights[7] = {0, 10000000000, -20, 300};

void count_rolls(void)
{
    int i;

    for (i = 0; i < 11; i++)
        counts[rolls[i]]++;
}

int main(void)
{
    int face;

    count_rolls();
    for (face = 1; face <= 6; face++)
        printf("%d %ld\n", counts[face], counts[face] * weights[face]);
    return 0;
}
