/* The logical operators skip their right operand once the result is known. */
int printf(const char *, ...);

int main(void)
{
    int yes = 6;
    int no = 0;
    int trace = 1;
    int result;

    result = no && (trace = trace * 2);
    printf("%d %d\n", result, trace);
    result = yes && (trace = trace * 3);
    printf("%d %d\n", result, trace);
    result = yes || (trace = trace * 5);
    printf("%d %d\n", result, trace);
    result = no || (trace = trace * 7);
    printf("%d %d\n", result, trace);
    result = (no && 10 / no) || (yes && (trace = trace - 21));
    printf("%d %d\n", result, trace);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
