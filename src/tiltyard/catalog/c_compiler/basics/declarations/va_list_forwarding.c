/* A va_list is copied and handed on to the C library. */
#include <stdarg.h>
#include <stdio.h>

static void framed(int width, const char *format, ...)
{
    va_list first, second;
    int needed;

    va_start(first, format);
    va_copy(second, first);
    needed = vsnprintf(NULL, 0, format, first);
    for (int i = needed; i < width; i++)
        putchar('.');
    vprintf(format, second);
    printf(" %d\n", needed);
    va_end(second);
    va_end(first);
}

int main(void)
{
    int n = 37;

    framed(12, "%d", n * n);
    framed(20, "%s:%.3f:%ld", &"ratio"[1], n / 8.0, n * 1000000000L);
    framed(24, "%d %d %d %d %d %x", n + 1, n + 2, n + 3, n + 4, n + 5, n + 6);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
