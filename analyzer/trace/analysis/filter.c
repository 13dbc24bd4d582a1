#include "trace/analysis/filter.h"

#include "trace/analysis/nesting.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

struct selection {
    bool *names, *categories; /* for each word */
    struct trace_window window;
};

static bool matches(const struct strings *patterns, const char *text)
{
    for (size_t i = 0; i < patterns->count; i++) {
        if (strcmp(patterns->items[i], text) == 0 || fnmatch(patterns->items[i], text, 0) == 0)
            return true;
    }
    return patterns->count == 0;
}

/* An event's "cat" is a list with commas. */
static bool matches_category(const struct strings *patterns, const char *list)
{
    struct strings categories = {0};
    bool found = matches(patterns, list);
    if (!found)
        strings_split(&categories, list, ",");
    for (size_t i = 0; i < categories.count; i++)
        found |= matches(patterns, string_trim(categories.items[i]));
    strings_free(&categories);
    return found;
}

static bool wants_process(const struct trace *trace, const struct trace_filter *filter,
                          uint32_t process)
{
    const struct strings *patterns = &filter->patterns[FILTER_PROCESS];
    return matches(patterns, trace_word(trace, trace->processes[process].pid)) ||
           matches(patterns, trace_word(trace, trace->processes[process].name));
}

static bool wants_thread(const struct trace *trace, const struct trace_filter *filter,
                         const struct trace_thread *thread)
{
    const struct strings *patterns = &filter->patterns[FILTER_THREAD];
    return wants_process(trace, filter, thread->process) &&
           (matches(patterns, trace_word(trace, thread->tid)) ||
            matches(patterns, trace_word(trace, thread->name)));
}

static bool in_window(struct trace_window window, int64_t start, int64_t end)
{
    if (start == end)
        return start >= window.start && start <= window.end;
    return start < window.end && end > window.start;
}

static void filter_spans(struct trace_thread *thread, const struct selection *selection)
{
    struct trace_span *spans = thread->spans;
    struct trace_window window = selection->window;
    /* For each span: its new index, or that of its nearest ancestor that stays. */
    uint32_t *places = mem_alloc(thread->span_count, sizeof *places), kept = 0;
    for (size_t i = 0; i < thread->span_count; i++) {
        places[i] = in_window(window, spans[i].start, spans[i].end);
        spans[i].start = MIN(MAX(spans[i].start, window.start), window.end);
        spans[i].end = MIN(MAX(spans[i].end, window.start), window.end);
    }
    trace_share_time(thread);
    for (size_t i = 0; i < thread->span_count; i++) {
        struct trace_span span = spans[i];
        bool stays =
            places[i] && selection->names[span.name] && selection->categories[span.category];
        span.parent = span.parent == NO_PARENT ? NO_PARENT : places[span.parent];
        places[i] = stays ? kept : span.parent;
        if (stays)
            spans[kept++] = span;
    }
    thread->span_count = kept;
    free(places);
}

static void filter_instants(struct trace_thread *thread, const struct selection *selection)
{
    size_t kept = 0;
    for (size_t i = 0; i < thread->instant_count; i++) {
        struct trace_mark mark = thread->instants[i];
        if (in_window(selection->window, mark.time, mark.time) && selection->names[mark.name] &&
            selection->categories[mark.category])
            thread->instants[kept++] = mark;
    }
    thread->instant_count = kept;
}

static void filter_samples(struct trace_counter *counter, const struct selection *selection)
{
    size_t kept = 0;
    if (!selection->names[counter->name] || !selection->categories[counter->category])
        counter->sample_count = 0;
    for (size_t i = 0; i < counter->sample_count; i++) {
        if (in_window(selection->window, counter->samples[i].time, counter->samples[i].time))
            counter->samples[kept++] = counter->samples[i];
    }
    counter->sample_count = kept;
}

struct trace_window trace_filter_window(const struct trace *trace,
                                        const struct trace_filter *filter)
{
    int64_t length = trace->last - trace->first;
    return (struct trace_window){trace->first + MIN(filter->from, length),
                                 trace->first + MIN(filter->to, length)};
}

bool trace_filter_matches(const struct trace *trace, const struct trace_filter *filter,
                          const struct trace_thread *thread, const struct trace_span *span)
{
    return wants_thread(trace, filter, thread) &&
           matches(&filter->patterns[FILTER_NAME], trace_name(trace, span->name)) &&
           matches_category(&filter->patterns[FILTER_CATEGORY], trace_word(trace, span->category));
}

void trace_apply_filter(struct trace *trace, const struct trace_filter *filter)
{
    int64_t length = trace->last - trace->first;
    struct selection selection = {
        .names = mem_alloc(trace->words.count, sizeof(bool)),
        .categories = mem_alloc(trace->words.count, sizeof(bool)),
        .window = trace_filter_window(trace, filter),
    };
    for (uint32_t word = 0; word < trace->words.count && filter->from <= length; word++) {
        selection.names[word] = matches(&filter->patterns[FILTER_NAME], trace_name(trace, word));
        selection.categories[word] =
            matches_category(&filter->patterns[FILTER_CATEGORY], trace_word(trace, word));
    }
    for (size_t i = 0; i < trace->thread_count; i++) {
        struct trace_thread *thread = &trace->threads[i];
        if (!wants_thread(trace, filter, thread))
            thread->span_count = thread->instant_count = 0;
        filter_spans(thread, &selection);
        filter_instants(thread, &selection);
    }
    for (size_t i = 0; i < trace->counter_count; i++) {
        struct trace_counter *counter = &trace->counters[i];
        /* A counter belongs to a process, and to none of its threads. */
        if (filter->patterns[FILTER_THREAD].count ||
            !wants_process(trace, filter, counter->process))
            counter->sample_count = 0;
        filter_samples(counter, &selection);
    }
    free(selection.names);
    free(selection.categories);
}

bool trace_filter_is_set(const struct trace_filter *filter)
{
    for (size_t i = 0; i < FILTER_FIELDS; i++) {
        if (filter->patterns[i].count)
            return true;
    }
    return filter->from > 0 || filter->to < INT64_MAX;
}

void trace_filter_free(struct trace_filter *filter)
{
    for (size_t i = 0; i < FILTER_FIELDS; i++)
        strings_free(&filter->patterns[i]);
}
