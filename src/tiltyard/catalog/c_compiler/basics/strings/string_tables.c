/* Tables of strings as arrays of pointers and as two-dimensional arrays. */
int printf(const char *, ...);

const char *heads[] = {"north", "east", "south", "west", 0};
char tails[][6] = {"gate", "field", "by", "wick"};

int main(void)
{
    const char **head;
    int i = 1;

    tails[2][2] = 'e';
    for (head = heads; *head; head++) {
        printf("%c%s%s\n", **head - 32, *head + 1, tails[i]);
        i = (i + 3) % 4;
    }
    printf("%zu %zu %ld\n", sizeof heads, sizeof tails, head - heads);
    return 0;
}
