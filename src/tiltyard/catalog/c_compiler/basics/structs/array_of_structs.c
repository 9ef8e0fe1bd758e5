/* An array of structs is indexed, walked by pointer and sorted. */
int printf(const char *, ...);

struct runner {
    char name[5];
    short seconds;
    char lane;
};

struct runner field[] = {{"Ines", 312, 1}, {"Bo", 287, 2}, {"Kai", 330, 3}, {"Uma", 295, 4}};

int main(void)
{
    struct runner *p;
    int i, j;

    for (i = 1; i < 4; i++) {
        struct runner moving = field[i];

        for (j = i; j > 0 && field[j - 1].seconds > moving.seconds; j--)
            field[j] = field[j - 1];
        field[j] = moving;
    }
    for (p = field; p < field + 4; p++)
        printf("%ld %s %d %d\n", p - field, p->name, p->lane, p->seconds - field->seconds);
    return 0;
}
