#include "report/style/timeline_layout.h"

#include "base/memory.h"
#include "report/style/palette.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static int compare_by_start(const void *left, const void *right)
{
    const struct span *a = ((const struct placed_span *)left)->span;
    const struct span *b = ((const struct placed_span *)right)->span;
    if (a->track != b->track)
        return COMPARE(a->track, b->track);
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    return a->length != b->length ? COMPARE(b->length, a->length) : COMPARE(a, b);
}

static int compare_by_lane(const void *left, const void *right)
{
    const struct placed_span *a = left, *b = right;
    bool lanes_decide = a->span->track == b->span->track && a->lane != b->lane;
    return lanes_decide ? COMPARE(a->lane, b->lane) : compare_by_start(left, right);
}

static size_t colour_of(struct timeline_layout *layout, const struct span *span)
{
    if (span->kind)
        return index_add(&layout->kinds, span->kind);
    return span->label ? hash_bytes(span->label, strlen(span->label), 0) % PALETTE_SIZE : 0;
}

static void assign_lanes(struct timeline_layout *layout, size_t most_lanes)
{
    double *lane_ends = mem_alloc(most_lanes, sizeof *lane_ends);
    size_t kept = 0;
    for (size_t i = 0; i < layout->span_count; i++) {
        struct placed_span placed = layout->spans[i];
        size_t *lanes = &layout->lane_counts[placed.span->track];
        /* A span that starts as another ends must not seem to overlap it through rounding. */
        double start = placed.span->start + 4 * DBL_EPSILON * fabs(placed.span->start);
        while (placed.lane < *lanes && lane_ends[placed.lane] > start)
            placed.lane++;
        if (placed.lane == most_lanes)
            continue;
        *lanes = MAX(*lanes, placed.lane + 1);
        lane_ends[placed.lane] = placed.span->start + placed.span->length;
        layout->spans[kept++] = placed;
    }
    layout->too_deep = layout->span_count - kept;
    layout->span_count = kept;
    free(lane_ends);
}

struct timeline_layout timeline_lay_out(const struct chart *chart, size_t most_lanes)
{
    struct timeline_layout layout = {
        .spans = mem_alloc(chart->span_count, sizeof *layout.spans),
        .span_count = chart->span_count,
        .lane_counts = mem_alloc(chart->category_count, sizeof *layout.lane_counts),
        .start = INFINITY,
        .end = -INFINITY,
    };
    for (size_t i = 0; i < chart->span_count; i++) {
        const struct span *span = &chart->spans[i];
        layout.spans[i] = (struct placed_span){.span = span, .colour = colour_of(&layout, span)};
        layout.start = fmin(layout.start, span->start);
        layout.end = fmax(layout.end, span->start + span->length);
    }
    if (layout.end <= layout.start)
        layout.end = layout.start + fmax(1, fabs(layout.start) * 1e-9);
    array_sort(layout.spans, layout.span_count, sizeof *layout.spans, compare_by_start);
    assign_lanes(&layout, most_lanes);
    array_sort(layout.spans, layout.span_count, sizeof *layout.spans, compare_by_lane);
    for (size_t i = 0; i < chart->category_count; i++)
        layout.lane_counts[i] = MAX(layout.lane_counts[i], 1);
    return layout;
}

void timeline_layout_free(struct timeline_layout *layout)
{
    free(layout->spans);
    free(layout->lane_counts);
    index_free(&layout->kinds);
}
