/* A chart of a report: what to show, not how to draw it. It copies every string that it is given.
 * A `key` links a part to the table rows with that key; it may be NULL. */
#ifndef REPORT_CHART_H
#define REPORT_CHART_H

#include "report/string_pool.h"

enum chart_kind {
    CHART_LINES,    /* series of points, joined as each series says */
    CHART_BARS,     /* one horizontal bar per category; series side by side or stacked */
    CHART_HEAT_MAP, /* one series; the point (x, y) colours cell x, counted along the rows, by y */
    CHART_GRAPH,    /* nodes, and edges coloured by their weight */
    CHART_TIMELINE, /* spans on named tracks; spans that overlap on a track are nested or stacked */
};

enum series_style {
    SERIES_LINE,
    SERIES_STEPS, /* each y holds until the next x */
    SERIES_POINTS,
    SERIES_LIMIT, /* a dashed line for reference, such as a capacity; one point spans the chart */
};

struct point {
    double x, y;     /* in a bar chart, x is the category's number */
    const char *key; /* of a dot that stands for one row */
};

struct series {
    const char *label, *key;
    enum series_style style;
    struct point *points;
    size_t point_count;
    /* If not 0, x counts whole things, and each y is the largest of this many from its x on. */
    double slice_width;
};

/* A bar's label, or a timeline's track. */
struct category {
    const char *label, *key;
};

struct node {
    const char *label, *key;
    const char *detail; /* a second line; optional */
    const char *group;  /* nodes of one group share a labelled box; optional */
    const char *mark;   /* why it stands out, such as "bottleneck"; optional */
    bool outside;       /* a source or a sink, drawn small */
};

struct edge {
    size_t from, to;
    const char *label, *key;
    double weight; /* NaN when unknown */
    bool marked;   /* the one to act on */
    bool involved; /* part of the same trouble */
};

struct span {
    size_t track;
    double start, length;
    const char *label;
    const char *kind;   /* spans of one kind share a colour; optional */
    const char *detail; /* shown when it is selected; optional */
};

struct chart_spec {
    enum chart_kind kind;
    const char *name; /* the stem of its files in plots/ */
    const char *title;
    const char *x_label, *y_label; /* with their units; for bars, y is the value */
    const char *scale_label;       /* what a heat map's colour or an edge's weight measures */
    bool log_x, log_y, stacked;
    size_t columns; /* of a heat map */
    /* Add series and categories most important first. A drawing shows this many of them and says
     * so; the page offers the rest through their keys. 0 is as many as stay readable. */
    size_t featured;

    /* The rest are optional. */
    bool panels;              /* lines that would hide each other get a panel and a y axis each */
    const char *x_key;        /* with "tile", the point or cell at x = 7 has the key "tile 7" */
    const char *length_label; /* what a span's length is, if the axis is not time */
    const char *note;         /* shown under it */
};

struct chart {
    struct string_pool *pool;
    struct chart_spec spec;
    struct series *series;
    size_t series_count;
    struct category *categories;
    size_t category_count;
    struct node *nodes;
    size_t node_count;
    struct edge *edges;
    size_t edge_count;
    struct span *spans;
    size_t span_count;
};

/* Each returns the new part's index. Downsample long series first: a few hundred points draw
 * well. */
size_t chart_add_series(struct chart *chart, const char *label, const char *key,
                        enum series_style style);
size_t chart_add_category(struct chart *chart, const char *label, const char *key);
size_t chart_add_node(struct chart *chart, struct node node);

/* A point that is not finite is left out. */
void chart_add_point(struct chart *chart, size_t series, double x, double y);
void chart_add_keyed_point(struct chart *chart, size_t series, struct point point);
void chart_add_edge(struct chart *chart, struct edge edge);
/* A span that is not finite is left out. Its track is a category's index; a negative length counts
 * as 0. */
void chart_add_span(struct chart *chart, struct span span);

void chart_set_note(struct chart *chart, const char *note);
/* Whether a linear axis would squeeze many of the values against 0. These are the x or the y of
 * `count` series from `first` on. Only bars may have a 0, which is as short on either axis. */
bool chart_needs_log(const struct chart *chart, size_t first, size_t count, bool of_x);

/* Whether that series, alone in its panel, gets a logarithmic y axis: only if a few spikes would
 * flatten the rest, since that axis hides growth. */
bool chart_panel_is_log(const struct chart *chart, const struct series *series);
/* Whether it has only separate dots, whose y axis need not start at 0. */
bool chart_is_scatter(const struct chart *chart);

/* How many series (of lines, limits aside) or categories (of bars and timelines) are featured. */
size_t chart_featured_count(const struct chart *chart);
/* As specified, or else enough to make it twice as wide as high. */
size_t chart_heat_map_columns(const struct chart *chart);

/* Whether it has nothing to draw. Writers leave such a chart out. */
bool chart_is_empty(const struct chart *chart);
void chart_free(struct chart *chart);

#endif
