/* Rewrites an event's text so that Jansson accepts it, keeps every digit, and parses less. */
#ifndef TRACE_READ_PREPARE_H
#define TRACE_READ_PREPARE_H

#include <stddef.h>

struct slice {
    const char *bytes;
    size_t length;
};

/* Room for the result. A zeroed struct is empty; free `bytes`. */
struct prepared {
    char *bytes;
    size_t length, capacity;
};

enum { LIFTED_TS, LIFTED_DUR, LIFTED_ID, LIFTED_TTS, LIFTED_TDUR, LIFTED_KEYS };

/* The members that differ from one event to the next. */
struct lifted {
    struct slice args;
    char values[LIFTED_KEYS][48]; /* each "" unless it was a short number or plain string */
};

/* Puts numbers in quotes: a double cannot hold a time of 19 digits, and Jansson refuses NaN and
 * large ids. Replaces what it would refuse in a string with U+FFFD. Syntax errors are left in. If
 * `lifted` is given, its members move there and leave `null` behind. A NUL must follow the text
 * somewhere. */
void trace_prepare_json(struct slice text, struct prepared *out, struct lifted *lifted);

#endif
