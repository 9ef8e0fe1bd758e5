/* Tentative definitions, linkage, storage classes and function specifiers. */
int printf(const char *, ...);

extern int later;
int repeated;
int repeated;
int repeated = 12;
static long hidden;
extern long hidden;
extern int table[];

static inline int mix(register int n)
{
    return n * repeated + later + table[1];
}

int later = 500;
int table[3] = {1, 20, 300};

int main(void)
{
    auto int sum = 0;
    const volatile int rounds = 3;

    for (register int i = 0; i < rounds; i++) {
        static int kept = 5;

        sum += mix(kept++);
        hidden -= sum;
        printf("%d %ld\n", sum, hidden);
    }
    printf("%zu %zu\n", sizeof table, sizeof __func__);
    return 0;
}
