/* Forward and backward gotos build a loop without any loop statement. */
int printf(const char *, ...);

int main(void)
{
    int a = 10659;
    int b = 4182;
    int remainder;

    goto test;
step:
    remainder = a % b;
    a = b;
    b = remainder;
    printf("%d\n", remainder);
test:
    if (b == 0)
        goto done;
    goto step;
done:
    printf("%d\n", a * a);
    return 0;
}
