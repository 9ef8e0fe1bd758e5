/* snprintf pads, truncates and reports the length it needed. */
#include <stdio.h>

int main(void)
{
    char small[8];
    char line[64];
    int used = 0;
    int i;

    for (i = 1; i <= 3; i++)
        used += snprintf(line + used, sizeof line - used, "[%*d|%-4x]", i + 2, i * -7, i * 91);
    printf("%s %d\n", line, used);
    used = snprintf(small, sizeof small, "%.*s", used - 5, line);
    printf("%s %d\n", small, used);
    sprintf(line, "%+05d %#o %c %5.2s%%", used, used, 'a' + i, small + 3);
    puts(line);
    return 0;
}
