/* A variable length array is sized at run time and released at the end of its block. */
int printf(const char *, ...);

int main(void)
{
    long total = 0;

    for (int n = 3; n < 12; n += 4) {
        int length = n;
        long squares[length];
        char marks[length * 2 + 1];

        length = 0;
        for (int i = 0; i < n; i++) {
            squares[i] = i * i;
            marks[2 * i] = i + 1;
        }
        printf("%zu %zu %ld\n", sizeof squares, sizeof marks, squares[n - 1] * marks[2]);
    }
    for (int round = 0; round < 2000; round++) {
        char scratch[20000 + round];

        scratch[round] = round % 100;
        total += scratch[round];
    }
    printf("%ld\n", total);
    return 0;
}
