/* Pointers returned by the allocator keep all 64 bits and address fresh storage. */
int printf(const char *, ...);

void *malloc(unsigned long);
void free(void *);

int main(void)
{
    long **rows = malloc(5 * sizeof *rows);
    int i, j;

    for (i = 0; i < 5; i++) {
        long *row = malloc((i + 1) * sizeof *row);

        *row = i ? *(*(rows + i - 1) + i - 1) : 3;
        for (j = 1; j <= i; j++)
            *(row + j) = *(row + j - 1) + *(*(rows + i - 1) + j - 1);
        *(rows + i) = row;
    }
    for (i = 0; i < 5; i++) {
        printf("%ld %ld\n", **(rows + i), *(*(rows + i) + i));
        free(*(rows + i));
    }
    free(rows);
    return 0;
}
