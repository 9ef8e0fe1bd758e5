/* Structs of floats and doubles are passed and returned by value. */
int printf(const char *, ...);

struct vector {
    float x, y, z;
};

struct span {
    double low, high;
};

struct vector cross(struct vector a, struct vector b)
{
    struct vector c = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};

    return c;
}

struct span widen(struct span s, struct vector by)
{
    s.low -= by.x + by.y;
    s.high += by.z;
    return s;
}

int main(void)
{
    struct vector u = {1.5f, -2, 0.25f};
    struct vector v = {4, 0.5f, -3};
    struct vector w = cross(u, v);
    struct span s = {-0.125, 100};

    printf("%.3f %.3f %.3f\n", w.x, w.y, w.z);
    s = widen(widen(s, w), cross(w, u));
    printf("%.5f %.5f\n", s.low, s.high);
    return 0;
}
