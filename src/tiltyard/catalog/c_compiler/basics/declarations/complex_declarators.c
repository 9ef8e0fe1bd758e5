/* Declarators nest pointers, arrays, functions and qualifiers. */
int printf(const char *, ...);

int row[3] = {14, 25, 36}, *cell = row + 1, (*whole)[3] = &row, ((plain)) = 2;

int (*get_row(void))[3]
{
    return whole;
}

int sum(const int items[static 3], int *restrict extra)
{
    return items[0] + items[1] + items[2] + *extra;
}

int main(void)
{
    int (*(*getters[2])(void))[3] = {0, get_row};
    int (*(*(*all)[2])(void))[3] = &getters;
    int *const *volatile view = &cell;
    void (*erased)(void) = (void (*)(void))sum;

    printf("%d\n", (*(*all)[1]())[2] * plain);
    printf("%d\n", **view + 1);
    printf("%d\n", ((int (*)(const int *, int *))erased)(row, &plain));
    printf("%zu %zu\n", sizeof *all, sizeof(char (*[5])(int)));
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
