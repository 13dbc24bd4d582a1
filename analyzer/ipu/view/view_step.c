/* For each chosen step: what is live, what runs, how long it should take, and where it comes from.
 */
#include "ipu/view/views.h"

#include <stdlib.h>

enum { PREVIEW_ROWS = 10 };

static const struct column variable_columns[] = {
    {"name", .heading = "variable"},
    {.name = "bytes"},
    {"not_always_live_bytes", .heading = "not always live"},
    {"always_live_bytes", .detail = true},
    {"source", .help = "The line that made it"},
};

struct chosen_steps {
    struct ipu_analysis *analysis;
    const size_t *steps;
    size_t count;
};

static const char *title(const struct chosen_steps *chosen, const char *start)
{
    struct ipu_model *model = chosen->analysis->model;
    return ipu_keep_format(model, "%s %s", start,
                           chosen->count > 1 ? "step" : ipu_step_name(model, chosen->steps[0]));
}

static struct table *with_step_column(const struct chosen_steps *chosen, struct table *table)
{
    table_add_column(table,
                     (struct column){"step", .style = STYLE_ID, .detail = chosen->count == 1});
    table->group_by = chosen->count > 1 ? "step" : NULL;
    return table;
}

#define ADD_TABLE(chosen, name, heading, columns)                               \
    with_step_column(chosen, REPORT_ADD_TABLE((chosen)->analysis->report, name, \
                                              title(chosen, heading), columns, PREVIEW_ROWS))

static struct table *add_live_variables(const struct chosen_steps *chosen, const char *name,
                                        const char *heading, const struct ipu_usage *usage)
{
    struct ipu_model *model = chosen->analysis->model;
    struct table *table = ADD_TABLE(chosen, name, heading, variable_columns);
    size_t most = 0;
    table->rank_by = "bytes";
    for (const size_t *step = chosen->steps; step < chosen->steps + chosen->count; step++) {
        size_t count;
        struct ipu_variable_size *sizes = ipu_usage_variables(model, usage, *step, &count);
        most = MAX(most, count);
        count = MIN(count, chosen->analysis->request->top_n);
        for (const struct ipu_variable_size *size = sizes; size < sizes + count; size++) {
            const struct ipu_variable *variable = &model->variables[size->variable];
            TABLE_ADD_ROW(
                table, variable->name, value_text(variable->name), value_count(size->bytes),
                value_count(size->bytes - size->always_live_bytes),
                value_count(size->always_live_bytes),
                value_text(ipu_source(model, variable->debug_id)), ipu_step_id(model, *step));
        }
        free(sizes);
    }
    ipu_rows_kept(chosen->analysis, table, most);
    return table;
}

void ipu_add_fullest_tile_peak(struct ipu_analysis *analysis)
{
    struct ipu_model *model = analysis->model;
    const struct ipu_usage *usage = &analysis->fullest;
    if (!model->has_lifetimes || !usage->by_step || usage->peak_step == INDEX_NONE ||
        model->selected_tiles.count)
        return;
    const char *heading = ipu_keep_format(
        model, "Live on tile %zu, the fullest, at its peak:", analysis->fullest_tile);
    struct chosen_steps peak = {analysis, &usage->peak_step, 1};
    table_set_preview(add_live_variables(&peak, "fullest_tile_variables", heading, usage), 0);
}

static void add_vertices(const struct ipu_model *model, struct table *table, struct value step,
                         const struct ipu_compute_set *set)
{
    for (size_t i = 0; set && i < set->vertex_type_count; i++)
        if (set->vertices[i].count)
            TABLE_ADD_ROW(table, NULL, value_text(model->vertex_types[set->vertices[i].type].name),
                          ipu_amount(set->vertices[i].count), step);
}

static void add_estimate(struct ipu_analysis *analysis, struct table *table, struct value step,
                         const struct ipu_program *program)
{
    struct ipu_spread cycles = ipu_program_estimate(analysis->model, program);
    if (cycles.known)
        TABLE_ADD_ROW(table, NULL, ipu_max(cycles), ipu_share(cycles.sum, cycles.tiles),
                      value_count(cycles.active_tiles), value_real(ipu_spread_balance(cycles)),
                      step);
    else if (program->compute_set != INDEX_NONE)
        report_add_note(analysis->report, "No cycle estimates for compute sets: capture with the "
                                          "Poplar option profiler.includeCycleEstimates.");
}

static void add_sources(struct ipu_model *model, struct table *table, struct value step,
                        const uint64_t *ids, size_t count)
{
    struct index shown = {0};
    size_t first_row = table->row_count;
    for (size_t i = 0; i < count; i++)
        for (const struct ipu_debug_context *context = ipu_debug_context(model, ids[i]);
             context && index_add_bytes(&shown, &context->id, sizeof context->id) ==
                            table->row_count - first_row;
             context = ipu_debug_context(model, context->parent_id))
            ipu_add_context_row(model, table, context, step);
    index_free(&shown);
}

static void add_programs(const struct chosen_steps *chosen)
{
    static const struct column vertex_columns[] = {{"name", .heading = "vertex type"},
                                                   {.name = "vertices"}};
    static const struct column cycle_columns[] = {
        {"estimated_cycles", "cycles", .help = "On the slowest tile"},
        {"mean_cycles", .heading = "mean"},
        {"active_tiles", .heading = "active tiles"},
        {"tile_balance", "balance", "The mean over the slowest", .style = STYLE_PERCENT},
    };
    struct ipu_analysis *analysis = chosen->analysis;
    struct ipu_model *model = analysis->model;
    struct table *vertices = ADD_TABLE(chosen, "step_vertices", "Vertices of", vertex_columns);
    struct table *cycles = ADD_TABLE(chosen, "step_cycles", "Cycle estimate for", cycle_columns);
    struct table *sources =
        with_step_column(chosen, ipu_add_context_table(analysis, "step_sources",
                                                       title(chosen, "Source of"), PREVIEW_ROWS));
    vertices->group_by = cycles->group_by = NULL; /* a step has a row or two */
    for (const size_t *step = chosen->steps; step < chosen->steps + chosen->count; step++) {
        if (model->steps[*step].program == INDEX_NONE)
            continue;
        const struct ipu_program *program = &model->programs[model->steps[*step].program];
        const struct ipu_compute_set *set =
            program->compute_set == INDEX_NONE ? NULL : &model->compute_sets[program->compute_set];
        const uint64_t ids[] = {program->debug_id, set ? set->debug_id : 0};
        add_vertices(model, vertices, ipu_step_id(model, *step), set);
        add_estimate(analysis, cycles, ipu_step_id(model, *step), program);
        add_sources(model, sources, ipu_step_id(model, *step), ids, COUNT_OF(ids));
    }
}

void ipu_add_step_details(struct ipu_analysis *analysis, const size_t *steps, size_t count)
{
    struct chosen_steps chosen = {analysis, steps, count};
    if (count && analysis->model->has_lifetimes)
        add_live_variables(&chosen, "step_variables", "Live at", &analysis->usage);
    if (count > 1 || (count && analysis->model->steps[steps[0]].program != INDEX_NONE))
        add_programs(&chosen);
}
