/* Lines are spliced and comments removed before directives and tokens are read. */
int printf(const char *, ...);

#define TOT\
AL 12\
5
#  /* before the name */ define STEP /* spanning
    two lines */ 4 // and trailing
#
#define MINUS -
#define EMPTY

int main(void)
{
    int quan\
tity = TOTAL/**/-/**/STEP;
    const char text[] = "ab\
cd";

    printf("%d\n", quantity);
    printf("%zu %c\n", sizeof text, text[2]);
    printf("%d\n", quantity -MINUS STEP);
    printf("%d\n", quantity +EMPTY+ STEP * 2);
    // A block comment cannot start here: /*
    printf("%d\n", quantity / /* nor a line comment here: // */ STEP);
    return 0;
}
