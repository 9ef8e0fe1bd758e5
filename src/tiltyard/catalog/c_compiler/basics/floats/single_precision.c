/* Operations on float round to single precision. */
int printf(const char *, ...);

int main(void)
{
    float tenth = 0.1f;
    float big = 16777216.0f;
    float sum = 0.0f;
    double exact = 0.0;
    int i;

    for (i = 0; i < 1000; i++) {
        sum = sum + tenth;
        exact = exact + tenth;
    }
    printf("%.9f %.9f\n", sum, exact);
    printf("%.1f %.1f\n", big + 1.0f, big + 1.0);
    printf("%d %d\n", tenth == 0.1, tenth == (float)0.1);
    printf("%zu %zu\n", sizeof(tenth * 2), sizeof(tenth * 2.0));
    return 0;
}
