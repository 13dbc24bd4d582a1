/* A track for each thread. A large trace keeps its longest spans, and shows runs of the others as
 * blocks, so that a busy thread never looks idle. */
#include "trace/model/time.h"
#include "trace/section/sections.h"

#include <stdlib.h>

enum { MOST_TRACKS = 500, MOST_INSTANTS = 5000, BLOCKS_ACROSS_TRACKS = 5000 };

struct timeline {
    const struct trace *trace;
    struct chart *chart;
    double unit;
    size_t track;
    const char *no_category; /* NULL if no span has one: names then pick the colours */
    int64_t too_short;       /* spans this long or shorter go into blocks */
    double widest_gap;       /* inside a block */
    size_t instant_step, instants_seen;
    uint64_t hidden;
    struct trace_window shown;
};

/* Short spans with one parent. */
struct block {
    const struct trace_span *first;
    int64_t end;
    uint64_t count;
};

static void draw(struct timeline *timeline, int64_t start, int64_t end, struct span span)
{
    timeline->shown.start = MIN(timeline->shown.start, start);
    timeline->shown.end = MAX(timeline->shown.end, end);
    span.track = timeline->track;
    span.start = (double)(start - timeline->trace->first) / timeline->unit;
    span.length = (double)(end - start) / timeline->unit;
    chart_add_span(timeline->chart, span);
}

static void draw_span(struct timeline *timeline, const struct trace_span *span)
{
    const struct trace *trace = timeline->trace;
    const char *arguments = details_find(&trace->details, span->order);
    char *detail = mem_format("Self time: %s%s%s", trace_time_text((double)span->self).text,
                              arguments ? "\n" : "", arguments ? arguments : "");
    draw(timeline, span->start, span->end,
         (struct span){.label = trace_name(trace, span->name),
                       .kind = span->category ? trace_word(trace, span->category)
                                              : timeline->no_category,
                       .detail = detail});
    free(detail);
}

static void draw_block(struct timeline *timeline, struct block *block)
{
    if (block->count == 1) {
        draw_span(timeline, block->first);
        timeline->hidden--;
    } else if (block->count > 1) {
        char *label =
            mem_format("%s short span%s", number_grouped(block->count).text, plural(block->count));
        draw(timeline, block->first->start, block->end,
             (struct span){.label = label,
                           .kind = "short spans",
                           .detail = "Narrow the time with --from and --to to see them."});
        free(label);
    }
    *block = (struct block){0};
}

static bool is_short(const struct timeline *timeline, const struct trace_span *span)
{
    return span->end - span->start <= timeline->too_short;
}

static void draw_spans(struct timeline *timeline, const struct trace_thread *thread)
{
    struct block block = {0};
    for (size_t i = 0; i < thread->span_count; i++) {
        const struct trace_span *span = &thread->spans[i];
        if (!is_short(timeline, span)) {
            draw_block(timeline, &block);
            draw_span(timeline, span);
            continue;
        }
        timeline->hidden++;
        if (span->parent != NO_PARENT && is_short(timeline, &thread->spans[span->parent]))
            continue;
        if (block.first && (block.first->parent != span->parent ||
                            (double)(span->start - block.end) > timeline->widest_gap))
            draw_block(timeline, &block);
        block.end = block.first ? MAX(block.end, span->end) : span->end;
        block.first = block.first ? block.first : span;
        block.count++;
    }
    draw_block(timeline, &block);
}

static void draw_instants(struct timeline *timeline, const struct trace_thread *thread)
{
    for (size_t i = 0; i < thread->instant_count; i++) {
        const struct trace_mark *mark = &thread->instants[i];
        if (timeline->instants_seen++ % timeline->instant_step == 0)
            draw(timeline, mark->time, mark->time,
                 (struct span){.label = trace_name(timeline->trace, mark->name),
                               .kind = "instant",
                               .detail = details_find(&timeline->trace->details, mark->order)});
    }
}

