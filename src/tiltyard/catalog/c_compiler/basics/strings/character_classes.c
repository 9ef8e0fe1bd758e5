/* The classifiers and case conversions of ctype.h. */
#include <ctype.h>
#include <stdio.h>

int main(void)
{
    char text[] = "Gate 42B opens\tat 7:05, OK?";
    int letters = 0, digits = 0, spaces = 0, marks = 0;
    char *p;

    for (p = text; *p; p++) {
        unsigned char c = *p;

        letters += isalpha(c) != 0;
        digits += isdigit(c) != 0;
        marks += ispunct(c) != 0;
        if (isspace(c)) {
            spaces++;
            *p = '_';
        } else {
            *p = isupper(c) ? tolower(c) : toupper(c);
        }
    }
    printf("%s\n%d %d %d %d\n", text, letters, digits, spaces, marks);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
