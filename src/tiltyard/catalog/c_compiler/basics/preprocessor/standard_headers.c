/* Standard headers, one named by a macro, supply limits, types and format macros. */
#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#define HEADER <stdint.h>
#include HEADER
#include <iso646.h>
#include <limits.h>

int main(void)
{
    uint64_t mask = UINT64_C(1) << 45;
    int16_t low = INT16_MIN;
    bool wide = false;

#if LONG_MAX > INT_MAX && CHAR_BIT == 8
    wide = true;
#endif
    printf("%d %d %u\n", INT_MIN / 3, SCHAR_MAX + UCHAR_MAX, UINT_MAX / 5);
    printf("%" PRIu64 " %" PRIx64 "\n", mask, UINT64_MAX xor mask);
    printf("%" PRId16 " %d\n", low, wide and not (low > 0));
    printf("%zu %zu\n", sizeof(intptr_t), SIZE_MAX >> 50);
    return 0;
}
