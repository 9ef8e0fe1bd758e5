/* A string literal is a null-terminated array that can be indexed and measured. */
int printf(const char *, ...);

int main(void)
{
    const char *word = "lantern";
    int n = 48813;

    printf("%d %d %d\n", word[0], word[6], word[7]);
    printf("%c%c%c\n", word[3], *(word + 1), *"pq");
    printf("%s\n", word + 3);
    printf("%zu %zu %zu\n", sizeof "lantern", sizeof "", sizeof word);
    for (; n; n /= 16)
        printf("%c", "0123456789abcdef"[n % 16]);
    printf("\n");
    return 0;
}
