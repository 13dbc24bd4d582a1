#include "fifo/present/charts.h"

#include "base/number.h"
#include "fifo/analysis/deadlock.h"
#include "fifo/present/tables.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Keeps the page of a design with thousands of FIFOs small. */
enum { POINTS_PER_CHART = 160000 };
enum { MOST_PANELS = 8, FEW_PANELS = 3 };

static void add_unit(struct chart *chart, const struct fifo_set *set, size_t design,
                     const struct unit *unit, bool limits)
{
    struct value latency = unit_latency(set, unit);
    char *detail = latency.kind == VALUE_INT && unit->role == ROLE_UNIT
                       ? mem_format("latency %" PRId64 " cycle%s", latency.integer,
                                    plural((uint64_t)latency.integer))
                       : NULL;
    char *key = unit->role == ROLE_UNIT || limits ? fifo_set_unit_key(set, design, unit) : NULL;
    chart_add_node(chart, (struct node){.label = unit->name,
                                        .key = key,
                                        .detail = detail,
                                        .group = unit->loop,
                                        .mark = limits ? "bottleneck" : NULL,
                                        .outside = unit->role != ROLE_UNIT});
    free(detail);
    free(key);
}

static bool is_deadlock_at(const struct report *report, const struct fifo *fifo)
{
    for (size_t i = 0; fifo && i < report->finding_count; i++) {
        const struct finding *finding = &report->findings[i];
        if (finding->severity < SEVERITY_ERROR)
            break;
        if (strcmp(finding->kind, "deadlock") == 0 && strcmp(finding->key, fifo->key) == 0)
            return true;
    }
    return false;
}

static bool is_deadlocked(const struct fifo_set *set, size_t design, const struct report *report)
{
    for (size_t i = 0; i < set->fifo_count; i++)
        if (set->fifos[i].design == design && is_deadlock_at(report, &set->fifos[i]))
            return true;
    return false;
}

static const char *ending_of(const struct fifo *fifo, enum deadlock_role role)
{
    if (role == DEADLOCK_TO_DEEPEN)
        return " (full): deepen it";
    if (fifo && fifo_ends_full(fifo))
        return " (full)";
    return fifo && role == DEADLOCK_WAITS ? " (empty)" : "";
}

static void add_links(struct chart *chart, const struct fifo_set *set, size_t design,
                      const struct report *report)
{
    const struct graph *graph = &set->designs[design].graph;
    enum deadlock_role *roles =
        is_deadlocked(set, design, report) ? deadlock_roles(set, design) : NULL;
    for (size_t i = 0; i < graph->link_count; i++) {
        const struct link *link = &graph->links[i];
        const struct fifo *fifo = fifo_set_fifo_of(set, link);
        enum deadlock_role role = roles ? roles[i] : DEADLOCK_OUTSIDE;
        char *label =
            link->name ? mem_format("%s%s", link->name, roles ? ending_of(fifo, role) : "") : NULL;
        chart_add_edge(
            chart,
            (struct edge){.from = link->from,
                          .to = link->to,
                          .label = label,
                          .key = fifo ? fifo->key : NULL,
                          .weight = fifo ? (double)fifo->stats.max_occupancy : (double)NAN,
                          .marked = role == DEADLOCK_TO_DEEPEN || is_deadlock_at(report, fifo),
                          .involved = role != DEADLOCK_OUTSIDE});
        if (role != DEADLOCK_OUTSIDE)
            chart_set_note(chart, "The red FIFOs form the circular wait.");
        free(label);
    }
    free(roles);
}

