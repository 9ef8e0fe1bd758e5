/* Pointers to pointers redirect and modify their targets. */
int printf(const char *, ...);

int main(void)
{
    int red = 15;
    int blue = 62;
    int *p = &red;
    int *q = &blue;
    int **pp = &p;
    int ***ppp = &pp;

    **pp += 4;
    printf("%d %d\n", red, ***ppp * 2);
    *ppp = &q;
    ***ppp -= *p;
    printf("%d %d\n", blue, **pp + red);
    **ppp = &red;
    *q *= 10;
    printf("%d %d %d\n", red, blue, p == q);
    return 0;
}
