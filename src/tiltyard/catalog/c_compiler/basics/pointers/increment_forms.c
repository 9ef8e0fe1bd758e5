/* Increments bind to the pointer or to its target according to precedence. */
int printf(const char *, ...);

int main(void)
{
    int cells[5];
    int *p = cells;
    int i;

    for (i = 1; i <= 5; i++)
        *p++ = i * 110;
    printf("%d\n", *--p);
    p = cells;
    printf("%d\n", *p++);
    printf("%d\n", (*p)++);
    printf("%d\n", *++p);
    printf("%d\n", --*p);
    printf("%d\n", ++*p--);
    *p++ += 7;
    printf("%d %d %ld\n", *(cells + 1), *p, p - cells);
    return 0;
}