static void add_graph(const struct fifo_set *set, size_t number, const struct unit *limit,
                      struct report *report)
{
    const struct logged_design *design = &set->designs[number];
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
    for (const struct unit *unit = graph->units; unit < graph->units + graph->unit_count; unit++)
        add_unit(chart, set, number, unit, unit == limit);
    add_links(chart, set, number, report);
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

enum measure { OCCUPANCY, LATENCY };

/* How much a FIFO's curve would tell the reader. */
enum interest {
    FLAT,     /* words only pass through */
    REPEATED, /* it has the figures of one that is shown */
    DISTINCT,
    NAMED, /* in a warning or an error */
};

struct candidate {
    const struct fifo *fifo;
    uint64_t peak; /* of the measure */
    enum interest interest;
};

struct plotting {
    const struct fifo_set *set;
    struct index named;        /* the keys of warnings and errors */
    struct candidate *ranking; /* the most telling first */
    size_t count, featured;
    bool has_clocks; /* so that an axis must say whose cycles it has */
    size_t stride;   /* slices to a point */
};

static int compare_candidates(const void *a, const void *b)
{
    const struct candidate *left = a, *right = b;
    if (left->interest != right->interest)
        return COMPARE(right->interest, left->interest);
    return left->peak != right->peak ? COMPARE(right->peak, left->peak)
                                     : COMPARE(left->fifo, right->fifo);
}

static enum interest interest_of(const struct plotting *plotting, const struct candidate *candidate,
                                 struct index *seen)
{
    const struct fifo *fifo = candidate->fifo;
    const uint64_t figures[] = {fifo->stats.max_occupancy, fifo->stats.words_in,
                                fifo->stats.latency_p50, fifo->stats.latency_max};
    size_t known = seen->count;
    if (candidate->peak <= MAX(fifo->latency, 1))
        return FLAT;
    if (index_add_bytes(seen, figures, sizeof figures) < known)
        return REPEATED;
    return index_find(&plotting->named, fifo->key) == INDEX_NONE ? DISTINCT : NAMED;
}

/* Of the FIFOs that have a curve of the measure. */
static void rank_by_interest(struct plotting *plotting, enum measure measure)
{
    const struct fifo_set *set = plotting->set;
    struct index seen = {0};
    size_t distinct = 0, moving = 0;
    plotting->count = 0;
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++) {
        if (fifo->stats.knowledge < KNOWS_COUNTS ||
            !(measure == OCCUPANCY ? fifo->occupancy.count : fifo->stats.timed_words))
            continue;
        struct candidate *candidate = &plotting->ranking[plotting->count++];
        candidate->fifo = fifo;
        candidate->peak =
            measure == OCCUPANCY ? fifo->stats.max_occupancy : fifo->stats.latency_max;
        candidate->interest = interest_of(plotting, candidate, &seen);
        distinct += candidate->interest >= DISTINCT;
        moving += candidate->interest != FLAT;
    }
    array_sort(plotting->ranking, plotting->count, sizeof *plotting->ranking, compare_candidates);
    /* Repeated curves fill up a short chart, and flat ones an empty one. */
    size_t least = MIN(moving ? moving : plotting->count, (size_t)FEW_PANELS);
    plotting->featured = MAX(MIN(distinct, (size_t)MOST_PANELS), least);
    index_free(&seen);
}

static struct chart *add_panels(const struct plotting *plotting, enum measure measure,
                                struct chart_spec spec, struct report *report)
{
    uint64_t most = 0;
    for (size_t i = plotting->featured; i < plotting->count; i++)
        most = MAX(most, plotting->ranking[i].peak);
    char *note =
        mem_format(measure == OCCUPANCY ? "No other FIFO was seen to hold more than %s word%s."
                                        : "No other FIFO has a latency above %s cycle%s.",
                   number_grouped(most).text, plural(most));
    spec.kind = CHART_LINES;
    spec.panels = true;
    spec.featured = plotting->featured;
    spec.note = plotting->featured < plotting->count ? note : NULL;
    struct chart *chart = report_add_chart(report, spec);
    free(note);
    return chart;
}

static size_t add_sliced_series(const struct plotting *plotting, struct chart *chart,
                                const struct fifo *fifo, enum series_style style)
{
    size_t series = chart_add_series(chart, fifo->key, fifo->key, style);
    chart->series[series].slice_width =
        ldexp((double)plotting->stride, (int)fifo->occupancy.shift) *
        clock_cycle_length(fifo_clock(fifo, SIDE_IN));
    return series;
}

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

static double cycle_of(const struct plotting *plotting, const struct fifo *fifo, size_t slice)
{
    const struct clock *clock = fifo_clock(fifo, SIDE_IN);
    uint64_t first = clock->unit ? fifo->stats.first_cycles[SIDE_IN] : plotting->set->window.from;
    return fmax(
        clock_time_of(clock, (double)first + ldexp((double)slice, (int)fifo->occupancy.shift)), 0);
}

/* For each design, where the last of its curves ends. The caller frees them. */
static double *find_curve_ends(const struct plotting *plotting)
{
    double *ends = mem_alloc(plotting->set->design_count, sizeof *ends);
    for (size_t i = 0; i < plotting->count; i++) {
        const struct fifo *fifo = plotting->ranking[i].fifo;
        size_t points = (fifo->occupancy.count + plotting->stride - 1) / plotting->stride;
        ends[fifo->design] =
            fmax(ends[fifo->design], cycle_of(plotting, fifo, points * plotting->stride));
    }
    return ends;
}

static void add_occupancy(const struct plotting *plotting, struct report *report)
{
    struct chart *chart = add_panels(
        plotting, OCCUPANCY,
        (struct chart_spec){.name = "occupancy",
                            .title = "Occupancy over time",
                            .x_label = plotting->has_clocks ? "Time (cycles of the main clock)"
                                                            : "Time (cycles)",
                            .y_label = "Peak occupancy (words)"},
        report);
    double *ends = find_curve_ends(plotting);
    for (size_t i = 0; i < plotting->count; i++) {
        const struct fifo *fifo = plotting->ranking[i].fifo;
        const struct occupancy_series *occupancy = &fifo->occupancy;
        size_t series = add_sliced_series(plotting, chart, fifo, SERIES_STEPS), slice = 0;
        for (uint64_t shown = UINT64_MAX; slice < occupancy->count; slice += plotting->stride) {
            uint64_t peak = merged_slices(occupancy, slice, plotting->stride).peak;
            if (peak != shown)
                chart_add_point(chart, series, cycle_of(plotting, fifo, slice),
                                (double)(shown = peak));
        }
        /* Its slices end at its last transfer. What it then held stays, as far as its log goes. */
        double stopped = cycle_of(plotting, fifo, slice),
               left = (double)fifo->stats.final_occupancy,
               end = fmin(ends[fifo->design], (double)fifo_seen_until(fifo));
        chart_add_point(chart, series, stopped, left);
        if (end > stopped)
            chart_add_point(chart, series, end, left);
    }
    free(ends);
}

