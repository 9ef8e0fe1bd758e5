/* The copying and filling functions of string.h edit a buffer. */
#include <stdio.h>
#include <string.h>

int main(void)
{
    char line[24];
    char saved[24];

    memset(line, '-', sizeof line);
    strcpy(line + 3, "rope");
    strncat(line, "ladders", 6);
    puts(line);
    memcpy(saved, line, sizeof line);
    memmove(line + 1, line + 3, 8);
    puts(line);
    printf("%d %d\n", memcmp(line, saved, 1) == 0, strcmp(line, saved) > 0);
    strncpy(saved, "up", 5);
    printf("%d %d %s\n", saved[1], saved[4], saved + 5);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
