/* A binary heap orders the events of a small simulation. */
#include <stdio.h>

typedef struct {
    long time;
    short period;
    char name;
} event;

static void sift_down(event *heap, int count, int at)
{
    event moving = heap[at];

    for (int child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1].time < heap[child].time;
        if (moving.time <= heap[child].time)
            break;
        heap[at] = heap[child];
    }
    heap[at] = moving;
}

int main(void)
{
    event heap[6];

    for (int i = 0; i < 6; i++)
        heap[i] = (event){(i * 29 + 17) % 41, 23 + i * i * 7, 'A' + i};
    for (int i = 2; i >= 0; i--)
        sift_down(heap, 6, i);
    for (int fired = 0; fired < 500; fired++) {
        if (fired % 60 == 0)
            printf("%c at %ld\n", heap->name, heap->time);
        heap->time += heap->period;
        sift_down(heap, 6, 0);
    }
    return 0;
}
