/* Tags, members, labels and ordinary names are separate, and tags have scope. */
int printf(const char *, ...);

struct item {
    int item;
};

enum { size = 3 };

int main(void)
{
    struct item item = {size * 5};

item:
    item.item *= 2;
    if (item.item < 100)
        goto item;
    {
        struct item {
            long size[size];
        } inner = {{item.item, size}};
        enum { size = size + 40 };

        printf("%zu %ld %d\n", sizeof(struct item), inner.size[0] + inner.size[1], size);
    }
    printf("%zu %d\n", sizeof(struct item), item.item - size);
    return 0;
}
