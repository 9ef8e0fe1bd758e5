/* Pointer loops copy, append and measure strings. */
int printf(const char *, ...);

char *append(char *to, const char *from)
{
    while ((*to++ = *from++))
        ;
    return to - 1;
}

int length(const char *text)
{
    const char *end = text;

    while (*end)
        end++;
    return end - text;
}

int main(void)
{
    char buffer[40];
    char *end = buffer;
    int i;

    for (i = 0; i < 5; i++) {
        end = append(end, &"abcde"[i]);
        printf("%s %d\n", buffer, length(buffer));
    }
    return 0;
}
