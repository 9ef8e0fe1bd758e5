/* Predefined macros track the position in the source, which #line can change. */
int printf(const char *, ...);

#define HERE __LINE__

int first_line(void)
{
    return __LINE__;
}

int main(void)
{
    int start = HERE;

    /* Lines inside a comment
       are counted too. */
    printf("%d %d\n", start - first_line(), HERE - start);
#line 700
    printf("%d\n", __LINE__ + 5);
#line 41 "ledger.c"
    printf("%zu %c %d\n", sizeof __FILE__, __FILE__[2], HERE * 2);
    printf("%d %d\n", __STDC__, __STDC_VERSION__ >= 199901L);
    printf("%zu %zu\n", sizeof __DATE__, sizeof __TIME__);
    return 0;
}
