#include "fifo/present/charts.h"

#include "base/number.h"
#include "fifo/present/tables.h"

#include <inttypes.h>
#include <stdlib.h>

/* Keeps the page of a design with thousands of FIFOs small. */
enum { POINTS_PER_CHART = 160000 };

static struct node node_of(const struct unit *unit, bool limits, struct text *detail)
{
    struct value latency = unit_latency(unit);
    text_clear(detail);
    if (latency.kind == VALUE_INT && unit->role == ROLE_UNIT)
        text_format(detail, "latency %" PRId64 " cycle%s", latency.integer,
                    plural((uint64_t)latency.integer));
    return (struct node){.label = unit->name,
                         .detail = detail->length ? detail->data : NULL,
                         .group = unit->loop,
                         .mark = limits ? "bottleneck" : NULL,
                         .outside = unit->role != ROLE_UNIT};
}

static void add_graph(const struct fifo_set *set, size_t number, const struct unit *limit,
                      struct report *report)
{
    const struct design *design = &set->designs[number];
    const struct graph *graph = &design->graph;
    bool several = set->design_count > 1;
    char *name = number ? mem_format("graph_%zu", number + 1) : mem_strdup("graph");
    char *title =
        mem_format("Units and FIFOs%s%s", several ? ": " : "", several ? design->label : "");
    struct chart *chart =
        report_add_chart(report, (struct chart_spec){.kind = CHART_GRAPH,
                                                     .name = name,
                                                     .title = title,
                                                     .scale_label = "Peak occupancy (words)"});
    struct text text = {0};
    for (const struct unit *unit = graph->units; unit < graph->units + graph->unit_count; unit++)
        chart_add_node(chart, node_of(unit, unit == limit, &text));
    for (const struct link *link = graph->links; link < graph->links + graph->link_count; link++) {
        const struct fifo *fifo = fifo_set_fifo_of(set, link);
        bool is_stuck = fifo && report->design_failed && fifo_ends_full(fifo);
        text_clear(&text);
        text_format(&text, "%s%s", link->name ? link->name : "", is_stuck ? " (full)" : "");
        chart_add_edge(chart, (struct edge){link->from, link->to, text.length ? text.data : NULL,
                                            fifo ? fifo->key : NULL,
                                            fifo ? (double)fifo->stats.max_occupancy : (double)NAN,
                                            is_stuck});
    }
    text_free(&text);
    free(name);
    free(title);
}

void charts_add_graphs(const struct fifo_set *set, const struct unit *const *limits,
                       struct report *report)
{
    for (size_t i = 0; i < set->design_count; i++)
        if (design_has_units(&set->designs[i]))
            add_graph(set, i, limits[i], report);
}

static int compare_peaks(const void *a, const void *b)
{
    const struct fifo *left = *(const struct fifo *const *)a,
                      *right = *(const struct fifo *const *)b;
    int by_peak = COMPARE(right->stats.max_occupancy, left->stats.max_occupancy);
    return by_peak ? by_peak : COMPARE(left, right);
}

static int compare_latencies(const void *a, const void *b)
{
    const struct fifo *left = *(const struct fifo *const *)a,
                      *right = *(const struct fifo *const *)b;
    int by_latency = COMPARE(right->stats.latency_max, left->stats.latency_max);
    return by_latency ? by_latency : compare_peaks(a, b);
}

struct plotting {
    const struct fifo_set *set;
    const struct fifo **fifos; /* those with figures, most important first */
    size_t count;
    size_t stride; /* slices to a point */
};

static struct slice merged_slices(const struct occupancy_series *occupancy, size_t first,
                                  size_t count)
{
    struct slice merged = {0};
    for (size_t i = first; i < MIN(first + count, occupancy->count); i++) {
        merged.peak = MAX(merged.peak, occupancy->slices[i].peak);
        merged.longest_latency = MAX(merged.longest_latency, occupancy->slices[i].longest_latency);
    }
    return merged;
}

static double cycle_of(const struct plotting *plotting, const struct occupancy_series *occupancy,
                       size_t slice)
{
    return (double)plotting->set->window.from + ldexp((double)slice, (int)occupancy->shift);
}