static void survey(struct timeline *timeline, const struct trace_view *view, size_t tracks)
{
    int64_t *lengths = NULL;
    size_t count = 0, instants = 0;
    timeline->too_short = -1;
    for (size_t t = 0; t < tracks; t++) {
        const struct trace_thread *thread = &view->trace->threads[view->threads[t]];
        instants += thread->instant_count;
        for (size_t i = 0; i < thread->span_count; i++) {
            if (thread->spans[i].category)
                timeline->no_category = "no category";
            *ARRAY_PUSH(lengths, count) = thread->spans[i].end - thread->spans[i].start;
        }
    }
    if (count > TRACE_TIMELINE_SPANS)
        timeline->too_short = trace_nth_longest(lengths, count, TRACE_TIMELINE_SPANS + 1);
    timeline->instant_step = MAX((instants + MOST_INSTANTS - 1) / MOST_INSTANTS, 1);
    timeline->widest_gap =
        (double)(view->window.end - view->window.start) * (double)tracks / BLOCKS_ACROSS_TRACKS;
    free(lengths);
}

static void note_thinning(struct report *report, const struct timeline *timeline, size_t threads)
{
    if (timeline->hidden)
        report_add_note(
            report,
            "The timeline is thinned: %s span%s of %s or less went into blocks. The tables count "
            "every span. To see each one, narrow the time with --from and --to.",
            number_grouped(timeline->hidden).text, plural(timeline->hidden),
            trace_time_text((double)timeline->too_short).text);
    if (timeline->instant_step > 1)
        report_add_note(report, "The timeline shows one instant event in %zu.",
                        timeline->instant_step);
    if (threads > MOST_TRACKS)
        report_add_note(report,
                        "The timeline shows the first %d of %s threads; choose others with "
                        "--thread or --process.",
                        MOST_TRACKS, number_grouped(threads).text);
}

static bool has_sample_outside(const struct trace *trace, struct trace_window shown)
{
    for (size_t i = 0; i < trace->counter_count; i++) {
        const struct trace_counter *counter = &trace->counters[i];
        if (counter->sample_count && (counter->samples[0].time < shown.start ||
                                      counter->samples[counter->sample_count - 1].time > shown.end))
            return true;
    }
    return false;
}

/* The axis runs from the first thing drawn to the last. */
static void note_shorter_axis(const struct timeline *timeline, const struct trace_view *view)
{
    struct trace_window shown = timeline->shown;
    if (shown.end < shown.start || !trace_falls_short(view, (double)(shown.end - shown.start)))
        return;
    char *note =
        mem_format("This shows %s of the trace's %s. The rest has only %s.",
                   trace_time_text((double)(shown.end - shown.start)).text,
                   trace_time_text((double)(view->window.end - view->window.start)).text,
                   trace_filter_is_set(view->filter) ? "what the filters hide, or counters' samples"
                   : has_sample_outside(view->trace, shown) ? "counters' samples"
                                                            : "events that are not drawn");
    chart_set_note(timeline->chart, note);
    free(note);
}

void trace_report_timeline(struct report *report, const struct trace_view *view)
{
    struct time_unit unit = trace_time_unit((double)(view->window.end - view->window.start));
    struct timeline timeline = {
        .trace = view->trace, .unit = unit.nanoseconds, .shown = {INT64_MAX, INT64_MIN}};
    size_t tracks = MIN(view->thread_count, MOST_TRACKS);
    survey(&timeline, view, tracks);
    char *axis = mem_format("Time (%s)", unit.name);
    timeline.chart = report_add_chart(
        report,
        (struct chart_spec){.kind = CHART_TIMELINE,
                            .name = "timeline",
                            .title = timeline.too_short < 0 ? "Timeline" : "Timeline, thinned",
                            .x_label = axis});
    free(axis);
    for (size_t t = 0; t < tracks; t++) {
        const struct trace_thread *thread = &view->trace->threads[view->threads[t]];
        char *label = trace_thread_label(view->trace, thread);
        timeline.track = chart_add_category(timeline.chart, label, label);
        draw_spans(&timeline, thread);
        draw_instants(&timeline, thread);
        free(label);
    }
    note_thinning(report, &timeline, view->thread_count);
    note_shorter_axis(&timeline, view);
}
