/* The words of a sentence are reversed in place. */
int printf(const char *, ...);

void reverse(char *begin, char *end)
{
    while (end - begin > 1) {
        char saved = *begin;

        *begin++ = *--end;
        *end = saved;
    }
}

int main(void)
{
    char text[] = "seven geese crossed a frozen pond";
    char *word = text;
    char *p;

    reverse(text, text + sizeof text - 1);
    printf("%s\n", text);
    for (p = text; p < text + sizeof text; p++) {
        if (*p == ' ' || *p == '\0') {
            reverse(word, p);
            word = p + 1;
        }
    }
    printf("%s\n", text);
    return 0;
}
