/* Live bytes by step. */
#include "ipu/view/views.h"

#include <inttypes.h>
#include <stdlib.h>

enum { PREVIEW_ROWS = 10, PREVIEW_MATCHES = 40 };

static void add_step_row(struct ipu_analysis *analysis, struct table *table, size_t step)
{
    static const struct ipu_program unknown = {.compute_set = INDEX_NONE, .exchange = INDEX_NONE};
    struct ipu_model *model = analysis->model;
    const struct ipu_usage *usage = &analysis->usage;
    size_t place = model->steps[step].program;
    const struct ipu_program *program = place == INDEX_NONE ? &unknown : &model->programs[place];
    const char *texts[] = {program->name, program->type};
    if (!ipu_matches(analysis->request->search, texts, COUNT_OF(texts)))
        return;
    uint64_t always = usage->always_live_bytes, rest = usage->by_step[step];
    TABLE_ADD_ROW(table, ipu_step_key(model, step), ipu_step_id(model, step),
                  value_text(program->type), value_text(program->name), ipu_amount(always),
                  value_emphasised(value_count(rest),
                                   step == usage->peak_step ? EMPHASIS_STRONG : EMPHASIS_NONE),
                  value_if(always != IPU_UNKNOWN, value_count(always + rest)),
                  ipu_max(ipu_program_estimate(model, program)),
                  value_text(ipu_program_source(model, place)));
}

static void add_steps(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {
        {"step", .help = "A place in the program tree, not a time", .style = STYLE_ID},
        {.name = "type"},
        {.name = "name"},
        {"always_live_bytes", .heading = "always live"},
        {"not_always_live_bytes", .heading = "not always live"},
        {"live_bytes", "live", .help = "The two together", .detail = true},
        {"estimated_cycles", .help = "The compiler's, for the slowest tile", .detail = true},
        {"source", .detail = true},
    };
    struct ipu_model *model = analysis->model;
    const char *search = analysis->request->search;
    struct table *table = REPORT_ADD_TABLE(
        analysis->report, "steps",
        ipu_keep_format(model, "Live bytes on %s by step", ipu_selection_name(model)), columns,
        analysis->request->steps.count && !search ? 0
        : search                                  ? PREVIEW_MATCHES
                                                  : PREVIEW_ROWS);
    table->rank_by = "not_always_live_bytes";
    for (size_t step = 0; step < model->step_count; step++)
        add_step_row(analysis, table, step);
    if (!table->row_count)
        report_add_note(analysis->report, "No step has '%s' in its name or type.", search);
}

/* The axis has the steps' ids, as the tables do. */
static void add_series(const struct ipu_model *model, struct chart *chart, const char *label,
                       const uint64_t *by_step)
{
    ipu_add_series(chart, label, NULL, SERIES_STEPS, by_step,
                   (struct ipu_range){0, .end = model->step_count});
    struct series *series = &chart->series[chart->series_count - 1];
    for (size_t i = 0; i < series->point_count; i++)
        series->points[i].x = (double)model->steps[(size_t)series->points[i].x].id;
}

static void draw(struct ipu_analysis *analysis, const struct ipu_usage *usage, const char *name,
                 const char *place)
{
    struct ipu_model *model = analysis->model;
    struct chart *chart = report_add_chart(
        analysis->report,
        (struct chart_spec){CHART_LINES, name, ipu_keep_format(model, "Live bytes on %s", place),
                            "Step", .y_label = "Bytes", .x_key = "step"});
    add_series(model, chart, "Not always live", usage->by_step);
    if (usage->always_live_bytes == IPU_UNKNOWN)
        return;
    uint64_t *live = mem_alloc(model->step_count, sizeof *live);
    for (size_t step = 0; step < model->step_count; step++)
        live[step] = usage->always_live_bytes + usage->by_step[step];
    add_series(model, chart, "All that is live", live);
    chart_add_point(chart, chart_add_series(chart, "Always live", NULL, SERIES_LIMIT), 0,
                    (double)usage->always_live_bytes);
    free(live);
}

static void explain_peaks(struct ipu_analysis *analysis)
{
    struct ipu_model *model = analysis->model;
    const struct ipu_usage *usage = &analysis->usage;
    struct ipu_spread own =
        ipu_spread_of(model->tile_bytes[IPU_PEAK_NOT_ALWAYS_LIVE], usage->tiles);
    if (own.tiles > 1)
        report_add_note(analysis->report,
                        "There are two not-always-live figures. %s byte%s is the most that is live "
                        "at one step, on all tiles together. %s adds up each tile's own peak. "
                        "Tiles need not peak at the same step, so the second can be larger, and it "
                        "is the one that they must have room for.",
                        number_grouped(usage->by_step[usage->peak_step]).text,
                        plural(usage->by_step[usage->peak_step]), number_grouped(own.sum).text);
}

static bool refuse_step(const struct ipu_model *model, size_t id, struct error *err)
{
    if (!model->step_count)
        return error_set(err, "--step: this report has no steps; capture it with the Poplar option "
                              "autoReport.outputGraphProfile");
    return error_set(err, "there is no step %zu; give --step from %" PRIu64 " to %" PRIu64, id,
                     model->steps[0].id, model->steps[model->step_count - 1].id);
}

/* Those of --step, or else the peak. Both ends of a range must be steps. */
static bool choose_steps(const struct ipu_analysis *analysis, size_t **steps, size_t *count,
                         struct error *err)
{
    const struct ipu_model *model = analysis->model;
    struct ipu_numbers ids = analysis->request->steps;
    if (!ids.count && analysis->usage.peak_step != INDEX_NONE)
        *ARRAY_PUSH(*steps, *count) = analysis->usage.peak_step;
    for (size_t i = 0; i < ids.count; i++) {
        struct ipu_range range = ids.ranges[i];
        bool has_first = false, has_last = false;
        for (size_t step = 0; step < model->step_count; step++) {
            has_first |= model->steps[step].id == range.first;
            has_last |= model->steps[step].id == range.end - 1;
            if (ipu_holds(range, model->steps[step].id))
                *ARRAY_PUSH(*steps, *count) = step;
        }
        if (!has_first || !has_last)
            return refuse_step(model, has_first ? range.end - 1 : range.first, err);
    }
    return true;
}

bool ipu_view_liveness(struct ipu_analysis *analysis, struct error *err)
{
    struct ipu_model *model = analysis->model;
    const struct ipu_request *request = analysis->request;
    size_t *steps = NULL, step_count = 0, tables;
    if (!choose_steps(analysis, &steps, &step_count, err)) {
        free(steps);
        return false;
    }
    if (analysis->usage.by_step) {
        add_steps(analysis);
        explain_peaks(analysis);
        if (request->draws)
            draw(analysis, &analysis->usage, "liveness", ipu_selection_name(model));
    }
    if (request->draws && analysis->fullest.by_step && !model->selected_tiles.count)
        draw(analysis, &analysis->fullest, "liveness_of_fullest_tile",
             ipu_keep_format(model, "tile %zu, the fullest", analysis->fullest_tile));
    tables = analysis->report->table_count;
    ipu_add_step_details(analysis, steps, step_count);
    free(steps);
    ipu_add_fullest_tile_peak(analysis);
    /* With a filter, the terminal shows the matching steps and not the peak's details. */
    for (; request->search && !request->steps.count && tables < analysis->report->table_count;
         tables++)
        analysis->report->tables[tables]->preview_rows = 0;
    return true;
}
