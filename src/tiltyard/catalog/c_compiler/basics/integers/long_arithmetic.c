/* Arithmetic on long uses all 64 bits. */
int printf(const char *, ...);

int main(void)
{
    long product = 1;
    long big = 6000000007;
    int i;

    for (i = 2; i <= 20; i++)
        product *= i;
    printf("%ld\n", product);
    printf("%ld %ld\n", product / big, product % big);
    printf("%ld %ld\n", -product / 1000003, -product % 1000003);
    printf("%ld\n", big + 123456789012345);
    printf("%ld\n", (big & 0x1ffff0000) | 0x7000000000);
    big = 4294967296;
    printf("%d %d %d\n", !big, big && i, big > i);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
