/* Where the cycles go. */
#include "ipu/view/views.h"

#include <stdlib.h>

enum { PREVIEW_ROWS = 12 };

static struct value ipu_cell(const struct ipu_model *model, size_t ipu)
{
    return value_if(!model->execution.whole_device, value_count(ipu));
}

static void add_kinds(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {
        {.name = "kind"},
        {"cycles", .help = "Summed over the IPUs. Where steps overlap, a cycle counts once, for "
                           "the kind that comes first here"},
        {"share", .style = STYLE_PERCENT},
        {.name = "steps"},
        {"step_cycles", "length of steps", .help = "The steps' own lengths, overlap and all"},
        {"tile_cycles", "tile cycles", .help = "Summed over every tile of the device"},
    };
    const struct ipu_model *model = analysis->model;
    const struct ipu_cycles *cycles = &analysis->cycles;
    struct table *table = REPORT_ADD_TABLE(analysis->report, "cycles_by_kind", "Cycles by kind",
                                           columns, IPU_KINDS + 1);
    struct ipu_activity sum = {0};
    uint64_t all = 0;
    for (size_t ipu = 0; ipu < cycles->ipu_count; ipu++) {
        if (!ipu_is_selected(model, ipu))
            continue;
        all += cycles->end;
        for (size_t kind = 0; kind < IPU_KINDS; kind++) {
            sum.steps[kind] += cycles->ipus[ipu].steps[kind];
            sum.step_cycles[kind] += cycles->ipus[ipu].step_cycles[kind];
            sum.covered[kind] += cycles->ipus[ipu].covered[kind];
        }
    }
    bool known = cycles->span_count;
    for (enum ipu_kind kind = 0; kind < IPU_KINDS; kind++)
        if (kind != IPU_OTHER || sum.steps[kind])
            TABLE_ADD_ROW(table, NULL, value_text(ipu_kind_name(kind)),
                          value_if(known, value_count(ipu_activity_cycles(&sum, kind))),
                          ipu_share(ipu_activity_cycles(&sum, kind), all),
                          value_if(known, value_count(sum.steps[kind])),
                          value_if(known, value_count(sum.step_cycles[kind])),
                          ipu_amount(model->tile_cycles[kind]));
    uint64_t idle = all - sum.covered[IPU_OTHER];
    if (idle)
        TABLE_ADD_ROW(table, NULL, value_text("idle"), value_count(idle), ipu_share(idle, all),
                      value_null(), value_null(), value_null());
}

static void add_ipus(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {
        {"ipu", .style = STYLE_ID},
        {.name = "compute"},
        {.name = "exchange"},
        {.name = "host"},
        {.name = "sync"},
        {"other", .detail = true},
        {"idle", .help = "Cycles of the run in which it has no step"},
        {"end", "ends at", .help = "Where its last step ends"},
    };
    struct ipu_model *model = analysis->model;
    const struct ipu_cycles *cycles = &analysis->cycles;
    struct table *table = REPORT_ADD_TABLE(analysis->report, "cycles_by_ipu", "Cycles by IPU",
                                           columns, cycles->ipu_count > 1 ? PREVIEW_ROWS : 0);
    struct chart *chart = report_add_chart(
        analysis->report, (struct chart_spec){CHART_BARS, "cycles_by_ipu", "Cycles by IPU and kind",
                                              .y_label = "Cycles", .stacked = true});
    for (enum ipu_kind kind = 0; kind < IPU_OTHER; kind++)
        chart_add_series(chart, ipu_kind_name(kind), NULL, SERIES_LINE);
    for (size_t ipu = 0; ipu < cycles->ipu_count; ipu++) {
        const struct ipu_activity *activity = &cycles->ipus[ipu];
        const char *name = ipu_span_owner(model, ipu);
        if (!ipu_is_selected(model, ipu))
            continue;
        struct value cells[COUNT_OF(columns)] = {ipu_cell(model, ipu)};
        size_t bar = chart_add_category(chart, name, name);
        for (enum ipu_kind kind = 0; kind < IPU_KINDS; kind++)
            cells[1 + kind] = value_count(ipu_activity_cycles(activity, kind));
        for (enum ipu_kind kind = 0; kind < IPU_OTHER; kind++)
            chart_add_point(chart, kind, (double)bar, value_number(cells[1 + kind]));
        cells[1 + IPU_KINDS] = value_count(cycles->end - activity->covered[IPU_OTHER]);
        cells[2 + IPU_KINDS] = value_count(activity->covered_until[IPU_OTHER]);
        table_add_row(table, name, cells, COUNT_OF(cells));
    }
}

