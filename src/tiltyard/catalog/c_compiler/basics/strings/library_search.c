/* The search functions of string.h return pointers into their argument. */
#include <stdio.h>
#include <string.h>

int main(void)
{
    const char *path = "docs/guide/intro.draft.txt";
    const char *hit = path;

    printf("%zu\n", strlen(path));
    printf("%td %td\n", strchr(path, '/') - path, strrchr(path, '.') - path);
    printf("%zu %zu\n", strspn(path, "cdos"), strcspn(path, "ie"));
    printf("%td %d\n", strstr(path, "dra") - path, strstr(path, "final") == NULL);
    while ((hit = strpbrk(hit, "/.")) != NULL)
        printf("%s\n", ++hit);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
