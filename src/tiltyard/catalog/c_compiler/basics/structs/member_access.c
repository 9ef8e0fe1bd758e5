/* Members are read and written with the dot and arrow operators. */
int printf(const char *, ...);

struct crate {
    int width;
    int height;
    long weight;
};

void stack_twice(struct crate *crate)
{
    crate->height *= 2;
    (*crate).weight += crate->weight + crate->width;
}

int main(void)
{
    struct crate crate;
    int *width = &crate.width;

    crate.width = 12;
    crate.height = crate.width - 5;
    crate.weight = 3000000000;
    printf("%d\n", crate.width * crate.height);
    ++*width;
    stack_twice(&crate);
    printf("%d %d %ld\n", crate.width, crate.height, crate.weight);
    return 0;
}