static void add_costs(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {
        {"name", .heading = "step"},
        {.name = "kind"},
        {"ipu", .style = STYLE_ID},
        {"count", "times", .help = "How often it ran"},
        {.name = "cycles"},
        {"share", .help = "Of the run", .style = STYLE_PERCENT},
        {"tile_balance", "balance", "100% when every tile is as busy as the slowest",
         .style = STYLE_PERCENT},
        {"max_cycles", .help = "Of its longest execution", .detail = true},
        {"active_tiles", .help = "In that execution", .detail = true},
        {"type", .detail = true},
        {"source", .detail = true},
    };
    struct ipu_model *model = analysis->model;
    const struct ipu_cycles *cycles = &analysis->cycles;
    struct table *table = REPORT_ADD_TABLE(analysis->report, "costliest_steps", "Costliest steps",
                                           columns, PREVIEW_ROWS);
    size_t count = 0, selected = 0;
    for (size_t i = 0; i < cycles->cost_count; i++) {
        const struct ipu_cost *cost = &cycles->costs[i];
        const char *texts[] = {cost->name, cost->type};
        selected += ipu_is_selected(model, cost->ipu);
        if (ipu_is_selected(model, cost->ipu) &&
            ipu_matches(analysis->request->search, texts, COUNT_OF(texts)) &&
            count++ < analysis->request->top_n)
            TABLE_ADD_ROW(
                table, cost->name, value_text(cost->name), value_text(ipu_kind_name(cost->kind)),
                ipu_cell(model, cost->ipu), value_count(cost->count), value_count(cost->cycles),
                ipu_share(cost->cycles, cycles->end), value_real(ipu_cost_balance(cost)),
                value_count(cost->longest), ipu_amount(cost->active_tiles), value_text(cost->type),
                value_text(ipu_program_source(model, cost->program)));
    }
    report_set_fact(analysis->report, "all_steps_listed", NULL,
                    value_bool(ipu_rows_kept(analysis, table, count) == selected));
}

static void add_balance(struct ipu_analysis *analysis, const uint64_t *by_tile)
{
    static const struct column columns[] = {
        {"tile", .style = STYLE_ID},
        {"compute_cycles", .heading = "compute cycles"},
        {"share", .help = "Of the run", .style = STYLE_PERCENT},
    };
    enum { PREVIEW_TILES = 5 };
    struct ipu_model *model = analysis->model;
    struct ipu_spread spread = ipu_spread_of(by_tile, model->selection);
    struct table *table = REPORT_ADD_TABLE(analysis->report, "tile_cycles", "Compute by tile",
                                           columns, PREVIEW_TILES);
    table->rank_by = "compute_cycles";
    for (size_t tile = model->selection.first; tile < model->selection.end;
         tile = ipu_next(model->selection, tile))
        TABLE_ADD_ROW(table, NULL, value_count(tile), value_count(by_tile[tile]),
                      ipu_share(by_tile[tile], analysis->cycles.end));
    if (spread.tiles < 2 || !spread.max)
        return;
    table_set_note(
        table, ipu_keep_format(model, "The mean tile computes for %.1f%% as long as the busiest.",
                               100 * ipu_spread_balance(spread)));
    if (!model->selection.only)
        ipu_add_series(ipu_add_tile_chart(analysis, "compute_by_tile", "Compute by tile", "Cycles"),
                       "Compute", NULL, SERIES_STEPS, by_tile, model->selection);
}

