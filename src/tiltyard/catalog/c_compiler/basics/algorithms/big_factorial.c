/* A growing array of limbs holds factorials too large for any integer type. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    uint32_t *limbs = malloc(sizeof *limbs);
    size_t count = 1;

    limbs[0] = 1;
    for (uint64_t n = 2; n <= 60; n++) {
        uint64_t carry = 0;

        for (size_t i = 0; i < count; i++) {
            carry += limbs[i] * n;
            limbs[i] = carry % 1000000000;
            carry /= 1000000000;
        }
        if (carry) {
            limbs = realloc(limbs, ++count * sizeof *limbs);
            limbs[count - 1] = carry;
        }
        if (n % 15 == 0) {
            printf("%u", limbs[count - 1]);
            for (size_t i = count - 1; i-- > 0;)
                printf("%09u", limbs[i]);
            putchar('\n');
        }
    }
    free(limbs);
    return 0;
}
