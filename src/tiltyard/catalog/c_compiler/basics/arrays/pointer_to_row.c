/* A pointer to an array steps over whole rows. */
int printf(const char *, ...);

int table[4][3] = {{5, 1, 9}, {2, 14, 3}, {8, 8, 7}, {6, 0, 4}};

int (*heaviest(int (*row)[3], int (*end)[3]))[3]
{
    int (*best)[3] = row;

    for (; row != end; row++) {
        if ((*row)[0] + (*row)[1] + (*row)[2] > (*best)[0] + (*best)[1] + (*best)[2])
            best = row;
    }
    return best;
}

int main(void)
{
    int (*row)[3] = heaviest(table, table + 4);

    printf("%ld %d\n", row - table, **row * (*row)[2]);
    printf("%d %d\n", row[1][0] + row[1][2], row[-1][1] * 3);
    row -= 2;
    printf("%d\n", (*heaviest(row, row + 2))[1] - **row);
    return 0;
}
