/* Elements are stored and loaded by constant and computed subscripts. */
int printf(const char *, ...);

int main(void)
{
    int cells[8];
    int i;

    cells[0] = 2;
    cells[1] = 1;
    for (i = 2; i < 8; i++)
        cells[i] = cells[i - 1] * 2 + cells[i - 2];
    for (i = 7; i >= 0; i--)
        printf("%d\n", cells[i]);
    printf("%d\n", cells[cells[2]] - cells[cells[7] % 8]);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
