/* Simple, octal and hexadecimal escapes each produce one byte. */
int printf(const char *, ...);

void dump(const char *bytes, int size)
{
    int i;

    for (i = 0; i < size; i++)
        printf("%d%c", (unsigned char)bytes[i], i + 1 < size ? ' ' : '\n');
}

int main(void)
{
    dump("\a\b\f\n\r\t\v", 8);
    dump("\\\"\'\?'", 6);
    dump("\1\12\123\1234\08", 8);
    dump("\x9z\x4A\xfe\x00041", 6);
    dump("a\0b\\n", 6);
    return 0;
}
