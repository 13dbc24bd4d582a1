#include "ops/section/sections.h"

#include <stdlib.h>

enum { FEATURED_OPERATORS = 15, CHARTED_SHAPES = 10 };

static void add_time_chart(struct report *report, const struct pivot *pivot)
{
    struct chart *chart = report_add_chart(report, (struct chart_spec){
                                                       .kind = CHART_BARS,
                                                       .name = "time_by_operator",
                                                       .title = "Compute time by operator",
                                                       .y_label = "Time (µs)",
                                                       .featured = FEATURED_OPERATORS,
                                                   });
    size_t series = chart_add_series(chart, "total", NULL, SERIES_LINE);
    for (size_t i = 0; i < pivot->compute_count; i++) {
        const struct op_type *type = pivot->types[i].type;
        size_t bar = chart_add_category(chart, type->name, type->name);
        chart_add_point(chart, series, (double)bar, type->usage.time);
    }
}

/* The two kinds of core have pipes for the same jobs, which therefore share a colour. */
static const struct {
    const char *label;
    enum pipe_id pipes[SIDE_COUNT]; /* PIPE_COUNT for none */
} jobs[] = {
    {"arithmetic (mac, vec)", {PIPE_MAC, PIPE_VEC}},
    {"scalar", {PIPE_CUBE_SCALAR, PIPE_VECTOR_SCALAR}},
    {"loads (mte2)", {PIPE_CUBE_MTE2, PIPE_VECTOR_MTE2}},
    {"results (fixpipe, mte3)", {PIPE_FIXPIPE, PIPE_VECTOR_MTE3}},
    {"L1 to L0 (mte1)", {PIPE_MTE1, PIPE_COUNT}},
};

static double job_ratio(const struct shape_figures *figures, size_t job, enum side side)
{
    enum pipe_id pipe = jobs[job].pipes[side];
    if (pipe == PIPE_FIXPIPE)
        return fmax(figures->ratios[pipe], figures->ratios[PIPE_CUBE_MTE3]);
    return pipe == PIPE_COUNT ? (double)NAN : figures->ratios[pipe];
}

static bool uses_side(const struct shape_figures *figures, enum side side)
{
    for (size_t job = 0; job < COUNT_OF(jobs); job++)
        if (job_ratio(figures, job, side) > 0)
            return true;
    return false;
}

/* A call that uses both kinds of core gets bars for each. */
static void add_bars(struct chart *chart, const struct shape_figures *figures, const char *name)
{
    bool mixed = uses_side(figures, CUBE_SIDE) && uses_side(figures, VECTOR_SIDE);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (!uses_side(figures, side))
            continue;
        char *label = mem_format("%s%s",
                                 !mixed              ? ""
                                 : side == CUBE_SIDE ? "cube: "
                                                     : "vector: ",
                                 name);
        size_t bar = chart_add_category(chart, label, name);
        for (size_t job = 0; job < COUNT_OF(jobs); job++)
            chart_add_point(chart, job, (double)bar, job_ratio(figures, job, side));
        free(label);
    }
}

static void add_ratio_chart(struct report *report, const struct pivot *pivot)
{
    struct chart *chart =
        report_add_chart(report, (struct chart_spec){
                                     .kind = CHART_BARS,
                                     .name = "ratios_by_shape",
                                     .title = "Pipe ratios of the shapes with most time",
                                     .y_label = "Share of the call's cycles",
                                 });
    for (size_t job = 0; job < COUNT_OF(jobs); job++)
        chart_add_series(chart, jobs[job].label, NULL, SERIES_LINE);
    size_t count;
    const struct shape_group **groups = pivot_heaviest_shapes(pivot, &count);
    for (size_t i = 0; i < count && chart->category_count < CHARTED_SHAPES; i++) {
        struct shape_figures figures;
        char *name = shape_group_name(groups[i]);
        shape_figures_find(pivot->profile, groups[i], &figures);
        add_bars(chart, &figures, name);
        shape_figures_free(&figures);
        free(name);
    }
    free(groups);
}

void section_charts(struct report *report, const struct pivot *pivot)
{
    add_time_chart(report, pivot);
    add_ratio_chart(report, pivot);
}
