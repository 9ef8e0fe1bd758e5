/* Dynamic programming over two rolling rows gives the edit distance. */
#include <stdio.h>
#include <string.h>

static int distance(const char *a, const char *b)
{
    int rows[2][32];
    size_t width = strlen(b), i;

    for (size_t j = 0; j <= width; j++)
        rows[0][j] = j;
    for (i = 0; a[i]; i++) {
        int *above = rows[i & 1], *row = rows[~i & 1];

        row[0] = i + 1;
        for (size_t j = 1; j <= width; j++) {
            int gap = (above[j] < row[j - 1] ? above[j] : row[j - 1]) + 1;
            int change = above[j - 1] + (a[i] != b[j - 1]);

            row[j] = gap < change ? gap : change;
        }
    }
    return rows[i & 1][width];
}

int main(void)
{
    const char *words[] = {"tournament", "ornament", "firmament", "turnstile", ""};

    for (int i = 0; i < 5; i++)
        for (int j = 0; j < 5; j++)
            printf("%d%c", distance(words[i], words[j]), j < 4 ? ' ' : '\n');
    return 0;
}
