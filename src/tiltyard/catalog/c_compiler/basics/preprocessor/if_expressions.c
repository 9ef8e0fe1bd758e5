/* Conditions use the widest integer types and treat unknown names as zero. */
int printf(const char *, ...);

#define VERSION 307
#define MAJOR(v) ((v) / 100)

int main(void)
{
    int n = 1;

#if MAJOR(VERSION) == 3 && VERSION % 100 >= 7
    n *= 2;
#endif
#if defined VERSION && !defined(PATCH) && PATCH + 1 == 1
    n *= 3;
#endif
    printf("%d\n", n);
#if 0u - 1 < 0xffffffff00
    n *= 5;
#endif
#if (1 << 40) > 0xffffffff && (~0 & 6 ^ 3) == 5
    n *= 7;
#endif
    printf("%d\n", n);
#if 0 && 1 / 0
    n *= 11;
#elif VERSION ? 'b' - 'a' : 0
    n *= 13;
#endif
    printf("%d\n", n);
    return 0;
}
