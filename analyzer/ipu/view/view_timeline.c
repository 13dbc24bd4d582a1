/* The run as a timeline. A long one keeps its longest spans, which are all that a picture shows. */
#include "ipu/view/views.h"

#include <stdlib.h>

enum { MOST_SPANS = 20000 };

struct longest {
    const struct ipu_model *model;
    struct ipu_span *spans;
    size_t count;
    uint64_t seen, least_cycles;
};

static int compare_lengths(const void *a, const void *b)
{
    const struct ipu_span *left = a, *right = b;
    int by_length = COMPARE(right->to - right->from, left->to - left->from);
    return by_length ? by_length : COMPARE(left->from, right->from);
}

/* By track, then in time. */
static int compare_places(const void *a, const void *b)
{
    const struct ipu_span *left = a, *right = b;
    if (left->ipu != right->ipu)
        return COMPARE(left->ipu, right->ipu);
    int by_track =
        COMPARE(left->is_bystander - left->is_group, right->is_bystander - right->is_group);
    if (by_track)
        return by_track;
    return left->from != right->from ? COMPARE(left->from, right->from) : compare_lengths(a, b);
}

static void drop_short_spans(struct longest *longest)
{
    if (longest->count <= MOST_SPANS)
        return;
    array_sort(longest->spans, longest->count, sizeof *longest->spans, compare_lengths);
    longest->count = MOST_SPANS;
    longest->least_cycles = longest->spans[MOST_SPANS].to - longest->spans[MOST_SPANS].from + 1;
}

static bool collect(void *context, const struct ipu_span *span)
{
    struct longest *longest = context;
    if (!ipu_is_selected(longest->model, span->ipu))
        return true;
    longest->seen++;
    if (span->to - span->from >= longest->least_cycles)
        longest->spans[longest->count++] = *span;
    if (longest->count == (size_t)2 * MOST_SPANS)
        drop_short_spans(longest);
    return true;
}

static void draw_span(struct ipu_model *model, struct chart *chart, size_t track,
                      const struct ipu_span *span)
{
    const char *source = ipu_program_source(model, span->program);
    struct text detail = {0};
    text_append(&detail, span->type);
    if (span->tile_balance >= 0)
        text_format(&detail, ", tile balance %.0f%%", 100 * span->tile_balance);
    if (source)
        text_format(&detail, ", from %s", source);
    chart_add_span(
        chart, (struct span){track, (double)span->from, (double)(span->to - span->from), span->name,
                             span->is_group ? "group" : ipu_kind_name(span->kind), detail.data});
    text_free(&detail);
}

static void draw(struct ipu_analysis *analysis, const struct longest *longest)
{
    struct ipu_model *model = analysis->model;
    const char *title =
        longest->count == longest->seen
            ? "Timeline"
            : ipu_keep_format(model, "Timeline: the longest %s of %s spans; trace.json has all",
                              number_grouped(longest->count).text,
                              number_grouped(longest->seen).text);
    struct chart *chart =
        report_add_chart(analysis->report, (struct chart_spec){CHART_TIMELINE, "timeline", title,
                                                               .x_label = "Cycles"});
    size_t *tracks = mem_alloc(longest->count, sizeof *tracks);
    const char *last_label = NULL;
    for (size_t i = 0; i < longest->count; i++) {
        const struct ipu_span *span = &longest->spans[i];
        const char *label = ipu_keep_format(model, "%s: %s", ipu_span_owner(model, span->ipu),
                                            ipu_span_track(span));
        if (label != last_label)
            chart_add_category(chart, last_label = label, NULL);
        tracks[i] = chart->category_count - 1;
    }
    /* Kind by kind, so that their colours are those of the bar chart. */
    for (enum ipu_kind kind = 0; kind < IPU_KINDS; kind++)
        for (size_t i = 0; i < longest->count; i++)
            if (longest->spans[i].kind == kind)
                draw_span(model, chart, tracks[i], &longest->spans[i]);
    free(tracks);
}

bool ipu_add_timeline(struct ipu_analysis *analysis, struct error *err)
{
    const struct ipu_execution_source *source = &analysis->model->execution;
    struct longest longest = {analysis->model,
                              .spans = mem_alloc((size_t)2 * MOST_SPANS, sizeof(struct ipu_span))};
    bool ok = source->each_span(source->reader, collect, &longest, err);
    drop_short_spans(&longest);
    array_sort(longest.spans, longest.count, sizeof *longest.spans, compare_places);
    if (ok)
        draw(analysis, &longest);
    free(longest.spans);
    return ok;
}
