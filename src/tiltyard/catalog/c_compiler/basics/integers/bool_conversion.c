/* Conversion to _Bool compares with zero instead of truncating. */
int printf(const char *, ...);

_Bool truth(long n)
{
    return n;
}

int main(void)
{
    int round = 256;
    _Bool flag = round;

    printf("%d %d\n", flag, (int)sizeof flag);
    printf("%d %d %d\n", truth(1L << 40), truth(0), truth(-2));
    printf("%d\n", flag + flag + (_Bool)round * 40);
    flag += 5;
    printf("%d\n", flag);
    flag -= 1;
    printf("%d\n", flag);
    flag -= 1;
    printf("%d %d\n", flag, flag * round);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
