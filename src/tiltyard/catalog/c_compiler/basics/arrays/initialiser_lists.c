/* An initialiser list sets the length and zero-fills what it omits. */
int printf(const char *, ...);

int checksum(int seed)
{
    int partial[12] = {seed, seed * 2, -1};
    int sum = 0;
    int i;

    for (i = 0; i < 12; i++) {
        sum += partial[i] * (i + 1);
        partial[i] = sum;
    }
    return partial[11];
}

int main(void)
{
    int sized[] = {8, 13, 21, 34, 55,};
    int i;

    for (i = 0; i < (int)(sizeof sized / sizeof sized[0]); i++)
        printf("%d\n", checksum(sized[i]));
    return 0;
}
