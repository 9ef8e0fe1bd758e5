/* Floating constant expressions initialise static objects. */
int printf(const char *, ...);

double third = 1.0 / 3;
float from_integer = 7 / 2;
int from_double = 2.75 * 10;
double narrowed = (float)0.7;
float table[4] = {-1.5, 2, 1e2f / 8};
double chosen = 0.5 < 0.25 ? 1.5 : -(2 + 0.125);

int main(void)
{
    static double total = -1e-3;
    int i;

    printf("%.17f %.17f\n", third, narrowed);
    printf("%.2f %d %.3f\n", from_integer, from_double, chosen);
    for (i = 0; i < 4; i++)
        total += table[i] * (i + 1);
    printf("%.4f\n", total);
    return 0;
}
