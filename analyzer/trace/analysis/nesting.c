#include "trace/analysis/nesting.h"

#include "trace/model/time.h"

#include <stdlib.h>

/* Bounds the search for an end's begin, which would be quadratic where names never match. */
enum { FARTHEST_MATCH = 256 };

static int compare_marks(const void *a, const void *b)
{
    const struct trace_mark *left = a, *right = b;
    return left->time != right->time ? COMPARE(left->time, right->time)
                                     : COMPARE(left->order, right->order);
}

static int compare_samples(const void *a, const void *b)
{
    const struct trace_sample *left = a, *right = b;
    return left->time != right->time ? COMPARE(left->time, right->time)
                                     : COMPARE(left->order, right->order);
}

/* Parents before their children. */
static int compare_spans(const void *a, const void *b)
{
    const struct trace_span *left = a, *right = b;
    if (left->start != right->start)
        return COMPARE(left->start, right->start);
    return left->end != right->end ? COMPARE(right->end, left->end)
                                   : COMPARE(left->order, right->order);
}

/* Most traces are in order already, and qsort would copy them. */
static void sort_if_needed(void *items, size_t count, size_t size,
                           int (*compare)(const void *, const void *))
{
    const char *item = items;
    for (size_t i = 1; i < count; i++, item += size) {
        if (compare(item, item + size) > 0) {
            array_sort(items, count, size, compare);
            return;
        }
    }
}

static void note_flaw(struct trace *trace, struct trace_flaw *flaw,
                      const struct trace_thread *thread, uint32_t name, int64_t time)
{
    char *label = flaw->example ? NULL : trace_thread_label(trace, thread);
    if (label)
        trace_note_flaw(flaw, 1, "'%s' at %s on %s", trace_name(trace, name),
                        trace_time_text((double)(time - trace->first)).text, label);
    else
        flaw->count++;
    free(label);
}

static bool ends(const struct trace_mark *end, const struct trace_mark *begin)
{
    return end->name ? end->name == begin->name
                     : !end->category || end->category == begin->category;
}

/* The stack index of the innermost open begin that matches this end, or `depth`. */
static size_t find_begin(const struct trace_mark *open, size_t depth, const struct trace_mark *end)
{
    for (size_t i = depth; i-- > 0 && depth - i <= FARTHEST_MATCH;) {
        if (ends(end, &open[i]))
            return i;
    }
    return depth;
}

/* A shuffled file can put the end of a span of no length before its begin. */
static bool swap_with_late_begin(struct trace_mark *end, size_t following)
{
    for (size_t i = 1; i <= MIN(following, FARTHEST_MATCH) && end[i].time == end->time; i++) {
        if (!end[i].is_end && end->name && ends(end, &end[i])) {
            struct trace_mark begin = end[i];
            end[i] = *end;
            *end = begin;
            return true;
        }
    }
    return false;
}

static void add_span(struct trace_thread *thread, const struct trace_mark *begin, int64_t end)
{
    *ARRAY_PUSH(thread->spans, thread->span_count) = (struct trace_span){
        begin->time, end, 0, begin->name, begin->category, begin->order, NO_PARENT};
}

/* The open begins are stacked in the part of the array that has been read. */
static void pair_edges(struct trace *trace, struct trace_thread *thread)
{
    struct trace_mark *edges = thread->edges;
    size_t depth = 0;
    sort_if_needed(edges, thread->edge_count, sizeof *edges, compare_marks);
    for (size_t i = 0; i < thread->edge_count; i++) {
        size_t at = edges[i].is_end ? find_begin(edges, depth, &edges[i]) : depth;
        if (!edges[i].is_end ||
            (at == depth && swap_with_late_begin(&edges[i], thread->edge_count - i - 1))) {
            edges[depth++] = edges[i];
        } else if (depth == 0) {
            note_flaw(trace, &trace->unmatched, thread, edges[i].name, edges[i].time);
        } else {
            depth--;
            at = MIN(at, depth);
            add_span(thread, &edges[at], edges[i].time);
            for (; at < depth; at++)
                edges[at] = edges[at + 1];
        }
    }
    while (depth-- > 0) {
        note_flaw(trace, &trace->unfinished, thread, edges[depth].name, edges[depth].time);
        add_span(thread, &edges[depth], trace->processes[thread->process].last);
    }
    free(edges);
    thread->edges = NULL;
    thread->edge_count = 0;
}

static void find_parents(struct trace *trace, struct trace_thread *thread)
{
    struct trace_span *spans = thread->spans;
    for (size_t i = 1; i < thread->span_count; i++) {
        uint32_t parent = (uint32_t)(i - 1);
        bool overlaps = false;
        while (parent != NO_PARENT &&
               (spans[parent].end < spans[i].end || spans[parent].end <= spans[i].start)) {
            overlaps |= spans[parent].end > spans[i].start;
            parent = spans[parent].parent;
        }
        spans[i].parent = parent;
        if (overlaps)
            note_flaw(trace, &trace->overlapping, thread, spans[i].name, spans[i].start);
    }
}

void trace_nest(struct trace *trace)
{
    for (size_t i = 0; i < trace->thread_count; i++) {
        struct trace_thread *thread = &trace->threads[i];
        pair_edges(trace, thread);
        sort_if_needed(thread->spans, thread->span_count, sizeof *thread->spans, compare_spans);
        sort_if_needed(thread->instants, thread->instant_count, sizeof *thread->instants,
                       compare_marks);
        find_parents(trace, thread);
    }
    for (size_t i = 0; i < trace->counter_count; i++)
        sort_if_needed(trace->counters[i].samples, trace->counters[i].sample_count,
                       sizeof(struct trace_sample), compare_samples);
}

/* The open spans are the last one and its ancestors: one that a later span outlasts is hidden
 * by it for the rest of its time. */
void trace_share_time(struct trace_thread *thread)
{
    struct trace_span *spans = thread->spans;
    for (size_t i = 0; i < thread->span_count; i++) {
        int64_t now = spans[i].start;
        int64_t until = i + 1 < thread->span_count ? spans[i + 1].start : INT64_MAX;
        spans[i].self = 0;
        for (uint32_t open = (uint32_t)i; open != NO_PARENT && now < until;
             open = spans[open].parent) {
            int64_t end = MIN(spans[open].end, until);
            spans[open].self += MAX(end - now, 0);
            now = MAX(now, end);
        }
    }
}
