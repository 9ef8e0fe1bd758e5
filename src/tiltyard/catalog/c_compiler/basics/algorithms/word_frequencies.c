/* An open-addressing hash table counts words. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static struct {
    const char *word;
    int count;
} table[16];

static uint32_t hash(const char *word)
{
    uint32_t h = 0x9e3779b9u;

    while (*word)
        h = (h << 5 | h >> 27) * 33 ^ (unsigned char)*word++;
    return h;
}

int main(void)
{
    char text[] = "the tide came in and the boats came home and the gulls went in";

    for (char *word = strtok(text, " "); word; word = strtok(NULL, " ")) {
        uint32_t slot = hash(word) >> 28;

        while (table[slot].word && strcmp(table[slot].word, word) != 0)
            slot = (slot + 1) % 16;
        table[slot].word = word;
        table[slot].count++;
    }
    for (int slot = 0; slot < 16; slot++) {
        if (table[slot].word)
            printf("%2d %-5s %d\n", slot, table[slot].word, table[slot].count);
    }
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
