/* Conversion to an integer truncates toward zero; conversion from one rounds. */
int printf(const char *, ...);

int main(void)
{
    double positive = 97.99;
    float negative = -1234.75f;
    long odd = 9007199254740993;
    signed char tiny = -77;
    int whole = positive;

    printf("%d %d\n", whole, (int)-positive);
    printf("%d %d\n", (short)negative, (unsigned char)(positive * 2));
    printf("%ld\n", (long)(negative * 1e9));
    printf("%.1f %.1f\n", (double)odd, (float)odd / 2);
    printf("%.2f %.2f\n", (float)tiny, (double)(unsigned char)tiny);
    printf("%.2f %.2f\n", (double)(whole / 4), (double)whole / 4);
    return 0;
}
