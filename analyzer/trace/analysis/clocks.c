#include "trace/analysis/clocks.h"

#include "trace/model/time.h"

#include <stdlib.h>

#define DAY (INT64_C(86400) * 1000000000)

/* A file's extent on the clock that it states, and how far it is then moved. */
struct placement {
    int64_t first, last, base, move;
};

static bool can_add(int64_t first, int64_t last, int64_t amount)
{
    return !__builtin_add_overflow(first, amount, &first) && first >= -TRACE_LATEST &&
           !__builtin_add_overflow(last, amount, &last) && last <= TRACE_LATEST;
}

/* Times beyond the base already include it. */
static struct placement place_on_base(const struct trace_file *file)
{
    bool counts_from_base =
        file->first < file->base_time && can_add(file->first, file->last, file->base_time);
    int64_t base = counts_from_base ? file->base_time : 0;
    return (struct placement){file->first + base, file->last + base, base, 0};
}

static void find_move(struct trace *trace, struct placement *all, const struct placement *reference,
                      size_t file)
{
    struct placement *own = &all[file];
    const struct placement *near = reference;
    while (near < own && (near->first > near->last || near->first > own->last + DAY ||
                          own->first > near->last + DAY))
        near++;
    int64_t move = near < own ? near->move : reference->first - own->first;
    own->move = can_add(own->first, own->last, move) ? move : 0;
    if (own->move)
        trace_note_flaw(&trace->moved, 1, "%s", trace->files[file].name);
}

/* It wraps, since a flow may lie anywhere outside its file's extent. */
static void shift(int64_t *time, const struct placement *placement)
{
    *time = (int64_t)((uint64_t)*time + (uint64_t)placement->base + (uint64_t)placement->move);
}

static void shift_thread(struct trace_thread *thread, const struct placement *placement)
{
    for (size_t i = 0; i < thread->span_count; i++) {
        shift(&thread->spans[i].start, placement);
        shift(&thread->spans[i].end, placement);
    }
    for (size_t i = 0; i < thread->edge_count; i++)
        shift(&thread->edges[i].time, placement);
    for (size_t i = 0; i < thread->instant_count; i++)
        shift(&thread->instants[i].time, placement);
}

static void shift_links(const struct trace *trace, struct trace_link *links, size_t count,
                        const struct placement *all)
{
    for (size_t i = 0; i < count; i++)
        shift(&links[i].time, &all[trace->processes[trace->threads[links[i].thread].process].file]);
}

static void shift_all(struct trace *trace, const struct placement *all)
{
    for (size_t i = 0; i < trace->process_count; i++)
        shift(&trace->processes[i].last, &all[trace->processes[i].file]);
    for (size_t i = 0; i < trace->thread_count; i++)
        shift_thread(&trace->threads[i], &all[trace->processes[trace->threads[i].process].file]);
    for (size_t i = 0; i < trace->counter_count; i++) {
        struct trace_counter *counter = &trace->counters[i];
        for (size_t k = 0; k < counter->sample_count; k++)
            shift(&counter->samples[k].time, &all[trace->processes[counter->process].file]);
    }
    shift_links(trace, trace->async_edges, trace->async_edge_count, all);
    shift_links(trace, trace->flows, trace->flow_count, all);
}

void trace_align_clocks(struct trace *trace)
{
    struct placement *all = mem_alloc(trace->file_count, sizeof *all), *reference = NULL;
    for (size_t i = 0; i < trace->file_count; i++) {
        all[i] = place_on_base(&trace->files[i]);
        if (all[i].first > all[i].last)
            continue;
        if (reference)
            find_move(trace, all, reference, i);
        int64_t first = all[i].first + all[i].move, last = all[i].last + all[i].move;
        trace->first = reference ? MIN(trace->first, first) : first;
        trace->last = reference ? MAX(trace->last, last) : last;
        reference = reference ? reference : &all[i];
    }
    shift_all(trace, all);
    free(all);
}
