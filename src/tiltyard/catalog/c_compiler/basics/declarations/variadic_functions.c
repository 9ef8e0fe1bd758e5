/* A variadic function reads promoted arguments from registers and the stack. */
#include <stdarg.h>
#include <stdio.h>

double total(const char *kinds, ...)
{
    va_list arguments;
    double sum = 0;

    va_start(arguments, kinds);
    for (; *kinds; kinds++) {
        if (*kinds == 'i')
            sum += va_arg(arguments, int);
        else if (*kinds == 'l')
            sum += va_arg(arguments, long);
        else if (*kinds == 'p')
            sum += *va_arg(arguments, short *);
        else
            sum = sum / 2 + va_arg(arguments, double);
    }
    va_end(arguments);
    return sum;
}

int main(void)
{
    short small = -300;

    printf("%.2f\n", total("idp", small, 1.5f, &small));
    printf("%.2f\n", total("iiliiipi", 1, 'a', 1L << 40, 4, 5, 6, &small, 8));
    printf("%.6f\n", total("dddddddddid", 1., 2., 3., 4., 5., 6., 7., 8., 9., 70, .25));
    return 0;
}
