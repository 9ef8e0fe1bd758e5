/* Integer and floating arguments interleave and convert to the prototype. */
int printf(const char *, ...);

float scale(int times, float by)
{
    return times * by;
}

double blend(double a, int i, float b, long j, double c, char k)
{
    return a * i + b * j - c * k;
}

int rounded(double x)
{
    return x + 0.5;
}

int main(void)
{
    printf("%.3f\n", scale(7.9, 3));
    printf("%.3f\n", blend(1.5, 2, 0.25, 40, 3, 5));
    printf("%.3f\n", 0.5 + blend(scale(3, 0.5f), rounded(6.5), scale(2, 8), 2, scale(1, 4), 1));
    printf("%d %.2f %d %.2f\n", rounded(9.49), scale(5, 1.25f), rounded(99), 1 / scale(2, 2));
    return 0;
}
