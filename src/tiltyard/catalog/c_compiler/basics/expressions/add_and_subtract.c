/* Addition and subtraction of constants, grouped left to right. */
int printf(const char *, ...);

int main(void)
{
    printf("%d\n", 17 + 25);
    printf("%d\n", 900 - 137);
    printf("%d\n", 12 - 75);
    printf("%d\n", 100 - 30 - 21);
    printf("%d\n", 100 - (30 - 21));
    printf("%d\n", 58 - 13 + 6);
    printf("%d\n", 58 - (13 + 6));
    printf("%d\n", 1 + 22 + 333 + 4444 + 55555);
    printf("%d\n", 2000000000 - 1999999123);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
