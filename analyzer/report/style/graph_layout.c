#include "report/style/graph_layout.h"

#include "base/utf8.h"

#include <stdlib.h>

enum { SIDEWAYS_COLUMNS = 190, SHORTEST_FOLD = 7, LOG_SCALE_FROM = 200 };
enum { JOINED_COLUMN_WIDTH = 4, SEPARATE_COLUMN_WIDTH = 2 };
enum { MOST_EDGES = 2000, MOST_CROSSED_ROWS_JOINED = 400, MOST_CROSSED_ROWS = 12000 };

/* Of the nodes not yet placed: one with no unplaced predecessor; or else, to break a cycle, the
 * earliest successor of a placed node. */
static size_t next_node(const size_t *waiting, const size_t *ranks, const bool *placed,
                        size_t count)
{
    size_t best = INDEX_NONE;
    for (size_t i = 0; i < count; i++) {
        if (placed[i])
            continue;
        if (!waiting[i])
            return i;
        if (best == INDEX_NONE || (ranks[i] && (!ranks[best] || ranks[i] < ranks[best])))
            best = i;
    }
    return best;
}

static void rank_nodes(const struct chart *chart, size_t *ranks)
{
    size_t *waiting = mem_alloc(chart->node_count, sizeof *waiting);
    bool *placed = mem_alloc(chart->node_count, sizeof *placed);
    for (size_t i = 0; i < chart->edge_count; i++)
        waiting[chart->edges[i].to] += chart->edges[i].from != chart->edges[i].to;
    for (size_t done = 0; done < chart->node_count; done++) {
        size_t node = next_node(waiting, ranks, placed, chart->node_count);
        placed[node] = true;
        for (size_t i = 0; i < chart->edge_count; i++) {
            size_t to = chart->edges[i].to;
            if (chart->edges[i].from == node && !placed[to]) {
                waiting[to]--;
                ranks[to] = MAX(ranks[to], ranks[node] + 1);
            }
        }
    }
    free(waiting);
    free(placed);
}

/* A source belongs beside the node that it feeds. */
static void pull_sources_down(const struct chart *chart, size_t *ranks)
{
    for (size_t node = 0; node < chart->node_count; node++) {
        size_t nearest = SIZE_MAX;
        for (size_t i = 0; !ranks[node] && i < chart->edge_count; i++)
            if (chart->edges[i].from == node && chart->edges[i].to != node)
                nearest = MIN(nearest, ranks[chart->edges[i].to]);
        if (nearest != SIZE_MAX && nearest)
            ranks[node] = nearest - 1;
    }
}

static size_t width_of(const char *text)
{
    return text ? utf8_width(text) : 0;
}

static bool fits_sideways(const struct chart *chart, const size_t *ranks, size_t rank_count)
{
    size_t total = 0;
    for (size_t rank = 0; rank < rank_count && total <= SIDEWAYS_COLUMNS; rank++) {
        size_t node = 0, edge = 0;
        for (size_t i = 0; i < chart->node_count; i++) {
            size_t width = MAX(width_of(chart->nodes[i].label), width_of(chart->nodes[i].detail));
            node = ranks[i] == rank ? MAX(node, width) : node;
        }
        for (size_t i = 0; i < chart->edge_count; i++)
            if (ranks[chart->edges[i].from] == rank)
                edge = MAX(edge, width_of(chart->edges[i].label));
        total += node + edge + 8;
    }
    return total <= SIDEWAYS_COLUMNS;
}

/* The cost of starting a new column at `rank`: the edges cut, those inside a group weighing
 * most. */
static size_t cost_of_fold(const struct chart *chart, const size_t *ranks, size_t rank)
{
    size_t cost = 0;
    for (size_t i = 0; i < chart->edge_count; i++) {
        size_t from = chart->edges[i].from, to = chart->edges[i].to;
        bool boxed = chart->nodes[from].group && chart->nodes[from].group == chart->nodes[to].group;
        if ((ranks[from] < rank) != (ranks[to] < rank))
            cost += boxed ? 4 : 1;
    }
    return cost;
}

/* Folds the graph into columns, to about the aspect ratio of a screen. A column is as wide as
 * `width` rows are high. */
