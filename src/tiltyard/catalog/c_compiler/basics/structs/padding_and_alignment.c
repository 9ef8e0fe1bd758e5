/* Members are padded to their alignment and the whole to its strictest member. */
#include <stddef.h>
#include <stdio.h>

struct loose {
    char a;
    long b;
    short c;
    int d;
    char e;
};

struct small {
    char a[3];
    short b;
};

struct outer {
    char a;
    struct small b[2];
    struct loose c;
};

int main(void)
{
    printf("%zu %zu %zu\n", sizeof(struct loose), sizeof(struct small), sizeof(struct outer));
    printf("%zu %zu\n", offsetof(struct loose, b), offsetof(struct loose, c));
    printf("%zu %zu\n", offsetof(struct loose, d), offsetof(struct loose, e));
    printf("%zu %zu\n", offsetof(struct outer, b[1].b), offsetof(struct outer, c.d));
    return 0;
}
