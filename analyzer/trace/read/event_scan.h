/* Where an event's text ends, and where reading can go on after a damaged one. A lost quote or
 * bracket would hide the events after it, so this stops at the first byte that JSON cannot have.
 * A NUL must follow the text. */
#ifndef TRACE_READ_EVENT_SCAN_H
#define TRACE_READ_EVENT_SCAN_H

#include <stddef.h>

enum scan_result { SCAN_WHOLE, SCAN_DAMAGED, SCAN_SHORT };

struct event_scan {
    enum scan_result result;
    size_t length; /* of the event, or up to the damage */
    size_t newlines;
};

/* `text` starts with {. */
struct event_scan event_scan(const char *text, const char *end);

/* The first { after `from` that starts a line or follows a comma, and seems to open an event; or
 * NULL. It may be damaged or short itself. */
const char *event_scan_find_next(const char *from, const char *end);
/* The first ] after `from` that follows an object or ends the text; or NULL. */
const char *event_scan_find_close(const char *from, const char *end);

#endif
