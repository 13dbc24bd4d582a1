#include "report/style/markup.h"

#include "base/utf8.h"

#include <string.h>

void markup_write(FILE *out, const char *text)
{
    static const char special[] = "&<>\"\r";
    static const char *const escaped[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#13;"};
    while (text && *text) {
        size_t plain = strcspn(text, special);
        fwrite(text, 1, plain, out);
        text += plain;
        if (*text)
            fputs(escaped[strchr(special, *text++) - special], out);
    }
}

void markup_write_attribute(FILE *out, const char *name, const char *value)
{
    if (!value)
        return;
    fprintf(out, " %s=\"", name);
    markup_write(out, value);
    fputc('"', out);
}

void markup_write_between(FILE *out, const char *before, const char *text, const char *after)
{
    if (!text || !*text)
        return;
    fputs(before, out);
    markup_write(out, text);
    fputs(after, out);
}

char *markup_label(const char *text, size_t width)
{
    struct text printable = {0}, label = {0};
    utf8_append_printable(&printable, text ? text : "");
    utf8_append_shortened(&label, text_string(&printable), width);
    text_free(&printable);
    char *result = text_take(&label);
    /* U+FFFE and U+FFFF become U+FFFD. */
    for (char *at = result; (at = strstr(at, "\xEF\xBF")); at += 2)
        if ((unsigned char)at[2] >= 0xBE)
            at[2] = '\xBD';
    return result;
}
