#include "trace/read/splitter.h"

#include "base/input/json_scan.h"

#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 256 * 1024, LONGEST_EVENT_MIB = 64, END_OF_INPUT = -1 };

bool trace_refuse_file(const char *path, const char *cause, struct error *err)
{
    if (string_ends_with(path, ".pvti"))
        return error_at(err, path, 0,
                        "this .pvti file is not Trace Event JSON, and PopVision's own format is "
                        "not public; record with flowgauge's tracepoint library instead");
    return error_at(err, path, 0,
                    "not a trace: %s; give Trace Event JSON, which is an array of events or an "
                    "object with \"traceEvents\", gzipped or not",
                    cause);
}

static int peek(struct splitter *splitter, struct error *err)
{
    if (splitter->at == splitter->end && !splitter->failed) {
        splitter->at = 0;
        splitter->failed =
            !input_read(splitter->input, splitter->buffer, BUFFER_BYTES, &splitter->end, err);
    }
    if (splitter->failed || splitter->at == splitter->end)
        return END_OF_INPUT;
    return (unsigned char)splitter->buffer[splitter->at];
}

/* Returns the first byte that is neither white space nor `also`. */
static int skip_spaces(struct splitter *splitter, int also, struct error *err)
{
    int c;
    while ((c = peek(splitter, err)) == ' ' || c == '\n' || c == '\r' || c == '\t' || c == also) {
        splitter->newlines += c == '\n';
        splitter->at++;
    }
    return c;
}

/* Takes the string, array or object that starts here, into `out` unless that is NULL. False if
 * the input ends first. */
static bool take_value(struct splitter *splitter, struct text *out, struct error *err)
{
    struct json_scan scan = {0};
    uint64_t line = splitter->newlines + 1;
    for (size_t taken = 0; !scan.done && peek(splitter, err) != END_OF_INPUT;) {
        size_t start = splitter->at;
        splitter->at += json_scan(&scan, splitter->buffer + start, splitter->end - start);
        taken += splitter->at - start;
        if (out)
            text_append_bytes(out, splitter->buffer + start, splitter->at - start);
        if (out && taken > (size_t)LONGEST_EVENT_MIB << 20) {
            splitter->failed = true;
            return error_at(err, splitter->path, line,
                            "what starts here has no end within the limit of %d MiB; look for a "
                            "missing quote or bracket",
                            LONGEST_EVENT_MIB);
        }
    }
    splitter->newlines += scan.newlines;
    return scan.done;
}

static void refuse(struct splitter *splitter, const char *cause, struct error *err)
{
    if (!splitter->failed)
        trace_refuse_file(splitter->path, cause, err);
    splitter->failed = true;
}

static void refuse_here(struct splitter *splitter, const char *message, struct error *err)
{
    if (!splitter->has_events)
        refuse(splitter, "it holds no array of events", err);
    else if (!splitter->failed)
        error_at(err, splitter->path, splitter->newlines + 1, "%s", message);
    splitter->failed = true;
}

static void stop_short(struct splitter *splitter, struct error *err)
{
    if (!splitter->has_events)
        refuse(splitter, "it ends before any array of events", err);
    splitter->cut = true;
    splitter->place = SPLIT_DONE;
}

