/* Structs returned by the C library follow the platform's calling convention. */
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    div_t (*divide)(int, int) = div;
    div_t days = divide(100000, 1440);
    ldiv_t wide = ldiv(-98765432109876, 1000003);
    lldiv_t rest = {31415926535, 0};

    printf("%d %d\n", days.quot, days.rem);
    printf("%d\n", div(days.rem, 60).rem);
    printf("%ld %ld\n", wide.quot, wide.rem);
    while (rest.quot) {
        rest = lldiv(rest.quot, 4096);
        printf("%lld\n", rest.rem);
    }
    return 0;
}
