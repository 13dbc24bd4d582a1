#include "report/style/graph_excerpt.h"

#include "base/number.h"
#include "base/text.h"

#include <stdlib.h>

enum { MOST_EDGES = 100, MOST_CENTRES = 5 };

struct excerpt {
    struct chart *chart;
    size_t *queue, queued; /* the kept nodes, nearest to a centre first */
    bool *has_node, *has_edge;
    size_t edge_count, centre_count;
};

static void keep_node(struct excerpt *excerpt, size_t node)
{
    if (!excerpt->has_node[node])
        excerpt->queue[excerpt->queued++] = node;
    excerpt->has_node[node] = true;
}

static void keep_edge(struct excerpt *excerpt, size_t edge)
{
    if (excerpt->has_edge[edge] || excerpt->edge_count == MOST_EDGES)
        return;
    excerpt->has_edge[edge] = true;
    excerpt->edge_count++;
    keep_node(excerpt, excerpt->chart->edges[edge].from);
    keep_node(excerpt, excerpt->chart->edges[edge].to);
}

/* Keys are pooled, so pointers are compared. */
static void keep_key(struct excerpt *excerpt, const char *key)
{
    const struct chart *chart = excerpt->chart;
    size_t before = excerpt->queued;
    for (size_t i = 0; key && i < chart->node_count; i++)
        if (chart->nodes[i].key == key)
            keep_node(excerpt, i);
    for (size_t i = 0; key && i < chart->edge_count; i++)
        if (chart->edges[i].key == key)
            keep_edge(excerpt, i);
    excerpt->centre_count += excerpt->queued > before;
}

static void keep_marked(struct excerpt *excerpt)
{
    const struct chart *chart = excerpt->chart;
    for (size_t i = 0; i < chart->node_count && excerpt->queued < MOST_CENTRES; i++)
        if (chart->nodes[i].mark)
            keep_node(excerpt, i);
    for (size_t i = 0; i < chart->edge_count; i++)
        if (chart->edges[i].marked)
            keep_edge(excerpt, i);
    for (size_t i = 0; i < chart->edge_count; i++)
        if (chart->edges[i].involved)
            keep_edge(excerpt, i);
}

static size_t heaviest_edge(const struct chart *chart)
{
    size_t best = 0;
    for (size_t i = 1; i < chart->edge_count; i++)
        if (chart->edges[i].weight > chart->edges[best].weight || isnan(chart->edges[best].weight))
            best = i;
    return best;
}

static void grow(struct excerpt *excerpt)
{
    const struct chart *chart = excerpt->chart;
    for (size_t next = 0; next < excerpt->queued && excerpt->edge_count < MOST_EDGES; next++)
        for (size_t i = 0; i < chart->edge_count; i++)
            if (chart->edges[i].from == excerpt->queue[next] ||
                chart->edges[i].to == excerpt->queue[next])
                keep_edge(excerpt, i);
}

static void note_lost_edges(struct chart *chart, struct node *node, size_t lost)
{
    char *detail = mem_format("%s%s%s more edge%s", node->detail ? node->detail : "",
                              node->detail ? "; " : "", number_grouped(lost).text, plural(lost));
    node->detail = string_pool_text(chart->pool, detail);
    free(detail);
}

static void drop_the_rest(const struct excerpt *excerpt)
{
    struct chart *chart = excerpt->chart;
    size_t *renumbered = mem_alloc(chart->node_count, sizeof *renumbered), nodes = 0, edges = 0;
    size_t *lost = mem_alloc(chart->node_count, sizeof *lost);
    for (size_t i = 0; i < chart->edge_count; i++) {
        lost[chart->edges[i].from] += !excerpt->has_edge[i];
        lost[chart->edges[i].to] += !excerpt->has_edge[i];
    }
    for (size_t i = 0; i < chart->node_count; i++) {
        if (!excerpt->has_node[i])
            continue;
        if (lost[i])
            note_lost_edges(chart, &chart->nodes[i], lost[i]);
        renumbered[i] = nodes;
        chart->nodes[nodes++] = chart->nodes[i];
    }
    for (size_t i = 0; i < chart->edge_count; i++) {
        struct edge edge = chart->edges[i];
        edge.from = renumbered[edge.from];
        edge.to = renumbered[edge.to];
        if (excerpt->has_edge[i])
            chart->edges[edges++] = edge;
    }
    chart->node_count = nodes;
    chart->edge_count = edges;
    free(renumbered);
    free(lost);
}

void graph_cut_to_excerpt(struct chart *chart, const struct report *report)
{
    struct excerpt excerpt = {chart, .queue = mem_alloc(chart->node_count, sizeof(size_t)),
                              .has_node = mem_alloc(chart->node_count, sizeof(bool)),
                              .has_edge = mem_alloc(chart->edge_count, sizeof(bool))};
    keep_marked(&excerpt);
    for (size_t i = 0; i < MIN(report->finding_count, (size_t)MOST_EDGES); i++)
        if (excerpt.centre_count < MOST_CENTRES)
            keep_key(&excerpt, report->findings[i].key);
    bool has_findings = excerpt.queued > 0;
    if (!has_findings)
        keep_edge(&excerpt, heaviest_edge(chart));
    grow(&excerpt);
    char *note =
        mem_format("%s%sToo large to draw whole: these are %s of %s edges, around the %s.",
                   chart->spec.note ? chart->spec.note : "", chart->spec.note ? " " : "",
                   number_grouped(excerpt.edge_count).text, number_grouped(chart->edge_count).text,
                   has_findings ? "first findings" : "largest value");
    chart_set_note(chart, note);
    drop_the_rest(&excerpt);
    free(note);
    free(excerpt.queue);
    free(excerpt.has_node);
    free(excerpt.has_edge);
}
