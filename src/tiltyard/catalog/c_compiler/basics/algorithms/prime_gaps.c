/* A bit-packed sieve finds the record gaps between primes. */
#include <stdio.h>
#include <stdlib.h>

enum { LIMIT = 50000 };

int main(void)
{
    unsigned char *composite = calloc(LIMIT / 8 + 1, 1);
    int previous = 2, record = 0, count = 0;

    for (int n = 2; n <= LIMIT; n++) {
        if (composite[n >> 3] & 1 << (n & 7))
            continue;
        count++;
        if (n - previous > record) {
            record = n - previous;
            printf("%d after %d\n", record, previous);
        }
        previous = n;
        for (long m = (long)n * n; m <= LIMIT; m += n)
            composite[m >> 3] |= 1 << (m & 7);
    }
    printf("%d primes\n", count);
    free(composite);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
