/* Prefixed literals have wider elements, and universal character names are encoded. */
#include <stddef.h>
#include <stdio.h>

int main(void)
{
    const wchar_t wide[] = L"a\u00e9" "z";
    const unsigned short utf16[] = u"\u20ac\U0001F40E";
    const unsigned int utf32[] = U"\u20ac\U0001F40E";
    const char utf8[] = u8"\u00e9\u20ac";
    size_t i;

    printf("%zu %zu %zu %zu\n", sizeof wide, sizeof utf16, sizeof utf32, sizeof utf8);
    printf("%d %d %d\n", wide[1], wide[2], L'\x3b1');
    printf("%d %d %d\n", utf16[0], utf16[1], utf16[2]);
    printf("%u\n", utf32[1]);
    for (i = 0; utf8[i]; i++)
        printf("%d\n", (unsigned char)utf8[i]);
    return 0;
}
