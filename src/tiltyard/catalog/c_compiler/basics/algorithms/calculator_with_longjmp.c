/* A recursive calculator unwinds from errors with longjmp. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf failure;
static char *at;

static long evaluate(void)
{
    char op = *at++;
    long left, right;

    if (op >= '0' && op <= '9')
        return strtol(at - 1, &at, 10);
    if (op == ' ')
        return evaluate();
    if (op != '-' && op != '*' && op != '/')
        longjmp(failure, 1);
    left = evaluate();
    right = evaluate();
    if (op == '/' && right == 0)
        longjmp(failure, 2);
    return op == '-' ? left - right : op == '*' ? left * right : left / right;
}

int main(void)
{
    static char lines[][24] = {"* - 50 8 12", "- 1 / 9 - 4 4", "* 3 ? 2", "/ * 999 999 - 0 7"};

    for (volatile int i = 0; i < 4; i++) {
        at = lines[i];
        switch (setjmp(failure)) {
        case 0:
            printf("%ld\n", evaluate());
            break;
        case 1:
            printf("bad token at %td\n", at - lines[i]);
            break;
        default:
            printf("zero divisor at %td\n", at - lines[i]);
        }
    }
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
