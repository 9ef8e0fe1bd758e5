/* Adjacent literals join after their escapes have been decoded. */
int printf(const char *, ...);

int main(void)
{
    const char joined[] = "tilt" "" "ing"
        " at " /* a comment may come between */ "mills";
    const char split_escape[] = "\x4" "1" "\1" "01";
    const char lookalikes[] = "/* kept */" "// too";
    int i;

    printf("%zu %c%c\n", sizeof joined, joined[4], joined[11]);
    for (i = 0; split_escape[i]; i++)
        printf("%" "d" "\n", split_escape[i]);
    printf("%zu %s\n", sizeof lookalikes, lookalikes + 7);
    return 0;
}
