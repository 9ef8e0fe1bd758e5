/* Members of anonymous structs and unions belong to the enclosing struct. */
int printf(const char *, ...);

struct shape {
    char kind;
    union {
        int side;
        struct {
            short base;
            short height;
        };
    };
    int copies;
};

int area(const struct shape *s)
{
    return s->copies * (s->kind == 's' ? s->side * s->side : s->base * s->height / 2);
}

int main(void)
{
    struct shape square = {'s', {13}, 2};
    struct shape triangle;

    triangle.kind = 't';
    triangle.base = 18;
    triangle.height = 7;
    triangle.copies = 3;
    printf("%d %d\n", area(&square), area(&triangle));
    printf("%zu %ld\n", sizeof square, (char *)&triangle.height - (char *)&triangle);
    return 0;
}
