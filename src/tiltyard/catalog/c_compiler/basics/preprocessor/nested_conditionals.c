/* Nested conditional groups keep one branch and ignore directives in the others. */
int printf(const char *, ...);

#define FAST

int main(void)
{
    int n = 17;

#ifdef FAST
    n *= 3;
#ifndef SAFE
    n += 4;
#define CHOSEN 2
#else
    n += 500;
#define CHOSEN 9
#endif
#else
#ifdef FAST
#error this group is skipped
#else
    this is not C at all;
#endif
#include <no_such_header.h>
#endif
    printf("%d\n", n);
#if CHOSEN == 1
    n -= 10;
#elif CHOSEN == 2
    n *= n;
#elif CHOSEN > 0
    n = 0;
#endif
    printf("%d %d\n", n, n % CHOSEN);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
