/* A literal initialises a writable array, padded with zeros or without its terminator. */
int printf(const char *, ...);

char padded[10] = "moss";

void shift_first(int amount)
{
    char fresh[] = {"fern"};

    fresh[0] += amount;
    printf("%s %zu\n", fresh, sizeof fresh);
}

int main(void)
{
    char exact[3] = "oak";
    char local[8] = "elm";

    shift_first(2);
    shift_first(14);
    padded[4] = exact[2];
    printf("%s %d\n", padded, padded[9]);
    local[3] = exact[1];
    printf("%s %d %zu\n", local, local[7], sizeof exact);
    return 0;
}