static void add_occupancy(const struct plotting *plotting, struct report *report)
{
    struct chart *chart =
        report_add_chart(report, (struct chart_spec){.kind = CHART_LINES,
                                                     .name = "occupancy",
                                                     .title = "Occupancy over time",
                                                     .x_label = "Time (cycles)",
                                                     .y_label = "Peak occupancy (words)"});
    for (size_t i = 0; i < plotting->count; i++) {
        const struct fifo *fifo = plotting->fifos[i];
        const struct occupancy_series *occupancy = &fifo->occupancy;
        if (!occupancy->count)
            continue;
        size_t series = chart_add_series(chart, fifo->key, fifo->key, SERIES_STEPS);
        uint64_t shown = UINT64_MAX;
        for (size_t slice = 0; slice < occupancy->count; slice += plotting->stride) {
            uint64_t peak = merged_slices(occupancy, slice, plotting->stride).peak;
            if (peak != shown)
                chart_add_point(chart, series, cycle_of(plotting, occupancy, slice),
                                (double)(shown = peak));
        }
        chart_add_point(chart, series, cycle_of(plotting, occupancy, occupancy->count),
                        (double)fifo->stats.final_occupancy);
    }
}

static void add_latency(const struct plotting *plotting, struct report *report)
{
    struct chart *over_time = report_add_chart(
        report, (struct chart_spec){.kind = CHART_LINES,
                                    .name = "latency",
                                    .title = "Latency over time",
                                    .x_label = "Time at which the word left (cycles)",
                                    .y_label = "Longest latency in the FIFO (cycles)"});
    struct chart *distribution =
        report_add_chart(report, (struct chart_spec){.kind = CHART_LINES,
                                                     .name = "latency_distribution",
                                                     .title = "Latency distribution",
                                                     .x_label = "Latency in the FIFO (cycles)",
                                                     .y_label = "Words that waited no longer (%)"});
    for (size_t i = 0; i < plotting->count && plotting->fifos[i]->stats.timed_words; i++) {
        const struct fifo *fifo = plotting->fifos[i];
        size_t series = chart_add_series(over_time, fifo->key, fifo->key, SERIES_POINTS);
        for (size_t slice = 0; slice < fifo->occupancy.count; slice += plotting->stride) {
            uint64_t wait =
                merged_slices(&fifo->occupancy, slice, plotting->stride).longest_latency;
            if (wait)
                chart_add_point(over_time, series, cycle_of(plotting, &fifo->occupancy, slice),
                                (double)(wait - 1));
        }
        const struct latency_share *shares = fifo->stats.distribution;
        series = chart_add_series(distribution, fifo->key, fifo->key, SERIES_STEPS);
        chart_add_point(distribution, series, (double)fifo->stats.latency_min, 0);
        for (size_t count = fifo->stats.distribution_count, j = (count - 1) % plotting->stride;
             j < count; j += plotting->stride)
            chart_add_point(distribution, series, (double)shares[j].latency,
                            round(1000 * shares[j].share) / 10);
    }
}

static void add_peaks(const struct plotting *plotting, struct report *report)
{
    struct chart *chart =
        report_add_chart(report, (struct chart_spec){.kind = CHART_BARS,
                                                     .name = "peak",
                                                     .title = "Peak occupancy by FIFO",
                                                     .x_label = "FIFO",
                                                     .y_label = "Peak occupancy (words)"});
    size_t series = chart_add_series(chart, "Peak", NULL, SERIES_LINE);
    for (size_t i = 0; i < plotting->count; i++) {
        const struct fifo *fifo = plotting->fifos[i];
        chart_add_point(chart, series, (double)chart_add_category(chart, fifo->key, fifo->key),
                        (double)fifo->stats.max_occupancy);
    }
}

void charts_add_fifos(const struct fifo_set *set, struct report *report)
{
    struct plotting plotting = {
        .set = set, .stride = 1 + set->fifo_count * OCCUPANCY_SLICES / POINTS_PER_CHART};
    plotting.fifos = mem_alloc(set->fifo_count, sizeof *plotting.fifos);
    for (size_t i = 0; i < set->fifo_count; i++)
        if (set->fifos[i].stats.knowledge >= KNOWS_COUNTS)
            plotting.fifos[plotting.count++] = &set->fifos[i];
    array_sort(plotting.fifos, plotting.count, sizeof *plotting.fifos, compare_peaks);
    add_occupancy(&plotting, report);
    array_sort(plotting.fifos, plotting.count, sizeof *plotting.fifos, compare_latencies);
    add_latency(&plotting, report);
    array_sort(plotting.fifos, plotting.count, sizeof *plotting.fifos, compare_peaks);
    add_peaks(&plotting, report);
    free(plotting.fifos);
}
