/* Finds where each event of a trace starts and ends, so that Jansson can be given one at a time.
 * It follows only quotes and brackets, and passes over an event in which those are damaged. */
#ifndef TRACE_READ_SPLITTER_H
#define TRACE_READ_SPLITTER_H

#include "base/input/input.h"

enum split_place { SPLIT_START, SPLIT_MEMBERS, SPLIT_EVENTS, SPLIT_AFTER, SPLIT_DONE };

/* Set `input` and `path`, and zero the rest. */
struct splitter {
    struct input *input;
    const char *path;
    bool cut;            /* the file ends before its JSON does */
    uint64_t torn_lines; /* events that a kill or a crash left half written, other than the last */
    int64_t base_time;   /* what the file says that its times count from, or 0 */

    enum split_place place;
    bool in_object, has_events, input_ended, failed;
    uint64_t newlines;
    char *buffer; /* a NUL follows its `end` */
    size_t at, end, capacity;
};

enum split_result {
    SPLIT_EVENT,
    SPLIT_DAMAGED, /* it has a line, and no text */
    SPLIT_END,
    SPLIT_FAILED,
};

/* Appends the next event's text to `out`, and returns the line that it starts on. */
enum split_result splitter_next(struct splitter *splitter, struct text *out, uint64_t *line,
                                struct error *err);
void splitter_free(struct splitter *splitter);

/* False, with a message that says why the file is not a trace, and what is expected. */
bool trace_refuse_file(const char *path, const char *cause, struct error *err);

#endif
