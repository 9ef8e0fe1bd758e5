/* Character constants are ints, and plain char is signed. */
int printf(const char *, ...);

int main(void)
{
    char letter = 'q';
    char high = '\xe9';

    printf("%d %d %d\n", 'A', '0', ' ');
    printf("%d %d %d %d\n", '\n', '\t', '\\', '\'');
    printf("%d %d %d\n", '\0', '\101', '\x7f');
    printf("%d %d %d\n", high, '\377', (unsigned char)high);
    printf("%d %d\n", (int)sizeof 'q', (int)sizeof letter);
    printf("%c%c\n", letter - 'a' + 'A', letter + 1);
    printf("%d\n", ('7' - '0') * ('"' + '?'));
    return 0;
}
