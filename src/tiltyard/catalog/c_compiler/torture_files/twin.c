/* Added to the test: its branches add up to a trace, from which a digest is printed at exit. */
int dprintf(int, const char *, ...);
int on_exit();
int twin_trace;

${uncounted}int twin_mark(int number)
{
    twin_trace = (twin_trace + number) % 1000003;
    return 1;
}

${uncounted}void twin_report(int status, void *unused)
{
    int a, b, c, d, i;
    a = twin_trace % 1000;
    b = twin_trace / 1000;
    c = status;
    d = 0;
$digest
    dprintf(2, "\n%d %d %d %d\n", a, b, c, d);
}

