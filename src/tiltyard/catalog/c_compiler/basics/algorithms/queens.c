/* Backtracking with bit masks counts placements of non-attacking queens. */
#include <stdio.h>

static long visited;

static int place(unsigned all, unsigned columns, unsigned rising, unsigned falling)
{
    unsigned open = all & ~(columns | rising | falling);
    int solutions = columns == all;

    visited++;
    while (open) {
        unsigned bit = open & -open;

        open ^= bit;
        solutions += place(all, columns | bit, (rising | bit) << 1, (falling | bit) >> 1);
    }
    return solutions;
}

int main(void)
{
    for (int size = 3; size <= 9; size++) {
        int solutions = place((1u << size) - 1, 0, 0, 0);

        printf("%d: %d after %ld\n", size, solutions, visited);
    }
    return 0;
}
