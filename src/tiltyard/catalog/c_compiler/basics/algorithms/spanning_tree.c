/* Union-find picks the cheapest edges that connect a graph. */
#include <stdio.h>

enum { NODES = 9 };

static int parent[NODES];

static int root(int node)
{
    return parent[node] == node ? node : (parent[node] = root(parent[node]));
}

static int cost(int a, int b)
{
    return (a * 37 + b * b * 11 + a * b) % 53 + 1;
}

int main(void)
{
    int total = 0;

    for (int i = 0; i < NODES; i++)
        parent[i] = i;
    for (int price = 1; price <= 53; price++) {
        for (int a = 0; a < NODES; a++) {
            for (int b = a + 1; b < NODES; b++) {
                int left = root(a), right = root(b);

                if (cost(a, b) != price || left == right)
                    continue;
                parent[left] = right;
                total += price;
                printf("%d-%d %d\n", a, b, total);
            }
        }
    }
    return 0;
}
