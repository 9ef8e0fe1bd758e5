/* Local variables keep separate values and can be overwritten. */
int printf(const char *, ...);

int main(void)
{
    int width = 14;
    int height = 9;
    int area;
    int border;

    area = width * height;
    border = width + height + width + height;
    printf("%d\n", area);
    printf("%d\n", border);
    width = area - border;
    height = width + height;
    printf("%d\n", width);
    printf("%d\n", height);
    printf("%d\n", width * height - area);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
