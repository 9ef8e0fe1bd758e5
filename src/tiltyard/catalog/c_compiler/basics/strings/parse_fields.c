/* A record is cut into fields and the numbers in it are parsed. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    char record[] = "width=0x2a;depth=-17cm;;mode=0644;count=90000000000";
    char *field;

    for (field = strtok(record, ";"); field; field = strtok(NULL, ";")) {
        char key[16];
        char *rest;
        int offset = 0;
        long value;

        if (sscanf(field, "%15[a-z]=%n", key, &offset) != 1)
            continue;
        value = strtol(field + offset, &rest, 0);
        printf("%c %ld %zu\n", key[0], value * 2, strlen(rest));
    }
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
