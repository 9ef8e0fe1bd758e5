/* The sizes of the integer types, however their specifiers are ordered. */
int printf(const char *, ...);

int main(void)
{
    char c = 1;
    short s = 2;
    long l = 3;

    printf("%d %d %d\n", (int)sizeof(char), (int)sizeof(short), (int)sizeof(int));
    printf("%d %d\n", (int)sizeof(long), (int)sizeof(long long));
    printf("%d %d\n", (int)sizeof(unsigned), (int)sizeof(int short signed));
    printf("%d\n", (int)sizeof(long unsigned int long));
    printf("%d %d %d\n", (int)sizeof c, (int)sizeof(c + s), (int)sizeof(s + l));
    printf("%d %d\n", (int)sizeof(l < c), (int)sizeof(sizeof c));
    printf("%d\n", (int)sizeof(s++));
    printf("%ld\n", c + s * l);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
