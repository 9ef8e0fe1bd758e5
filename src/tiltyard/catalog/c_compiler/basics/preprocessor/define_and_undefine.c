/* A macro has the definition in force where it is used. */
int printf(const char *, ...);

#define RATE 3
#define COST(n) ((n) * RATE)

int early(int n)
{
    return COST(n);
}

#undef RATE
#define RATE 50
#define RATE 50
#undef NEVER_DEFINED

int main(void)
{
    printf("%d %d\n", early(7), COST(7));
#undef RATE
    int RATE = -4;

    printf("%d\n", COST(7));
    return 0;
}
