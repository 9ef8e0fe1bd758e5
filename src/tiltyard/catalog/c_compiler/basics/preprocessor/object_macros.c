/* Object-like macros substitute tokens, not values, and never inside literals. */
int printf(const char *, ...);

#define ROWS 6
#define COLUMNS ROWS + 2
#define CELLS (ROWS * (COLUMNS))
#define NUMBER long
#define NOTHING

int main(void)
{
    NUMBER ROWS_SEEN = CELLS NOTHING - 1;

    printf("%d %d\n", COLUMNS * 3, CELLS);
    printf("%ld\n", ROWS_SEEN);
    printf("%zu %c\n", sizeof "COLUMNS", "ROWS"[2]);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
