/* A struct ends in an array whose length is chosen at allocation. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

struct series {
    char count;
    long items[];
};

struct series *powers(int base, int count)
{
    struct series *s = malloc(sizeof *s + count * sizeof s->items[0]);

    for (s->count = 0; s->count < count; s->count++) {
        int i = s->count;

        s->items[i] = i ? s->items[i - 1] * base : 1;
    }
    return s;
}

int main(void)
{
    struct series *s = powers(7, 15);

    printf("%zu %zu\n", sizeof(struct series), offsetof(struct series, items));
    printf("%d %ld %ld\n", s->count, s->items[3], s->items[s->count - 1]);
    free(s);
    return 0;
}