static void fold(const struct chart *chart, const size_t *ranks, size_t rank_count, size_t width,
                 struct graph_layout *layout)
{
    struct place *places = layout->places;
    size_t height = MAX((size_t)sqrt((double)(width * rank_count)), (size_t)SHORTEST_FOLD);
    size_t slack = height / 2;
    for (size_t i = 0; i < chart->node_count; i++)
        places[i] = (struct place){0, ranks[i]};
    layout->column_count = 1;
    for (size_t start = 0; rank_count - start > height + slack;) {
        size_t best = 0, best_cost = SIZE_MAX;
        for (size_t length = height - slack; length <= height + slack; length++) {
            size_t cost = cost_of_fold(chart, ranks, start + length) * height +
                          (length > height ? length - height : height - length);
            if (cost < best_cost) {
                best = length;
                best_cost = cost;
            }
        }
        start += best;
        layout->column_count++;
        for (size_t i = 0; i < chart->node_count; i++)
            if (ranks[i] >= start)
                places[i] = (struct place){places[i].column + 1, ranks[i] - start};
    }
}

static size_t count_crossed_rows(const struct chart *chart, const struct graph_layout *layout)
{
    size_t rows = 0;
    for (size_t i = 0; i < chart->edge_count; i++) {
        struct place from = layout->places[chart->edges[i].from],
                     to = layout->places[chart->edges[i].to];
        bool is_cut = layout->apart && from.column != to.column;
        rows += is_cut ? 2 : MAX(from.row, to.row) - MIN(from.row, to.row);
    }
    return rows;
}

struct graph_layout graph_lay_out(const struct chart *chart)
{
    struct graph_layout layout = {.places = mem_alloc(chart->node_count, sizeof *layout.places),
                                  .column_count = 1};
    size_t *ranks = mem_alloc(chart->node_count, sizeof *ranks), rank_count = 0;
    rank_nodes(chart, ranks);
    pull_sources_down(chart, ranks);
    for (size_t i = 0; i < chart->node_count; i++) {
        layout.places[i].row = ranks[i];
        rank_count = MAX(rank_count, ranks[i] + 1);
    }
    layout.sideways = fits_sideways(chart, ranks, rank_count);
    if (!layout.sideways)
        fold(chart, ranks, rank_count, JOINED_COLUMN_WIDTH, &layout);
    layout.apart =
        layout.column_count > 1 && count_crossed_rows(chart, &layout) > MOST_CROSSED_ROWS_JOINED;
    if (layout.apart)
        fold(chart, ranks, rank_count, SEPARATE_COLUMN_WIDTH, &layout);
    layout.crossed_rows = count_crossed_rows(chart, &layout);
    free(ranks);
    return layout;
}

bool graph_is_too_large(const struct chart *chart)
{
    if (chart->edge_count > MOST_EDGES)
        return true;
    struct graph_layout layout = graph_lay_out(chart);
    bool too_large = layout.crossed_rows > MOST_CROSSED_ROWS;
    graph_layout_free(&layout);
    return too_large;
}

void graph_layout_free(struct graph_layout *layout)
{
    free(layout->places);
}

struct weight_scale weight_scale_of(const struct chart *chart)
{
    struct weight_scale scale = {0};
    double sum = 0;
    for (size_t i = 0; i < chart->edge_count; i++) {
        double weight = chart->edges[i].weight;
        if (!isfinite(weight))
            continue;
        scale.known = true;
        sum += weight;
        scale.fractional |= weight != floor(weight);
        scale.low = fmin(scale.low, weight);
        scale.high = fmax(scale.high, weight);
    }
    /* Whole numbers need room for a legend whose steps differ. */
    scale.high = scale.fractional ? scale.high : fmax(scale.high, scale.low + 4);
    /* A few large weights would otherwise leave all the rest in one colour. */
    scale.log = scale.low == 0 && scale.high >= LOG_SCALE_FROM &&
                sum / (double)chart->edge_count < scale.high / 4;
    return scale;
}

double weight_scale_share(struct weight_scale scale, double weight)
{
    if (!isfinite(weight))
        return NAN;
    return scale.log ? log1p(weight) / log1p(scale.high)
                     : (weight - scale.low) / (scale.high - scale.low);
}

struct number_text weight_scale_label(struct weight_scale scale, double share)
{
    double weight =
        scale.log ? expm1(share * log1p(scale.high)) : scale.low + share * (scale.high - scale.low);
    return number_fixed(weight, scale.fractional && !scale.log ? 2 : 0);
}
