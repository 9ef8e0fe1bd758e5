/* Subscripts commute, may be negative and may have any integer type. */
int printf(const char *, ...);

int main(void)
{
    int cells[300];
    int *middle = &cells[150];
    signed char back = -120;
    unsigned char far = 250;
    long wide = -7;
    int i;

    for (i = 0; i < 300; i++)
        i[cells] = i * 3 + 1;
    printf("%d %d\n", 5[cells], (-5)[middle]);
    printf("%d %d\n", middle[back], cells[far]);
    printf("%d %d\n", middle[wide], (middle + 9)[-1]);
    printf("%d %d\n", cells[wide < 0], (&middle[2])[3u]);
    printf("%d\n", 2[cells][middle]);
    return 0;
}
