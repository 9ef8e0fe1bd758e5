/* Strings compare byte by byte as unsigned characters. */
int printf(const char *, ...);

int compare(const char *a, const char *b)
{
    while (*a && *a == *b) {
        a++;
        b++;
    }
    return *(const unsigned char *)a - *(const unsigned char *)b;
}

int main(void)
{
    const char *words[] = {"pear", "peach", "pea", "Pear", "pe\xe4", ""};
    int i, j;

    for (i = 0; i < 6; i++) {
        int rank = 0;

        for (j = 0; j < 6; j++)
            rank += compare(words[j], words[i]) < 0;
        printf("%d %d\n", rank, compare(words[i], "pear"));
    }
    return 0;
}
