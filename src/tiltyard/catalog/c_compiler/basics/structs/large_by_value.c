/* Structs too large for registers are passed and returned by value. */
int printf(const char *, ...);

struct polynomial {
    long terms[6];
    int degree;
};

struct polynomial times_root(struct polynomial p, int root)
{
    int i;

    for (i = ++p.degree; i >= 0; i--)
        p.terms[i] = (i ? p.terms[i - 1] : 0) - root * p.terms[i];
    return p;
}

long gap(struct polynomial a, int term, struct polynomial b)
{
    return a.terms[term] - b.terms[term];
}

int main(void)
{
    struct polynomial one = {{1}, 0};
    struct polynomial p = times_root(times_root(one, 3), -7);
    int i;

    p = times_root(p, 11);
    for (i = 0; i <= p.degree; i++)
        printf("%ld %ld\n", p.terms[i], gap(times_root(p, 2), i, times_root(one, 5)));
    printf("%d %ld\n", one.degree, times_root(p, 4).terms[1]);
    return 0;
}
