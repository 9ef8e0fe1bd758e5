/* A three-dimensional array is laid out in row-major order. */
int printf(const char *, ...);

short cube[3][4][5];

int plane_sum(short plane[][5])
{
    int sum = 0;
    int i;

    for (i = 0; i < 20; i++)
        sum += plane[i / 5][i % 5];
    return sum;
}

int main(void)
{
    int x, y, z;

    for (x = 0; x < 3; x++)
        for (y = 0; y < 4; y++)
            for (z = 0; z < 5; z++)
                cube[x][y][z] = x * 100 + y * 10 + z;
    printf("%d %d\n", cube[2][1][3], *(*(*(cube + 1) + 3) + 2));
    printf("%d %d\n", plane_sum(cube[0]), plane_sum(cube[2]));
    printf("%ld\n", (char *)&cube[2][1][3] - (char *)cube);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
