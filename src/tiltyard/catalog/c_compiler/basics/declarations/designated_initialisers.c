/* Designators pick members and elements, and initialisation resumes after them. */
int printf(const char *, ...);

struct route {
    int id;
    struct {
        int x, y;
    } stops[3];
    union {
        char code;
        long distance;
    } extra;
};

int sparse[] = {[6] = 60, 70, [2] = 20, 30};

int main(void)
{
    int n = 9;
    struct route r = {.extra.distance = 1L << 35, .stops[1].y = n, {n + 1, n + 2}, .id = 4};
    struct route many[] = {[2].stops = {[1] = {.x = -n}}, [0].id = n * n};

    for (int i = 0; i < 8; i++)
        n = n * 2 + sparse[i];
    printf("%zu %d\n", sizeof sparse, n);
    for (int i = 0; i < 3; i++)
        printf("%d %d %d %d\n", r.stops[i].x, r.stops[i].y, many[i].id, many[i].stops[1].x);
    printf("%ld %zu\n", r.extra.distance + r.id, sizeof many);
    return 0;
}
