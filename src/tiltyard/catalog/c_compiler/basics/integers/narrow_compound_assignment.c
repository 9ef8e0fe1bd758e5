/* Compound assignment computes in the common type, then converts back. */
int printf(const char *, ...);

int main(void)
{
    unsigned char byte = 200;
    signed char tiny = -90;
    short half = 1234;
    int word = -50;

    printf("%d\n", byte /= -3);
    printf("%d\n", byte <<= 2);
    printf("%d\n", tiny >>= 2);
    printf("%d\n", tiny *= 11);
    printf("%d\n", half %= 65536 + 100);
    printf("%d\n", half *= half);
    printf("%d\n", word /= 4u);
    printf("%d\n", word %= 4294967296 + 5);
    byte = 255;
    printf("%d\n", byte++);
    printf("%d\n", --byte - tiny);
    return 0;
}
