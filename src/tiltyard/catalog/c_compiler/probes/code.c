/* Arithmetic that leaves a compiler many choices, and calls nothing that a linker would patch. */
struct cell {
    short weight;
    unsigned char tag;
    long total;
    int history[5];
};

long fold(struct cell *cells, int count, unsigned seed)
{
    long sum = 0;
    int i, j;
    for (i = 0; i < count; i++) {
        for (j = 0; j < 5; j++) {
            seed = seed * 69069 + (seed >> 7) % 23;
            cells[i].history[j] += seed % 1009 - cells[i].weight / 7;
            if (cells[i].history[j] % 11 > cells[i].tag)
                sum += cells[i].total / 13 * j;
            else
                sum ^= (long) cells[i].history[4 - j] * 45 << (cells[i].tag & 7);
        }
        cells[i].total = sum % 100003 + (cells[i].weight < 0 ? -i : i * 9);
    }
    return sum;
}

unsigned long scramble(unsigned long x, signed char *text, unsigned short length)
{
    unsigned long y = x / 10 + 77;
    while (length-- > 0) {
        x = (x << 13 | x >> 51) + *text++ * 31;
        y += x % 19 * (y / 6) - (x & 0xff00) / 3;
        if ((int) y / 9 < (short) x % 5)
            y = ~y * 24 + length % 7;
    }
    return x * 3 - y * 40;
}

int main(void)
{
    static struct cell cells[3];
    static signed char text[9];
    return (fold(cells, 3, 5) + scramble(7, text, 9)) == 0;
}
