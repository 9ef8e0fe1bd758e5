/* Typedef names stand for derived types and can be shadowed by variables. */
int printf(const char *, ...);

typedef unsigned char byte, *cursor, block[6];
typedef int reducer(const byte *, int);
typedef struct {
    reducer *reduce;
    block data;
} job;

reducer total;

int total(const byte *items, int count)
{
    return count ? *items + total(items + 1, count - 1) : 0;
}

int main(void)
{
    job work = {total, {200, 100, 50, 25}};
    const cursor first = work.data, last = first + 5;

    *last = (byte)-3;
    printf("%d %zu %zu\n", work.reduce(first, 6), sizeof(block), sizeof(job));
    {
        long byte = 9;
        typedef short block;

        printf("%ld %zu %zu\n", (byte) * 4, sizeof(byte), sizeof(block));
    }
    printf("%zu\n", sizeof(byte));
    return 0;
}
