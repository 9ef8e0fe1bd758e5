/* Reads and writes through a pointer reach the variable it points to. */
int printf(const char *, ...);

int main(void)
{
    int first = 21;
    int second = 400;
    int *p = &first;

    printf("%d\n", *p + 1);
    *p = *p * 3;
    printf("%d\n", first);
    p = &second;
    second = second - first;
    printf("%d\n", *p);
    *&first = *&*p * *p;
    printf("%d %d\n", first, second);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