static bool add_tile_cycles(struct ipu_analysis *analysis, struct error *err)
{
    const struct ipu_model *model = analysis->model;
    const struct ipu_execution_source *source = &model->execution;
    if (!source->tile_cycles || !analysis->cycles.tile_list_count)
        return true;
    uint64_t *sums = mem_alloc(model->tiles, sizeof *sums);
    uint64_t *values = mem_alloc(model->tiles, sizeof *values);
    bool ok = true;
    for (size_t i = 0; ok && i < analysis->cycles.tile_list_count; i++) {
        const struct ipu_tile_list *list = &analysis->cycles.tile_lists[i];
        struct ipu_range tiles = ipu_span_tiles(model, list->ipu);
        if (tiles.first == tiles.end || !ipu_is_selected(model, list->ipu))
            continue;
        ok = source->tile_cycles(source->reader, list->id, values, tiles.end - tiles.first, err);
        for (size_t tile = tiles.first; ok && tile < tiles.end; tile++)
            sums[tile] += list->count * values[tile - tiles.first];
    }
    if (ok)
        add_balance(analysis, sums);
    free(values);
    free(sums);
    return ok;
}

static void add_timings(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {
        {.name = "name"},
        {.name = "kind"},
        {"cycles", .help = "Of one execution, on the slowest tile"},
        {"active_tiles", .heading = "active tiles"},
        {"tile_balance", "balance", "The mean tile over the slowest", .style = STYLE_PERCENT},
        {"vertex_cycles", "vertex cycles", .help = "Summed over its vertices"},
    };
    const struct ipu_model *model = analysis->model;
    struct table *table =
        REPORT_ADD_TABLE(analysis->report, "measured_cycles", "Measured compute sets and exchanges",
                         columns, analysis->cycles.span_count ? 0 : PREVIEW_ROWS);
    table->rank_by = model->timings[0].cycles.known ? "cycles" : "vertex_cycles";
    for (size_t i = 0; i < model->timing_count; i++) {
        const struct ipu_timing *timing = &model->timings[i];
        TABLE_ADD_ROW(table, NULL, value_text(timing->name),
                      value_text(ipu_kind_name(timing->kind)), ipu_max(timing->cycles),
                      value_if(timing->cycles.tiles, value_count(timing->cycles.active_tiles)),
                      value_real(ipu_spread_balance(timing->cycles)),
                      ipu_amount(timing->vertex_cycles));
    }
}

static void add_runs(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {
        {"run", .style = STYLE_ID},
        {.name = "name"},
        {.name = "steps"},
        {"microseconds", .help = "As the host timed it"},
    };
    const struct ipu_model *model = analysis->model;
    struct table *table = REPORT_ADD_TABLE(analysis->report, "runs", "Runs", columns, PREVIEW_ROWS);
    for (size_t i = 0; i < model->run_count; i++)
        TABLE_ADD_ROW(table, NULL, value_count(i), value_text(model->runs[i].name),
                      ipu_amount(model->runs[i].steps), ipu_amount(model->runs[i].microseconds));
}

bool ipu_view_execution(struct ipu_analysis *analysis, struct error *err)
{
    const struct ipu_model *model = analysis->model;
    if (analysis->cycles.end != IPU_UNKNOWN)
        add_kinds(analysis);
    if (analysis->cycles.span_count) {
        add_ipus(analysis);
        add_costs(analysis);
        if (!add_tile_cycles(analysis, err) ||
            (analysis->request->draws && !ipu_add_timeline(analysis, err)))
            return false;
    }
    if (model->timing_count)
        add_timings(analysis);
    if (model->run_count)
        add_runs(analysis);
    if (model->run_count > 1 && model->selected_run == IPU_UNKNOWN)
        report_add_note(analysis->report, "These cycles are of %zu runs together; --run picks one.",
                        model->run_count);
    else if (model->run_count > 1 && model->timing_count)
        report_add_note(analysis->report,
                        "The profile keeps measured_cycles once, not for each run.");
    if (model->execution.whole_device && ipu_is_narrowed(model))
        report_add_note(analysis->report, "This execution profile times its steps for the whole "
                                          "device, whatever --tile or --ipu selects.");
    return true;
}
