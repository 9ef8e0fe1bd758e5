/* Prefix forms yield the new value and postfix forms the old one. */
int printf(const char *, ...);

int main(void)
{
    int up = 11;
    int down = 30;
    int seen;

    seen = up++;
    printf("%d %d\n", seen, up);
    seen = ++up;
    printf("%d %d\n", seen, up);
    seen = down--;
    printf("%d %d\n", seen, down);
    seen = --down;
    printf("%d %d\n", seen, down);
    seen = up++ * --down;
    printf("%d %d %d\n", seen, up, down);
    seen = -up-- + ++down;
    printf("%d %d %d\n", seen, up, down);
    return 0;
}
