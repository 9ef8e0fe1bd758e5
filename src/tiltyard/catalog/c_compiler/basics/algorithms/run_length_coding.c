/* Text is run-length encoded with snprintf and decoded again. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int encode(char *out, size_t size, const char *text)
{
    int used = 0;

    while (*text) {
        size_t run = strspn(text, (char[]){*text, '\0'});

        used += snprintf(out + used, size - used, "%zu%c", run, *text);
        text += run;
    }
    return used;
}

int main(void)
{
    const char *samples[] = {"aaabccccccccccccdd", "xyz", "----==----"};

    for (int i = 0; i < 3; i++) {
        char packed[32], plain[32] = "";
        int size = encode(packed, sizeof packed, samples[i]);
        char *out = plain;

        for (char *in = packed; *in; in++) {
            long run = strtol(in, &in, 10);

            memset(out, *in, run);
            out += run;
        }
        printf("%s %d %td %d\n", packed, size, out - plain, strcmp(plain, samples[i]) == 0);
    }
    return 0;
}
