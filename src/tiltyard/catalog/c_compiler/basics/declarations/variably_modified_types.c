/* Parameters, pointers and typedefs carry run-time array bounds. */
int printf(const char *, ...);

void fill(int rows, int columns, int grid[rows][columns])
{
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            grid[i][j] = (i + 1) * 100 + j * j;
}

int main(void)
{
    int rows = 4;
    int columns = 5;
    typedef int line[columns];
    line grid[rows];
    int (*p)[columns] = grid;

    fill(rows, columns, grid);
    columns = 1;
    p += 2;
    printf("%d %d %d\n", grid[3][4], (*p)[3], p[-1][2]);
    printf("%zu %zu %zu\n", sizeof grid, sizeof *p, sizeof(line));
    printf("%ld %zu\n", p - grid, sizeof(long[rows + columns]));
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
