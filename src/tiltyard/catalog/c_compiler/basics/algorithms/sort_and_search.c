/* qsort and bsearch call back into a comparator on records. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct town {
    char name[8];
    int height;
};

static int by_height_then_name(const void *left, const void *right)
{
    const struct town *a = left, *b = right;

    if (a->height != b->height)
        return a->height > b->height ? -1 : 1;
    return strcmp(a->name, b->name);
}

int main(void)
{
    struct town towns[] = {{"Orla", 120}, {"Brem", 840}, {"Tusk", 120},
        {"Alder", 15}, {"Fenn", 840}, {"Marl", 433}};
    size_t count = sizeof towns / sizeof *towns;
    struct town key = {"Tusk", 120};
    struct town *hit;

    qsort(towns, count, sizeof *towns, by_height_then_name);
    for (size_t i = 0; i < count; i++)
        printf("%s %d\n", towns[i].name, towns[0].height - towns[i].height);
    hit = bsearch(&key, towns, count, sizeof *towns, by_height_then_name);
    printf("%td\n", hit - towns);
    key.height++;
    printf("%d\n", bsearch(&key, towns, count, sizeof *towns, by_height_then_name) == NULL);
    return 0;
}
