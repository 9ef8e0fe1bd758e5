/* Structs of at most sixteen bytes are passed and returned by value. */
int printf(const char *, ...);

struct colour {
    unsigned char r, g, b;
};

struct triple {
    int x, y, z;
};

struct colour invert(struct colour c)
{
    c.r = ~c.r;
    c.g = ~c.g;
    c.b = ~c.b;
    return c;
}

struct triple weigh(struct triple t, int scale, struct colour c)
{
    struct triple result = {t.x * c.r, t.y * c.g, t.z * c.b * scale};

    return result;
}

int main(void)
{
    struct colour colour = {250, 128, 7};
    struct triple weights = {3, -6, 2};
    struct triple result = weigh(weights, 10, invert(colour));

    printf("%d %d %d\n", result.x, result.y, result.z);
    printf("%d %d\n", invert(colour).b, colour.b + weights.y);
    printf("%d\n", weigh(weigh(weights, 1, colour), 2, colour).z);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
