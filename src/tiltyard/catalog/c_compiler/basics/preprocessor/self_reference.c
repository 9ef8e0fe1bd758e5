/* A macro is not expanded again inside its own expansion. */
int printf(const char *, ...);

int depth = 4;
int ping = 10;
int pong = 200;

int scale(int n)
{
    return n * 3;
}

#define depth (depth + 1)
#define ping (pong + 1)
#define pong (ping * 2)
#define scale(n) scale((n) + 100)
#define SAME(x) x

int main(void)
{
    printf("%d %d\n", depth, SAME(SAME(depth)) * 2);
    printf("%d %d\n", ping, pong);
    printf("%d %d\n", scale(1), scale(scale(1)));
    printf("%d\n", (scale)(1));
    return 0;
}
