/* A constant's base, suffix and magnitude decide its value and type. */
int printf(const char *, ...);

int main(void)
{
    printf("%d %d %d\n", 0755, 0x1eF, 0XAB + 010);
    printf("%d %d\n", (int)sizeof 2147483647, (int)sizeof 2147483648);
    printf("%d %d\n", (int)sizeof 0x80000000, (int)sizeof 0x100000000);
    printf("%d %d\n", -2147483648 < 0, -0x80000000 < 0);
    printf("%d %d\n", -1u > 0, -1L > 0);
    printf("%ld\n", 4294967295 + 1);
    printf("%u\n", 0xffffffff + 2);
    printf("%llu\n", 0xFFFFFFFFFFFFFFFFull / 3LLU);
    printf("%lu\n", 01777777777777777777777 >> 7);
    return 0;
}