static const char *describe_other_file(const struct splitter *splitter)
{
    static const char *const kinds[][2] = {
        {"SQLite format 3", "it is an SQLite database"},
        {"PK\x03\x04", "it is a zip archive, so unpack it first"},
        {"\x28\xB5\x2F\xFD", "it is packed with zstd, so unpack it first"},
        {"\xFD\x37zXZ", "it is packed with xz, so unpack it first"},
        {"BZh", "it is packed with bzip2, so unpack it first"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t length = strlen(kinds[i][0]);
        if (splitter->end >= length && memcmp(splitter->buffer, kinds[i][0], length) == 0)
            return kinds[i][1];
    }
    return "it does not start with [ or {";
}

static void read_start(struct splitter *splitter, struct error *err)
{
    splitter->buffer = mem_alloc(BUFFER_BYTES, 1);
    int c = skip_spaces(splitter, ' ', err);
    if (c != '[' && c != '{') {
        refuse(splitter, c == END_OF_INPUT ? "it is empty" : describe_other_file(splitter), err);
        return;
    }
    splitter->at++;
    splitter->in_object = c == '{';
    splitter->place = splitter->in_object ? SPLIT_MEMBERS : SPLIT_EVENTS;
}

static void skip_until(struct splitter *splitter, const char *stops, struct error *err)
{
    for (int c; (c = peek(splitter, err)) != END_OF_INPUT && !(c && strchr(stops, c));)
        splitter->at++;
}

static void read_member(struct splitter *splitter, struct error *err)
{
    struct text key = {0};
    take_value(splitter, &key, err);
    bool is_events = strcmp(text_string(&key), "\"traceEvents\"") == 0;
    text_free(&key);
    int c = skip_spaces(splitter, ':', err);
    if (is_events && c == '[') {
        splitter->at++;
        splitter->has_events = true;
        splitter->place = SPLIT_EVENTS;
    } else if (c == '"' || c == '[' || c == '{') {
        take_value(splitter, NULL, err);
    } else {
        skip_until(splitter, ",}\n", err);
    }
}

static void read_members(struct splitter *splitter, struct error *err)
{
    int c = skip_spaces(splitter, ',', err);
    if (c == '"') {
        read_member(splitter, err);
    } else if (c == END_OF_INPUT) {
        stop_short(splitter, err);
    } else if (c != '}') {
        refuse_here(splitter, "expected a name in quotes; repair the JSON here", err);
    } else if (!splitter->has_events) {
        refuse(splitter, "its JSON object has no \"traceEvents\" array", err);
    } else {
        splitter->at++;
        splitter->place = SPLIT_AFTER;
    }
}

/* True if an event starts here. */
static bool read_between_events(struct splitter *splitter, struct error *err)
{
    int c = skip_spaces(splitter, ',', err);
    splitter->has_events |= c == '{' || c == ']' || c == END_OF_INPUT;
    if (c == ']') {
        splitter->at++;
        splitter->place = splitter->in_object ? SPLIT_MEMBERS : SPLIT_AFTER;
    } else if (c == END_OF_INPUT) {
        stop_short(splitter, err);
    } else if (c == '~' && splitter->has_events) {
        /* The tracepoint library's mark for a partly written line. */
        skip_until(splitter, "\n", err);
        splitter->torn_lines++;
    } else if (c == '\0' && splitter->has_events) {
        /* Blocks that never reached the disk read as zeros. */
        splitter->torn_lines += skip_spaces(splitter, '\0', err) != END_OF_INPUT;
    } else if (c != '{') {
        refuse_here(splitter, "expected an event, which starts with {; repair the JSON here", err);
    }
    return c == '{';
}

static void read_after(struct splitter *splitter, struct error *err)
{
    if (skip_spaces(splitter, '\0', err) != END_OF_INPUT)
        refuse_here(splitter,
                    "there is more after the end of the trace; if traces were joined, name them as "
                    "separate files",
                    err);
    splitter->cut = input_was_cut(splitter->input);
    splitter->place = SPLIT_DONE;
}

enum split_result splitter_next(struct splitter *splitter, struct text *out, uint64_t *line,
                                struct error *err)
{
    while (!splitter->failed && splitter->place != SPLIT_DONE) {
        if (splitter->place == SPLIT_START) {
            read_start(splitter, err);
        } else if (splitter->place == SPLIT_MEMBERS) {
            read_members(splitter, err);
        } else if (splitter->place == SPLIT_AFTER) {
            read_after(splitter, err);
        } else if (read_between_events(splitter, err)) {
            *line = splitter->newlines + 1;
            if (take_value(splitter, out, err))
                return SPLIT_EVENT;
            stop_short(splitter, err);
            return splitter->failed ? SPLIT_FAILED : SPLIT_PARTIAL_EVENT;
        }
    }
    return splitter->failed ? SPLIT_FAILED : SPLIT_END;
}

void splitter_free(struct splitter *splitter)
{
    free(splitter->buffer);
}
