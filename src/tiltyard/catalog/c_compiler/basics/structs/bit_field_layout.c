/* Bit-fields pack from the low bit and never straddle their storage unit. */
int printf(const char *, ...);

union packed {
    struct {
        unsigned int low : 4;
        unsigned int middle : 12;
        unsigned int high : 16;
    } fields;
    unsigned int raw;
};

struct straddling {
    unsigned int a : 20, b : 20, c : 20;
};

struct separated {
    unsigned int a : 1;
    unsigned int : 0;
    unsigned int b : 2;
    unsigned int : 3;
    char c;
};

int main(void)
{
    union packed p = {{9, 300, 4097}};
    struct separated s = {1, 2, 3};

    printf("%u\n", p.raw);
    p.raw = 0xcafe1234;
    printf("%d %d %d\n", p.fields.low, p.fields.middle, p.fields.high);
    printf("%zu %zu %zu\n", sizeof p, sizeof(struct straddling), sizeof s);
    printf("%ld %d\n", &s.c - (char *)&s, s.a * 100 + s.b * 10 + s.c);
    return 0;
}
