/* An array of pointers holds rows of different lengths. */
int printf(const char *, ...);

int main(void)
{
    int one[] = {42, 0};
    int three[] = {7, 9, 11, 0};
    int five[] = {2, 3, 4, 5, 6, 0};
    int *rows[4];
    int i, j;

    rows[0] = three;
    rows[1] = five;
    rows[2] = one;
    rows[3] = five + 3;
    rows[3][1] = 10;
    for (i = 0; i < 4; i++) {
        int product = 1;

        for (j = 0; rows[i][j]; j++)
            product *= rows[i][j];
        printf("%d %d\n", j, product);
    }
    return 0;
}
