/* A goto leaves several loops at once; a label may share a variable's name. */
int printf(const char *, ...);

int main(void)
{
    int x, y;
    int target = 1000;
    int found = 0;

search:
    target++;
    for (x = 1; x < 14; x++) {
        y = x;
        while (y < 14) {
            if (x * x * x + y * y * y == target)
                goto found;
            y++;
        }
    }
    goto search;
found:
    printf("%d %d %d\n", target, x, y);
    if (++found < 5)
        goto search;
    return 0;
}
