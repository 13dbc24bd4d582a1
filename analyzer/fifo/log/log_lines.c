#include "fifo/log/log_lines.h"

#include <string.h>

enum { UNKNOWN_DIGIT = 16, NOT_A_DIGIT = 17 };

static unsigned hex_digit(char character)
{
    unsigned lower = (unsigned char)character | 0x20U;
    if (character >= '0' && character <= '9')
        return (unsigned)(character - '0');
    if (lower >= 'a' && lower <= 'f')
        return lower - 'a' + 10;
    return lower == 'x' || lower == 'z' ? UNKNOWN_DIGIT : NOT_A_DIGIT;
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\r';
}

struct field {
    const char *start, *end;
};

static struct field next_field(const char **at, const char *end)
{
    while (*at < end && is_blank(**at))
        ++*at;
    struct field field = {*at, *at};
    while (field.end < end && !is_blank(*field.end))
        field.end++;
    *at = field.end;
    return field;
}

/* An x or z digit matches only another in the same position. */
static bool parse_word(struct field field, uint64_t *word)
{
    *word = 0;
    for (uint64_t limb = 0; field.end > field.start; limb++) {
        const char *first = field.end - field.start > 16 ? field.end - 16 : field.start;
        uint64_t bits = 0, unknown = 0;
        for (const char *at = first; at < field.end; at++) {
            unsigned digit = hex_digit(*at);
            if (digit == NOT_A_DIGIT)
                return false;
            bits = bits << 4 | (digit & 15);
            unknown = unknown << 1 | (digit == UNKNOWN_DIGIT);
        }
        *word ^= event_digest_limb(bits, limb) ^ event_digest_limb(unknown, ~limb);
        field.end = first;
    }
    return true;
}

static bool parse_cycle(struct field field, uint64_t *cycle)
{
    *cycle = 0;
    for (const char *at = field.start; at < field.end; at++) {
        if (*at < '0' || *at > '9' || *cycle > EVENT_LAST_CYCLE / 10)
            return false;
        *cycle = *cycle * 10 + (uint64_t)(*at - '0');
    }
    return *cycle <= EVENT_LAST_CYCLE;
}

/* Gives NULL, or what is wrong. */
static const char *parse_line(const char *at, const char *end, struct event *event)
{
    struct field data = next_field(&at, end), direction = next_field(&at, end);
    struct field cycle = next_field(&at, end), surplus = next_field(&at, end);
    if (data.start == end || !parse_word(data, &event->word))
        return "the data is not hexadecimal; a log line is 'data' or 'data direction cycle', with "
               "spaces between";
    event->when = LINE_PLAIN;
    if (direction.start == end)
        return NULL;
    if (cycle.start == end || surplus.start != end)
        return "the line has neither one field nor three; a log line is 'data' or 'data direction "
               "cycle'";
    if (direction.end - direction.start != 1 ||
        (*direction.start != '0' && *direction.start != '1'))
        return "the direction is not 0 (in) or 1 (out); fix the line, or log the run again";
    if (!parse_cycle(cycle, &event->when))
        return "the cycle is not a whole decimal number below 2^62; fix the line, or log the run "
               "again";
    event->when = 2 * event->when + (uint64_t)(*direction.start - '0');
    return NULL;
}

struct event log_line_parse(const char *text, size_t start, size_t end)
{
    struct event event;
    if (parse_line(text + start, text + end, &event))
        event.when = LINE_OTHER;
    if (event.when >= LINE_PLAIN)
        event.word = start;
    return event;
}

const char *log_line_fault(const char *line, size_t length)
{
    struct event ignored;
    const char *fault = parse_line(line, line + length, &ignored);
    if (fault && length > 1 && memchr(line, '\r', length - 1))
        return "lines end in a carriage return alone; save the file with LF or CRLF line endings";
    return fault;
}

size_t log_lines_parse_portable(const char *text, size_t length, struct event *events)
{
    size_t count = 0;
    for (size_t start = 0; start < length; count++) {
        size_t end = (size_t)((const char *)memchr(text + start, '\n', length - start) - text);
        events[count] = log_line_parse(text, start, end);
        start = end + 1;
    }
    return count;
}

log_lines_parser *log_lines_best_parser(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2"))
        return log_lines_parse_avx2;
#endif
    return log_lines_parse_portable;
}
