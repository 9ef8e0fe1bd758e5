/* The ## operator builds identifiers, numbers and operators. */
int printf(const char *, ...);

#define JOIN(a, b) a##b
#define EXPAND_JOIN(a, b) JOIN(a, b)
#define THREE(a, b, c) a ## b ## c
#define INDEX 2

int main(void)
{
    int slot2 = 20;
    int slotINDEX = 300;

    printf("%d %d\n", JOIN(slot, INDEX) + 1, EXPAND_JOIN(slot, INDEX) + 1);
    printf("%d %d\n", JOIN(12, 34) * 2, THREE(0x, f, 0));
    slot2 JOIN(<<, =) 3;
    JOIN(+, +)slot2;
    printf("%d\n", slot2);
    printf("%d %d\n", THREE(, 5, ) * THREE(6, , 7), JOIN(IN, DEX) * 9);
    return 0;
}
