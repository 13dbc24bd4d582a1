/* What Graphviz cannot decide for a graph: how to fold a long one, and what its colours mean. */
#ifndef REPORT_STYLE_GRAPH_LAYOUT_H
#define REPORT_STYLE_GRAPH_LAYOUT_H

#include "base/number.h"
#include "report/chart.h"

struct place {
    size_t column, row;
};

struct graph_layout {
    struct place *places; /* for each node */
    bool sideways;        /* one column, short enough to read from left to right */
    size_t column_count;
    /* Graphviz's work grows with about the square of the rows that a graph's edges cross. So a
     * large graph's columns are laid out `apart`, and an edge between two is drawn as two stubs. */
    bool apart;
    size_t crossed_rows;
};

struct graph_layout graph_lay_out(const struct chart *chart);
void graph_layout_free(struct graph_layout *layout);
/* Whether Graphviz would take more than a few seconds, even with its effort bounded. */
bool graph_is_too_large(const struct chart *chart);

/* From 0, or the least weight if that is negative, to the greatest. */
struct weight_scale {
    bool known, log, fractional;
    double low, high;
};

struct weight_scale weight_scale_of(const struct chart *chart);
/* From 0 to 1; NaN for an unknown weight. */
double weight_scale_share(struct weight_scale scale, double weight);
/* The weight at a share, for a legend. */
struct number_text weight_scale_label(struct weight_scale scale, double share);

#endif
