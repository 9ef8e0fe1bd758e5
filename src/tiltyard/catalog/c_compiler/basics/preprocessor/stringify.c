/* The # operator spells its argument with normalised spaces and escaped literals. */
int printf(const char *, ...);

#define TEXT(x) #x
#define EXPANDED(x) TEXT(x)
#define SHOW(e) printf("%s = %d (%zu)\n", #e, (int)(e), sizeof #e)
#define LIMIT 40 + 2

int main(void)
{
    int n = 9;

    SHOW(  n   *  (n+1)  );
    SHOW(LIMIT - n);
    SHOW("a\n"[1] + '\\');
    SHOW(n /* gone */ - 1);
    printf("%s %zu %zu\n", EXPANDED(LIMIT), sizeof TEXT(LIMIT), sizeof TEXT());
    return 0;
}
