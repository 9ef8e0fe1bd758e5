/* A recursive matcher handles stars, single wildcards and character ranges. */
#include <stdbool.h>
#include <stdio.h>

static bool matches(const char *pattern, const char *text)
{
    switch (*pattern) {
    case '\0':
        return !*text;
    case '*':
        return matches(pattern + 1, text) || (*text && matches(pattern, text + 1));
    case '[':
        return *text >= pattern[1] && *text <= pattern[3] && matches(pattern + 5, text + 1);
    default:
        return *text && (*pattern == '?' || *pattern == *text) && matches(pattern + 1, text + 1);
    }
}

int main(void)
{
    static const char *const patterns[] = {"*.c", "*a*a*", "log[0-4]?*", "????", "*[x-z]"};
    static const char *const names[] = {"main.c", "banana", "log31.c", "log7", "a.az", ""};

    for (size_t p = 0; p < sizeof patterns / sizeof *patterns; p++) {
        printf("%-10s ", patterns[p]);
        for (size_t n = 0; n < sizeof names / sizeof *names; n++)
            putchar(matches(patterns[p], names[n]) ? 'y' : '-');
        putchar('\n');
    }
    return 0;
}
