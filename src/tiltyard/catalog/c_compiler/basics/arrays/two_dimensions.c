/* Rectangular arrays of different shapes multiply as matrices. */
int printf(const char *, ...);

int main(void)
{
    int left[2][3] = {{1, -2, 3}, {4, 5, -6}};
    int right[3][4] = {{7, 8, 9, 1}, {2, 0, -3, 4}, {5, 6, 1, -2}};
    int product[2][4];
    int i, j, k;

    for (i = 0; i < 2; i++) {
        for (j = 0; j < 4; j++) {
            product[i][j] = 0;
            for (k = 0; k < 3; k++)
                product[i][j] += left[i][k] * right[k][j];
        }
    }
    for (i = 0; i < 2; i++)
        printf("%d %d %d %d\n", product[i][0], product[i][1], product[i][2], product[i][3]);
    return 0;
}
