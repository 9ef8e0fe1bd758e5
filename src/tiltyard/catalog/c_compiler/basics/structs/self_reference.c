/* Structs point to their own type and to a type completed later. */
int printf(const char *, ...);

struct owner;

struct link {
    struct link *next;
    struct owner *owner;
    int value;
};

struct owner {
    struct link *first;
    int total;
};

int main(void)
{
    struct link ring[5];
    struct owner owners[2] = {{&ring[0], 0}, {&ring[3], 1000}};
    struct link *at = owners[1].first;
    int i;

    for (i = 0; i < 5; i++) {
        ring[i].next = &ring[(i + 2) % 5];
        ring[i].owner = &owners[i % 2];
        ring[i].value = i * i + 6;
    }
    for (i = 0; i < 6; i++, at = at->next) {
        at->owner->total += at->next->next->value;
        printf("%d %d\n", at->value, at->owner->first->owner->total);
    }
    return 0;
}
