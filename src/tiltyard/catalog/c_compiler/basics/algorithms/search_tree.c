/* A binary search tree is built on the heap, walked in order and freed. */
#include <stdio.h>
#include <stdlib.h>

typedef struct node {
    int key, count;
    struct node *child[2];
} node;

static void insert(node **at, int key)
{
    while (*at && (*at)->key != key)
        at = &(*at)->child[key > (*at)->key];
    if (!*at) {
        *at = malloc(sizeof **at);
        **at = (node){.key = key};
    }
    (*at)->count++;
}

static void drain(node *tree, int depth)
{
    if (!tree)
        return;
    drain(tree->child[0], depth + 1);
    printf("%d x%d at depth %d\n", tree->key, tree->count, depth);
    drain(tree->child[1], depth + 1);
    free(tree);
}

int main(void)
{
    node *root = NULL;

    for (int i = 3; i < 30; i++)
        insert(&root, i * i % 19);
    drain(root, 0);
    return 0;
}
