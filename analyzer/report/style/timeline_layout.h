/* Where each span of a timeline goes, and in which colour: the same in plots and on the page. */
#ifndef REPORT_STYLE_TIMELINE_LAYOUT_H
#define REPORT_STYLE_TIMELINE_LAYOUT_H

#include "report/chart.h"

struct placed_span {
    const struct span *span;
    size_t lane;   /* within its track: a span lies below those that it starts inside */
    size_t colour; /* its kind's number; without a kind, one that follows from its label */
};

struct timeline_layout {
    struct placed_span *spans; /* by track, then lane, then start */
    size_t span_count;
    size_t *lane_counts; /* for each track; at least 1 */
    struct index kinds;
    double start, end;
    size_t too_deep; /* spans left out because they needed more lanes */
};

struct timeline_layout timeline_lay_out(const struct chart *chart, size_t most_lanes);
void timeline_layout_free(struct timeline_layout *layout);

#endif
