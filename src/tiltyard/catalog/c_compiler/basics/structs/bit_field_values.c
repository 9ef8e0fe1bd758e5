/* Bit-fields truncate, extend their sign and leave their neighbours alone. */
int printf(const char *, ...);

struct status {
    unsigned int mode : 3;
    signed int offset : 5;
    _Bool ready : 1;
    unsigned int count : 20;
};

struct status initial = {5, -9, 1, 1000000};

int main(void)
{
    struct status s = initial;
    int n = 29;

    printf("%d\n", s.mode = n + 1);
    s.mode += 3;
    s.offset *= -1;
    s.count += 50000;
    printf("%d %d %d %d\n", s.mode, s.offset, s.ready, s.count);
    s.offset = n;
    s.ready = n - 1;
    printf("%d %d\n", s.offset, s.ready);
    printf("%d %d\n", s.mode - 2 < 0, initial.offset * initial.mode);
    return 0;
}
