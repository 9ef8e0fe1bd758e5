/* Variadic macros forward, count and spell their extra arguments. */
int printf(const char *, ...);

#define SAY(format, ...) printf(format "\n", __VA_ARGS__)
#define SIXTH(a, b, c, d, e, f, ...) f
#define COUNT(...) SIXTH(__VA_ARGS__, 5, 4, 3, 2, 1, 0)
#define SPELL(...) #__VA_ARGS__
#define UNWRAP(...) __VA_ARGS__
#define TABLE(name, items) int name[] = {UNWRAP items}

int main(void)
{
    TABLE(primes, (2, 3, 5, 7, 11));

    SAY("%d", primes[3] * primes[4]);
    SAY("%d %d %d", COUNT(x), COUNT(x, (y, z), w), COUNT(UNWRAP(p, q, r, s)));
    SAY("%zu %zu", sizeof SPELL(a, b,c), sizeof primes);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
