/* Shifts by constant and by variable counts pack and unpack fields. */
int printf(const char *, ...);

int main(void)
{
    int count = 5;
    int packed = (19 << 16) + (200 << 8) + 77;

    printf("%d\n", 3 << count);
    printf("%d\n", 100000 >> count);
    printf("%d\n", 1 << (count * 6));
    printf("%d\n", packed);
    printf("%d\n", packed >> 16);
    printf("%d\n", (packed >> 8) % 256);
    printf("%d\n", packed >> count << count);
    printf("%d\n", 7 << 2 << 3 >> 1);
    printf("%d\n", packed >> (count - 5));
    return 0;
}
