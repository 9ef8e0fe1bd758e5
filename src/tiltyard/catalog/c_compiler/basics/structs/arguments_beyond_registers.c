/* Struct arguments of mixed classes still arrive once the registers run out. */
int printf(const char *, ...);

struct pair {
    long first, second;
};

struct mixed {
    double ratio;
    int count;
};

struct mixed merge(int a, struct pair b, struct pair c, struct pair d, struct mixed e,
        struct mixed f, int g)
{
    printf("%ld %ld %ld\n", b.first - b.second, c.first * c.second, d.first / d.second);
    e.ratio = e.ratio * a + f.ratio;
    e.count = e.count * g + f.count;
    return e;
}

int main(void)
{
    struct pair p = {900, 7};
    struct pair q = {-48, 5};
    struct mixed m = {1.25, 6};
    struct mixed n = merge(2, p, q, p, m, m, 10);

    printf("%.2f %d\n", n.ratio, n.count);
    n = merge(-4, q, p, q, n, m, 3);
    printf("%.2f %d\n", n.ratio, n.count);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
