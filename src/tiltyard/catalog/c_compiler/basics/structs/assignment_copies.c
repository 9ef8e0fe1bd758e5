/* Assignment copies a whole struct, including nested structs and arrays. */
int printf(const char *, ...);

struct date {
    short year;
    char month;
};

struct log {
    struct date opened;
    int readings[5];
    char mark;
};

int main(void)
{
    struct log first = {{1987, 6}, {4, 8, 15, 16, 23}, 'k'};
    struct log second = first;
    struct log third;

    first.readings[4] *= 2;
    first.opened.year += 30;
    printf("%d %d\n", first.readings[4], second.readings[4] + second.opened.year);
    second.opened = first.opened;
    first = third = second;
    third.mark++;
    printf("%d %d\n", first.opened.year, first.readings[4] * first.opened.month);
    printf("%d\n", (first.mark > third.mark ? first : third).mark);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
