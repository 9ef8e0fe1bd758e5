/* An array decays to a pointer except under sizeof and the address operator. */
int printf(const char *, ...);

int main(void)
{
    int line[9] = {0};
    char grid[5][7] = {{0}};
    long *pointers[3] = {0};

    printf("%zu %zu %zu\n", sizeof line, sizeof(line + 0), sizeof *line);
    printf("%zu %zu %zu\n", sizeof grid, sizeof grid[1], sizeof grid[1][2]);
    printf("%zu %zu\n", sizeof &grid, sizeof *&grid);
    printf("%zu %zu\n", sizeof pointers, sizeof(short[2 + 3][11]));
    printf("%zu %zu\n", sizeof(int *[6]), sizeof(int (*)[6]));
    printf("%ld\n", (char *)(&line + 1) - (char *)line);
    return 0;
}
