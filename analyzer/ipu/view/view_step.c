/* One step: what is live, what runs, how long it should take, and where it comes from. */
#include "ipu/view/views.h"

#include <stdlib.h>

enum { PREVIEW_ROWS = 10 };

static const char *title(struct ipu_analysis *analysis, const char *start, size_t step)
{
    return ipu_keep_format(analysis->model, "%s %s", start, ipu_step_name(analysis->model, step));
}

static struct table *add_live_variables(struct ipu_analysis *analysis, const char *name,
                                        const char *heading, const struct ipu_usage *usage,
                                        size_t step)
{
    static const struct column columns[] = {
        {"name", .heading = "variable"},
        {.name = "bytes"},
        {"not_always_live_bytes", .heading = "not always live"},
        {"always_live_bytes", .detail = true},
        {"source", .help = "The line that made it"},
    };
    struct ipu_model *model = analysis->model;
    size_t count;
    struct ipu_variable_size *sizes = ipu_usage_variables(model, usage, step, &count);
    struct table *table = REPORT_ADD_TABLE(analysis->report, name, title(analysis, heading, step),
                                           columns, PREVIEW_ROWS);
    table->rank_by = "bytes";
    count = ipu_rows_kept(analysis, table, count);
    for (const struct ipu_variable_size *size = sizes; size < sizes + count; size++) {
        const struct ipu_variable *variable = &model->variables[size->variable];
        TABLE_ADD_ROW(table, variable->name, value_text(variable->name), value_count(size->bytes),
                      value_count(size->bytes - size->always_live_bytes),
                      value_count(size->always_live_bytes),
                      value_text(ipu_source(model, variable->debug_id)));
    }
    free(sizes);
    return table;
}

void ipu_add_fullest_tile_peak(struct ipu_analysis *analysis)
{
    struct ipu_model *model = analysis->model;
    const struct ipu_usage *usage = &analysis->fullest;
    if (!model->has_lifetimes || !usage->by_step || usage->peak_step == INDEX_NONE ||
        model->selected_tile != IPU_UNKNOWN)
        return;
    const char *heading = ipu_keep_format(
        model, "Live on tile %zu, the fullest, at its peak:", analysis->fullest_tile);
    table_set_preview(
        add_live_variables(analysis, "fullest_tile_variables", heading, usage, usage->peak_step),
        0);
}

static void add_vertices(struct ipu_analysis *analysis, size_t step,
                         const struct ipu_compute_set *set)
{
    static const struct column columns[] = {{"name", .heading = "vertex type"},
                                            {.name = "vertices"}};
    struct table *table =
        REPORT_ADD_TABLE(analysis->report, "step_vertices", title(analysis, "Vertices of", step),
                         columns, PREVIEW_ROWS);
    for (size_t i = 0; set && i < set->vertex_type_count; i++)
        if (set->vertices[i].count)
            TABLE_ADD_ROW(table, NULL,
                          value_text(analysis->model->vertex_types[set->vertices[i].type].name),
                          ipu_amount(set->vertices[i].count));
}

static void add_estimate(struct ipu_analysis *analysis, size_t step,
                         const struct ipu_program *program)
{
    static const struct column columns[] = {
        {"estimated_cycles", "cycles", .help = "On the slowest tile"},
        {"mean_cycles", .heading = "mean"},
        {"active_tiles", .heading = "active tiles"},
        {"tile_balance", "balance", "The mean over the slowest", .style = STYLE_PERCENT},
    };
    struct ipu_spread cycles = ipu_program_estimate(analysis->model, program);
    struct table *table = REPORT_ADD_TABLE(analysis->report, "step_cycles",
                                           title(analysis, "Cycle estimate for", step), columns, 1);
    if (cycles.known)
        TABLE_ADD_ROW(table, NULL, ipu_max(cycles), ipu_share(cycles.sum, cycles.tiles),
                      value_count(cycles.active_tiles), value_real(ipu_spread_balance(cycles)));
    else if (program->compute_set != INDEX_NONE)
        report_add_note(analysis->report, "No cycle estimates for compute sets: capture with the "
                                          "Poplar option profiler.includeCycleEstimates.");
}

static void add_sources(struct ipu_analysis *analysis, size_t step, const uint64_t *ids,
                        size_t count)
{
    struct ipu_model *model = analysis->model;
    struct table *table = ipu_add_context_table(analysis, "step_sources",
                                                title(analysis, "Source of", step), PREVIEW_ROWS);
    struct index shown = {0};
    for (size_t i = 0; i < count; i++)
        for (const struct ipu_debug_context *context = ipu_debug_context(model, ids[i]);
             context &&
             index_add_bytes(&shown, &context->id, sizeof context->id) == table->row_count;
             context = ipu_debug_context(model, context->parent_id))
            ipu_add_context_row(model, table, context);
    index_free(&shown);
}

void ipu_add_step_details(struct ipu_analysis *analysis, size_t step)
{
    const struct ipu_model *model = analysis->model;
    if (model->has_lifetimes)
        add_live_variables(analysis, "step_variables", "Live at", &analysis->usage, step);
    if (model->steps[step].program == INDEX_NONE)
        return;
    const struct ipu_program *program = &model->programs[model->steps[step].program];
    const struct ipu_compute_set *set =
        program->compute_set == INDEX_NONE ? NULL : &model->compute_sets[program->compute_set];
    const uint64_t ids[] = {program->debug_id, set ? set->debug_id : 0};
    add_vertices(analysis, step, set);
    add_estimate(analysis, step, program);
    add_sources(analysis, step, ids, COUNT_OF(ids));
}
