/* Calls in conditions and loop clauses run exactly as often as required. */
int printf(const char *, ...);

int history;

int note(int digit, int result)
{
    history = history * 10 + digit;
    return result;
}

void report(void)
{
    printf("%d\n", history);
    history = 0;
}

int main(void)
{
    int i;

    if (note(1, 0) || (note(2, 5) && note(3, 0)) || !note(4, 0) || note(5, 1))
        report();
    for (i = note(6, 0); note(7, i < 2); i += note(8, 1))
        note(9, 0);
    report();
    switch (note(2, 0) ? note(3, 1) : note(4, 2)) {
    case 1:
        note(5, 0);
        break;
    case 2:
        note(6, 0);
    }
    report();
    return 0;
}
