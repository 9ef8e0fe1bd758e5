/* Compound literals are unnamed, modifiable objects initialised on each evaluation. */
int printf(const char *, ...);

struct point {
    int x, y;
};

int *defaults = (int[]){7, 11, 13};

int distance(struct point a, const struct point *b)
{
    return (a.x - b->x) * (a.x - b->x) + (a.y - b->y) * (a.y - b->y);
}

int main(void)
{
    struct point p = {2, 9};

    p = (struct point){p.y, p.x};
    printf("%d\n", distance(p, &(struct point){.y = 6}));
    for (int i = 0; i < 3; i++) {
        int *pair = (int[2]){defaults[i]};

        pair[1] += pair[0] * 2;
        printf("%d %d\n", pair[1], distance((struct point){i, -i}, &p));
    }
    printf("%d %zu\n", ++(int){41}, sizeof (short[]){1, 2, 3});
    return 0;
}
