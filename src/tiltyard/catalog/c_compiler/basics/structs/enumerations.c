/* Enumerators count up from the last explicit value and are integer constants. */
int printf(const char *, ...);

enum level { DEEP = -2, LOW, GROUND, HIGH = 10, HIGHER, TOP = HIGHER * 2 + LOW, };
enum { SLOTS = TOP - HIGH };

enum level climb(enum level from)
{
    switch (from) {
    case GROUND:
        return HIGH;
    case HIGHER:
        return TOP;
    default:
        return from + 1;
    }
}

int main(void)
{
    char slots[SLOTS];
    enum level at;

    for (at = DEEP; at != TOP; at = climb(at))
        printf("%d\n", at * SLOTS);
    printf("%d %zu %zu\n", at, sizeof slots, sizeof HIGH);
    return 0;
}
