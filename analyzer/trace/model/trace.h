/* A trace in memory. Events may come in any order, so each keeps a small record until the end;
 * their text does not stay. A zeroed struct is empty. */
#ifndef TRACE_MODEL_TRACE_H
#define TRACE_MODEL_TRACE_H

#include "base/index.h"
#include "trace/model/details.h"

#define NO_PARENT UINT32_MAX

/* In all of these, `name` and `category` are indices into the trace's `words`, and `order` is the
 * event's position in the input. */
struct trace_span {
    int64_t start, end;
    int64_t self; /* this and `parent`, an index into the thread's spans, come from nesting */
    uint32_t name, category, order, parent;
};

/* A begin, an end or an instant. */
struct trace_mark {
    int64_t time;
    uint32_t name, category, order;
    bool is_end;
};

struct trace_process {
    uint32_t pid, name;
    int64_t last; /* the latest time of any of its events */
};

struct trace_thread {
    uint32_t process, tid, name;
    struct trace_span *spans;
    size_t span_count;
    struct trace_mark *edges; /* begins and ends, until they are paired */
    size_t edge_count;
    struct trace_mark *instants;
    size_t instant_count;
};

struct trace_sample {
    int64_t time;
    double value;
    uint32_t order;
};

struct trace_counter {
    uint32_t process, name, series, category;
    struct trace_sample *samples;
    size_t sample_count;
};

/* One kind of problem in the input, to report. */
struct trace_flaw {
    uint64_t count;
    char *example;
};

struct trace {
    struct index words; /* number 0 is "" */
    struct index process_keys, thread_keys, counter_keys;
    struct trace_process *processes;
    struct trace_thread *threads;
    struct trace_counter *counters;
    size_t process_count, thread_count, counter_count;
    struct details details;

    uint32_t file_count;  /* each file's processes are its own, whatever their numbers */
    uint32_t timed_count; /* events with a time */
    int64_t first, last;
    uint64_t named_count, unused_count;
    struct strings cut_files;
    struct trace_flaw skipped, torn, unfinished, unmatched, overlapping;
};

void trace_start_file(struct trace *trace);
bool trace_add_batch(struct trace *trace, const struct batch *batch, const char *path,
                     struct error *err);
void trace_free(struct trace *trace);

/* Counts it, and keeps the first description. */
void trace_note_flaw(struct trace_flaw *flaw, uint64_t count, const char *format, ...)
    PRINTF_LIKE(3, 4);

static inline const char *trace_word(const struct trace *trace, uint32_t word)
{
    return trace->words.keys[word].bytes;
}

/* An event's name, for people. */
static inline const char *trace_name(const struct trace *trace, uint32_t word)
{
    return word ? trace_word(trace, word) : "(unnamed)";
}

/* Like "python / loader (43)". The caller frees it. */
char *trace_thread_label(const struct trace *trace, const struct trace_thread *thread) NEVER_NULL;

#endif
