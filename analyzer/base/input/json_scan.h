/* Finds where a JSON string, array or object ends, so that Jansson can be given one value of a
 * large file at a time. It follows only quotes and brackets, and checks nothing. */
#ifndef BASE_INPUT_JSON_SCAN_H
#define BASE_INPUT_JSON_SCAN_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed at the value's first byte. */
struct json_scan {
    size_t depth, newlines;
    bool in_string, escaped, done;
};

/* Returns how many of the bytes belong to the value. Until `done`, call it again with the next. */
static inline size_t json_scan(struct json_scan *state, const char *bytes, size_t length)
{
    static const bool matters[256] = {['"'] = true, ['\\'] = true, ['\n'] = true, ['{'] = true,
                                      ['}'] = true, ['['] = true,  [']'] = true};
    struct json_scan scan = *state;
    size_t at = scan.escaped;
    while (at < length) {
        char c = bytes[at++];
        if (!matters[(unsigned char)c])
            continue;
        if (c == '"')
            scan.in_string = !scan.in_string;
        else if (c == '\n')
            scan.newlines++;
        else if (scan.in_string)
            at += c == '\\';
        else if (c != '\\')
            scan.depth = c == '{' || c == '[' ? scan.depth + 1 : scan.depth - 1;
        if (scan.depth == 0 && !scan.in_string) {
            scan.done = true;
            break;
        }
    }
    scan.escaped = at > length;
    *state = scan;
    return at - scan.escaped;
}

#endif
