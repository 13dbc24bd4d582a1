#include "base/utf8.h"

#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wchar.h>

enum { REPLACEMENT = 0xFFFD };

size_t utf8_decode(const char *string, uint32_t *character)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)string;
    *character = bytes[0] < 0x80 ? bytes[0] : REPLACEMENT;
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return 1;
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 1;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    if (code < smallest[length] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        return 1;
    *character = code;
    return length;
}

/* With those that turn the direction of writing, and so would reorder what follows a name. */
static bool is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7F && character < 0xA0) ||
           (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

static void append_mended(struct text *out, const char *string, bool keep_controls)
{
    while (*string) {
        uint32_t character;
        size_t length = utf8_decode(string, &character);
        bool control = is_control(character);
        if (character == REPLACEMENT)
            text_append(out, "\xEF\xBF\xBD");
        else if (control && !keep_controls)
            text_append(out, " ");
        else
            text_append_bytes(out, string, length);
        string += length;
    }
}

void utf8_append_valid(struct text *out, const char *string)
{
    append_mended(out, string, true);
}

void utf8_append_printable(struct text *out, const char *string)
{
    append_mended(out, string, false);
}

static bool is_unusual_blank(uint32_t character)
{
    return character == 0xA0 || (character >= 0x2000 && character <= 0x200A) ||
           character == 0x202F || character == 0x3000;
}

void utf8_make_blanks_plain(char *string)
{
    char *out = string;
    bool quoted = false;
    for (size_t length; *string; string += length) {
        uint32_t character;
        length = utf8_decode(string, &character);
        quoted ^= character == '"';
        if (!quoted && is_unusual_blank(character))
            *out++ = ' ';
        else if (quoted || (character != 0x200B && character != 0x2060 && character != 0xFEFF))
            out = (char *)memmove(out, string, length) + length;
    }
    *out = '\0';
}

/* The program stays in the C locale, for its numbers; wcwidth needs one that knows Unicode. */
static locale_t unicode_locale;

static void load_unicode_locale(void)
{
    unicode_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static size_t character_width(uint32_t character)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (character < 0x80)
        return 1;
    pthread_once(&once, load_unicode_locale);
    locale_t previous = uselocale(unicode_locale);
    int width = wcwidth((wchar_t)character);
    uselocale(previous);
    return width < 0 ? 1 : (size_t)width;
}

size_t utf8_width(const char *string)
{
    size_t width = 0;
    while (*string) {
        uint32_t character;
        string += utf8_decode(string, &character);
        width += character_width(character);
    }
    return width;
}

void utf8_append_shortened(struct text *out, const char *string, size_t width)
{
    size_t total = utf8_width(string);
    if (total <= width) {
        text_append(out, string);
        return;
    }
    size_t kept = width ? width - 1 : 0;
    size_t head_end = kept / 2, tail_start = total - (kept - head_end);
    bool marked = false;
    for (size_t column = 0; *string;) {
        uint32_t character;
        size_t length = utf8_decode(string, &character);
        size_t next = column + character_width(character);
        if (next <= head_end || column >= tail_start) {
            text_append_bytes(out, string, length);
        } else if (!marked) {
            text_append(out, "…");
            marked = true;
        }
        column = next;
        string += length;
    }
}