static void add_latency(const struct plotting *plotting, struct report *report)
{
    struct chart *chart =
        add_panels(plotting, LATENCY,
                   (struct chart_spec){
                       .name = "latency",
                       .title = "Latency over time",
                       .x_label = plotting->has_clocks
                                      ? "Time at which the word left (cycles of the main clock)"
                                      : "Time at which the word left (cycles)",
                       .y_label = plotting->has_clocks ? "Longest latency (cycles of its output)"
                                                       : "Longest latency (cycles)"},
                   report);
    for (size_t i = 0; i < plotting->count; i++) {
        const struct fifo *fifo = plotting->ranking[i].fifo;
        size_t series = add_sliced_series(plotting, chart, fifo, SERIES_POINTS);
        for (size_t slice = 0; slice < fifo->occupancy.count; slice += plotting->stride) {
            uint64_t longest =
                merged_slices(&fifo->occupancy, slice, plotting->stride).longest_latency;
            if (longest)
                chart_add_point(chart, series, cycle_of(plotting, fifo, slice),
                                (double)(longest - 1));
        }
    }
}

static void add_distribution(const struct plotting *plotting, struct report *report)
{
    struct chart *chart =
        add_panels(plotting, LATENCY,
                   (struct chart_spec){.name = "latency_distribution",
                                       .title = "Latency distribution",
                                       .x_label = plotting->has_clocks
                                                      ? "Latency in the FIFO (cycles of its output)"
                                                      : "Latency in the FIFO (cycles)",
                                       .y_label = "Words with at most that latency (%)"},
                   report);
    uint64_t longest = 0;
    for (size_t i = 0; i < plotting->count; i++)
        longest = MAX(longest, plotting->ranking[i].peak);
    for (size_t i = 0; i < plotting->count; i++) {
        const struct fifo *fifo = plotting->ranking[i].fifo;
        const struct latency_share *shares = fifo->stats.distribution;
        size_t series = chart_add_series(chart, fifo->key, fifo->key, SERIES_STEPS);
        chart_add_point(chart, series, (double)fifo->stats.latency_min, 0);
        for (size_t count = fifo->stats.distribution_count, j = (count - 1) % plotting->stride;
             j < count; j += plotting->stride)
            chart_add_point(chart, series, (double)shares[j].latency,
                            round(1000 * shares[j].share) / 10);
        /* The axis is that of the slowest FIFO, and the others stay at 100% to its end. */
        chart_add_point(chart, series, (double)longest, 100);
    }
    chart->spec.log_x = chart_needs_log(chart, 0, plotting->featured, true);
}

static void add_peaks(const struct fifo_set *set, struct report *report)
{
    struct chart *chart =
        report_add_chart(report, (struct chart_spec){.kind = CHART_BARS,
                                                     .name = "peak",
                                                     .title = "Peak occupancy by FIFO",
                                                     .x_label = "FIFO",
                                                     .y_label = "Peak occupancy (words)"});
    struct candidate *bars = mem_alloc(set->fifo_count, sizeof *bars);
    size_t series = chart_add_series(chart, "Peak", NULL, SERIES_LINE), count = 0;
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++)
        if (fifo->stats.knowledge >= KNOWS_COUNTS)
            bars[count++] = (struct candidate){fifo, fifo->stats.max_occupancy, DISTINCT};
    array_sort(bars, count, sizeof *bars, compare_candidates);
    for (size_t i = 0; i < count; i++) {
        const char *key = bars[i].fifo->key;
        chart_add_point(chart, series, (double)chart_add_category(chart, key, key),
                        (double)bars[i].peak);
    }
    chart->spec.log_y = chart_needs_log(chart, series, 1, false);
    free(bars);
}

void charts_add_fifos(const struct fifo_set *set, struct report *report)
{
    struct plotting plotting = {.set = set,
                                .ranking = mem_alloc(set->fifo_count, sizeof *plotting.ranking),
                                .stride =
                                    1 + set->fifo_count * OCCUPANCY_SLICES / POINTS_PER_CHART};
    for (size_t i = 0; i < report->finding_count; i++)
        if (report->findings[i].key && report->findings[i].severity > SEVERITY_INFO)
            index_add(&plotting.named, report->findings[i].key);
    for (size_t i = 0; i < set->fifo_count; i++)
        plotting.has_clocks |= fifo_clock(&set->fifos[i], SIDE_IN)->unit != 0;
    rank_by_interest(&plotting, OCCUPANCY);
    add_occupancy(&plotting, report);
    rank_by_interest(&plotting, LATENCY);
    add_latency(&plotting, report);
    add_distribution(&plotting, report);
    add_peaks(set, report);
    index_free(&plotting.named);
    free(plotting.ranking);
}
