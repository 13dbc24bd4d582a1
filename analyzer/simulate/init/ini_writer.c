#include "simulate/init/ini_writer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 96, COMMENT_COLUMN = 30 };

static bool is_control(char character)
{
    return (unsigned char)character < ' ' || character == 0x7f;
}

PRINTF_LIKE(1, 0) static char *one_line(const char *format, va_list arguments)
{
    char *text = mem_vformat(format, arguments);
    for (char *at = text; *at; at++)
        if (is_control(*at))
            *at = '?';
    return text;
}

void ini_comment(struct text *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = one_line(format, arguments);
    va_end(arguments);
    for (const char *rest = text; *rest; rest += *rest == ' ') {
        const char *space = strlen(rest) > LINE_WIDTH ? memrchr(rest, ' ', LINE_WIDTH) : NULL;
        size_t length = space ? (size_t)(space - rest) : strlen(rest);
        text_format(out, "; %.*s\n", (int)length, rest);
        rest += length;
    }
    free(text);
}

void ini_end_line(struct text *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = one_line(format, arguments);
    va_end(arguments);
    const char *newline = strrchr(text_string(out), '\n');
    size_t column = strlen(newline ? newline + 1 : text_string(out));
    text_format(out, "%*s ; %s\n", (int)(COMMENT_COLUMN - MIN(column, COMMENT_COLUMN)), "", text);
    free(text);
}

void ini_pattern(struct text *out, const char *name)
{
    for (const char *at = name; *at; at++) {
        bool is_syntax = is_control(*at) || strchr(at == name ? "=:\" ;#[" : "=:\" ", *at);
        text_append_bytes(out, is_syntax ? "*" : at, 1);
    }
}

bool ini_list(struct text *out, const char *key, const struct strings *items, struct error *err)
{
    for (size_t i = 0; i < items->count; i++) {
        const char *item = items->items[i], *quote = strpbrk(item, " ;#'") ? "\"" : "";
        for (const char *at = item; *at; at++)
            if (is_control(*at) || *at == '"')
                return error_set(err,
                                 "a configuration cannot hold the quote or control character in "
                                 "'%s'; rename it",
                                 item);
        text_format(out, "%s = %s%s%s\n", key, quote, item, quote);
    }
    return true;
}
