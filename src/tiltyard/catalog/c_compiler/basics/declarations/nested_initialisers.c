/* Nested initialisers zero whatever they omit, in static and automatic storage. */
int printf(const char *, ...);

struct shelf {
    char label[4];
    short counts[2][2];
    const char *note;
};

struct shelf stock[] = {{"ab", {{1}, {2, 3}}, "dry"}, {{'c'}}, {"def", {{4, 5}}}};

void show(const struct shelf *s)
{
    printf("%d %d %d\n", s->label[0] + s->label[2], s->note ? s->note[1] : -1,
        s->counts[0][0] * 1000 + s->counts[0][1] * 100 + s->counts[1][0] * 10 + s->counts[1][1]);
}

int main(void)
{
    for (int i = 0; i < 3; i++) {
        int scalar = {i + 6};
        struct shelf local[3] = {stock[i], {"z", {{scalar}}}};

        show(&local[0]);
        show(&local[1]);
        local[2].counts[1][1] += scalar;
        show(&local[2]);
    }
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
