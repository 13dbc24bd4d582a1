#include "trace/read/event_scan.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static bool is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

/* The last byte before `at` that is no space, or `first`. */
static const char *before(const char *at, const char *first)
{
    while (at > first && is_space(*--at))
        continue;
    return at;
}

/* Gives the closing quote, or the newline or NUL that came first. */
static const char *end_of_string(const char *at)
{
    static const bool stops[256] = {['"'] = true, ['\\'] = true, ['\n'] = true, [0] = true};
    for (;;) {
        while (!stops[(unsigned char)*at])
            at++;
        if (*at != '\\')
            return at;
        at += at[1] && at[1] != '\n' ? 2 : 1;
    }
}

struct event_scan event_scan(const char *text, const char *end)
{
    static const bool matters[256] = {['"'] = true, ['\n'] = true, ['{'] = true, ['}'] = true,
                                      ['['] = true, [']'] = true,  [0] = true};
    static const bool follows_string[256] = {
        [','] = true, [':'] = true,  ['}'] = true,  [']'] = true, [' '] = true,
        [0] = true,   ['\n'] = true, ['\r'] = true, ['\t'] = true};
    uint64_t objects = 1, arrays = 0; /* a bit for each of the innermost 64 open brackets */
    size_t depth = 1, newlines = 0;
    const char *at = text + 1;
    for (;; at++) {
        while (!matters[(unsigned char)*at])
            at++;
        if (*at == '"') {
            at = end_of_string(at + 1);
            if (*at != '"' || !follows_string[(unsigned char)at[1]])
                break;
        } else if (*at == '\n') {
            newlines++;
        } else if (*at == '{' || *at == '[') {
            if ((objects & 1) && *before(at, text) != ':')
                break;
            objects = objects << 1 | (*at == '{');
            arrays = arrays << 1 | (*at == '[');
            depth++;
        } else if (!*at || ((*at == '}' ? arrays : objects) & 1)) {
            break;
        } else if (--depth == 0) {
            return (struct event_scan){SCAN_WHOLE, (size_t)(at + 1 - text), newlines};
        } else {
            objects >>= 1;
            arrays >>= 1;
        }
    }
    return (struct event_scan){at == end ? SCAN_SHORT : SCAN_DAMAGED, (size_t)(at - text),
                               newlines};
}

static bool may_start_event(const char *at, const char *first)
{
    const char *last = before(at, first);
    if (!*last || memchr(last, '\n', (size_t)(at - last)))
        return *last != ':';
    return *last == ',';
}

const char *event_scan_find_next(const char *from, const char *end)
{
    for (const char *at = from + 1; at < end && (at = memchr(at, '{', (size_t)(end - at)));) {
        if (!may_start_event(at, from)) {
            at++;
            continue;
        }
        struct event_scan scan = event_scan(at, end);
        if (scan.result != SCAN_WHOLE || memmem(at, scan.length, "\"ph\"", 4))
            return at;
        at += scan.length; /* an object among the damaged event's arguments */
    }
    return NULL;
}

const char *event_scan_find_close(const char *from, const char *end)
{
    for (const char *at = from; (at = memchr(at, ']', (size_t)(end - at))); at++) {
        const char *last = before(at, from);
        if (last == from || *last == '}' || at + 1 + strspn(at + 1, "} \t\r\n") == end)
            return at;
    }
    return NULL;
}
