/* Inner loop bounds depend on the outer loop variables. */
int printf(const char *, ...);

int main(void)
{
    int a, b, c;
    int tried = 0;

    for (c = 1; c <= 26; c++) {
        for (b = 1; b < c; b++) {
            for (a = 1; a < b; a++) {
                tried++;
                if (a * a + b * b == c * c)
                    printf("%d %d %d\n", a, b, c);
            }
        }
    }
    printf("%d\n", tried);
    return 0;
}
