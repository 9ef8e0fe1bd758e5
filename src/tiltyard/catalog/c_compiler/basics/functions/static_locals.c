/* A static local is initialised once and belongs to its own function. */
int printf(const char *, ...);

static int next_ticket(void)
{
    static int state = 40;

    state += 3;
    return state;
}

static int running_peak(int n)
{
    static int state;
    int visits = 0;

    if (n > state)
        state = n;
    return state + ++visits;
}

int main(void)
{
    int i;

    for (i = 0; i < 6; i++) {
        int ticket = next_ticket();

        printf("%d %d\n", ticket, running_peak(ticket * 7 % 25));
    }
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
