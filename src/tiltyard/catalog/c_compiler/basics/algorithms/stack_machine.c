/* A bytecode interpreter runs a loop that prints a recurrence. */
#include <stdio.h>

enum op { PUSH, COPY, SWAP, ADD, MULTIPLY, PRINT, LOOP, HALT };

int main(void)
{
    static const signed char code[] = {
        PUSH, 2, PUSH, 5, SWAP, PUSH, -3, MULTIPLY, COPY, 1, ADD, PRINT, LOOP, -10, HALT,
    };
    const signed char *next = code;
    long stack[8], *top = stack, saved;
    int laps = 9;

    while (*next != HALT) {
        switch ((enum op)*next++) {
        case PUSH: *top++ = *next++; break;
        case COPY: saved = top[-1 - *next++]; *top++ = saved; break;
        case SWAP: saved = top[-1]; top[-1] = top[-2]; top[-2] = saved; break;
        case ADD: top--; top[-1] += *top; break;
        case MULTIPLY: top--; top[-1] *= *top; break;
        case PRINT: printf("%ld\n", top[-1]); break;
        case LOOP: next += 1 + (--laps ? *next : 0); break;
        case HALT: break;
        }
    }
    printf("%td %td\n", top - stack, next - code);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
