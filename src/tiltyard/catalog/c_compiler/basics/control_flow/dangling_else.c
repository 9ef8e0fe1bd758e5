/* An else belongs to the nearest if that lacks one. */
int printf(const char *, ...);

int main(void)
{
    int bits = 0;

    while (bits < 8) {
        int code = bits * 100;

        if (bits & 1) {
            if (bits & 2)
                if (bits & 4)
                    code = code + 11;
                else
                    code = code + 22;
            else
                code = code + 33;
        } else if (bits & 2) {
            if (bits & 4)
                code = code + 44;
        } else
            code = code + 55;
        printf("%d\n", code);
        bits = bits + 1;
    }
    return 0;
}
