/* _Alignas, _Alignof and _Static_assert control and check alignment. */
int printf(const char *, ...);

struct slot {
    char tag;
    _Alignas(16) char payload[5];
    _Alignas(long) short count;
};

_Static_assert(sizeof(struct slot) % 16 == 0, "slots keep their alignment in arrays");

char first = 1;
_Alignas(64) char line[3] = {2};

int main(void)
{
    char odd = 3;
    _Alignas(16) char buffer[7] = {4};
    struct slot slot = {5, {6}, 7};

    _Static_assert(_Alignof(short) < _Alignof(long), "long is stricter than short");
    printf("%zu %zu %zu\n", _Alignof(int[3]), _Alignof(long double), _Alignof(struct slot));
    printf("%zu %ld %ld\n", sizeof slot, slot.payload - &slot.tag, (char *)&slot.count - &slot.tag);
    printf("%lu %lu\n", (unsigned long)line % 64, (unsigned long)buffer % 16);
    printf("%d\n", first + line[0] * odd + buffer[0] * slot.count);
    return 0;
}
