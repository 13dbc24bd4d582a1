#include "trace/analysis/launches.h"

#include "trace/model/producers.h"

#include <stdlib.h>

size_t trace_spans_until(const struct trace_thread *thread, int64_t time)
{
    size_t low = 0, high = thread->span_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (thread->spans[middle].start <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool trace_span_is_work(const struct trace *trace, const struct trace_span *span)
{
    const char *name = trace_word(trace, span->name), *category = trace_word(trace, span->category);
    return !producer_is_wrapper(name, category) && !producer_is_device_wait(name, category);
}

static bool is_annotation(const struct trace *trace, const struct trace_thread *thread,
                          const struct trace_span *span)
{
    return thread->side == SIDE_DEVICE &&
           producer_is_wrapper(trace_word(trace, span->name), trace_word(trace, span->category));
}

/* The index of the span that this end of a flow belongs to, or NO_PARENT. */
static uint32_t span_of(const struct trace *trace, const struct trace_link *flow)
{
    const struct trace_thread *thread = &trace->threads[flow->thread];
    const struct trace_span *spans = thread->spans;
    size_t next = trace_spans_until(thread, flow->time);
    uint32_t at = next ? (uint32_t)next - 1 : NO_PARENT;
    if (flow->kind == EVENT_FLOW_END_NEXT && (!next || spans[at].start < flow->time)) {
        while (next < thread->span_count && is_annotation(trace, thread, &spans[next]))
            next++;
        return next < thread->span_count ? (uint32_t)next : NO_PARENT;
    }
    while (at != NO_PARENT &&
           (spans[at].end < flow->time || is_annotation(trace, thread, &spans[at])))
        at = spans[at].parent;
    return at;
}

static int compare_flows(const void *a, const void *b)
{
    const struct trace_link *left = a, *right = b;
    if (left->id != right->id)
        return COMPARE(left->id, right->id);
    return left->time != right->time ? COMPARE(left->time, right->time)
                                     : COMPARE(left->kind, right->kind);
}

static void join(const struct trace *trace, struct trace_task *task, const struct trace_link *start)
{
    const struct trace_thread *thread = &trace->threads[start->thread];
    uint32_t call = span_of(trace, start);
    struct trace_origin origin = {thread, call == NO_PARENT ? NULL : &thread->spans[call],
                                  start->time};
    const struct trace_origin *known = &task->origin;
    if (!known->thread || origin.time > task->last_flow) {
        task->last_flow = origin.time;
        task->handed_over =
            origin.call && origin.call->start == origin.time ? origin.call->end : origin.time;
    }
    if (!known->thread || (!known->call == !origin.call ? origin.time < known->time : !known->call))
        task->origin = origin;
}

/* The flows have one id. An end belongs to the latest start before it; a graph's launch has many
 * ends, and where clocks disagree an end may come first. */
static void follow(struct trace *trace, const struct trace_link *flows, size_t count,
                   struct trace_task *tasks, const size_t *first_task)
{
    const struct trace_link *start = flows, *counted = NULL;
    while (start < flows + count && start->kind != EVENT_FLOW_START)
        start++;
    for (const struct trace_link *flow = flows; flow < flows + count && start < flows + count;
         flow++) {
        if (flow->kind == EVENT_FLOW_START)
            start = flow;
        if (flow->kind == EVENT_FLOW_START || trace->threads[flow->thread].side != SIDE_DEVICE ||
            trace->threads[start->thread].side != SIDE_HOST || start->time < trace->first ||
            start->time > trace->last)
            continue;
        uint32_t span = span_of(trace, flow);
        if (span == NO_PARENT)
            continue;
        join(trace, &tasks[first_task[flow->thread] + span], start);
        trace->unused_count -= counted == start ? 1 : 2;
        counted = start;
    }
}

struct trace_task *trace_find_tasks(struct trace *trace, size_t *count)
{
    struct trace_task *tasks = NULL;
    size_t *first_task = mem_alloc(trace->thread_count, sizeof *first_task);
    *count = 0;
    for (size_t t = 0; t < trace->thread_count; t++) {
        const struct trace_thread *thread = &trace->threads[t];
        first_task[t] = *count;
        for (size_t i = 0; thread->side == SIDE_DEVICE && i < thread->span_count; i++)
            *ARRAY_PUSH(tasks, *count) =
                (struct trace_task){.thread = thread, .span = &thread->spans[i]};
    }
    struct trace_link *flows = trace->flows;
    size_t flow_count = tasks ? trace->flow_count : 0;
    array_sort(flows, flow_count, sizeof *flows, compare_flows);
    for (size_t first = 0, end = 0; first < flow_count; first = end) {
        while (end < flow_count && flows[end].id == flows[first].id)
            end++;
        follow(trace, flows + first, end - first, tasks, first_task);
    }
    free(first_task);
    return tasks;
}
