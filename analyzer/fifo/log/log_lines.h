/* Turns the lines of a log into events. It keeps no state, so chunks can be parsed at once. */
#ifndef FIFO_LOG_LOG_LINES_H
#define FIFO_LOG_LOG_LINES_H

#include "fifo/model/event.h"

#include <stdbool.h>
#include <stddef.h>

/* In place of an event's `when`. Its `word` is then the line's offset in the chunk. */
#define LINE_PLAIN (UINT64_MAX - 1) /* a word alone, as in a plain log */
#define LINE_OTHER UINT64_MAX       /* a header, a summary, a blank line or a bad one */

/* Bytes that must be readable before and after a chunk. */
enum { LOG_LINES_MARGIN = 64 };

/* `text` is whole lines. Each gives one entry of `events`, which has room for `length` entries.
 * Returns their number. */
typedef size_t log_lines_parser(const char *text, size_t length, struct event *events);

/* The fastest that this processor runs. All give the same result. */
log_lines_parser *log_lines_best_parser(void);
size_t log_lines_parse_portable(const char *text, size_t length, struct event *events);
#ifdef __x86_64__
size_t log_lines_parse_avx2(const char *text, size_t length, struct event *events);
#endif

/* One line, from `start` to the newline at `end`. */
struct event log_line_parse(const char *text, size_t start, size_t end);
/* Why a line that is no comment is LINE_OTHER: a cause and a remedy. */
const char *log_line_fault(const char *line, size_t length);

#endif
