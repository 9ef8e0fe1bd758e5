/* Compound assignment and increments mix integer and floating operands. */
int printf(const char *, ...);

int main(void)
{
    int whole = 17;
    unsigned char byte = 90;
    float single = 2.5f;
    double cells[2] = {0.75, -8};
    double *p = cells;

    printf("%d\n", whole *= 1.9);
    printf("%d\n", whole -= 0.5);
    printf("%d\n", byte /= 0.4f);
    printf("%.3f\n", single += whole);
    printf("%.3f\n", single--);
    printf("%.3f\n", ++*p);
    *p++ /= 7;
    *p *= single;
    printf("%.3f %.3f\n", cells[0], cells[1]);
    return 0;
}
