/* The largest variables, and chosen ones across the tiles. */
#include "ipu/view/views.h"

#include <stdlib.h>
#include <string.h>

enum { PREVIEW_ROWS = 10, PREVIEW_TILES = 5, FEATURED = 5, MOST_PLOTTED = 32 };

struct plot {
    const struct ipu_model *model;
    size_t *series_of; /* for each variable, its series plus 1 */
    const char *labels[MOST_PLOTTED];
    uint64_t *by_tile[MOST_PLOTTED];
    size_t count;
};

static void add_largest(struct ipu_analysis *analysis, const struct ipu_variable_size *sizes,
                        size_t count)
{
    static const struct column columns[] = {
        {"name", .heading = "variable"},
        {.name = "bytes"},
        {"always_live_bytes", "always live", .detail = true},
        {"live_steps", "live at steps", .help = "Steps of the liveness view, both ends included"},
        {"source", .help = "The line that made it"},
        {"details", .detail = true},
    };
    struct ipu_model *model = analysis->model;
    struct table *table =
        REPORT_ADD_TABLE(analysis->report, "variables", "Largest variables", columns, PREVIEW_ROWS);
    struct text steps = {0};
    count = ipu_rows_kept(analysis, table, count);
    for (const struct ipu_variable_size *size = sizes; size < sizes + count; size++) {
        const struct ipu_variable *variable = &model->variables[size->variable];
        const struct ipu_debug_context *context = ipu_debug_context(model, variable->debug_id);
        text_clear(&steps);
        ipu_append_lifetimes(&steps, model, size->shares, size->share_count);
        TABLE_ADD_ROW(table, variable->name, value_text(variable->name), value_count(size->bytes),
                      value_if(model->lifetime_count, value_count(size->always_live_bytes)),
                      value_if(steps.length, value_text(steps.data)),
                      value_text(ipu_source(model, variable->debug_id)),
                      value_text(context ? context->details : NULL));
    }
    text_free(&steps);
}

/* One series for all variables that have the name, or failing that, contain it. */
static bool choose(struct plot *plot, const char *name)
{
    const struct ipu_model *model = plot->model;
    bool found = false, is_new = false;
    for (int exact = 1; !found && exact >= 0; exact--) {
        for (size_t i = 0; i < model->variable_count; i++) {
            const char *candidate = model->variables[i].name;
            if (exact ? strcmp(candidate, name) != 0 : !strcasestr(candidate, name))
                continue;
            found = true;
            is_new |= !plot->series_of[i];
            plot->series_of[i] = plot->series_of[i] ? plot->series_of[i] : plot->count + 1;
        }
    }
    if (is_new) {
        plot->labels[plot->count] = name;
        plot->by_tile[plot->count++] = mem_alloc(model->tiles, sizeof(uint64_t));
    }
    return found;
}

static void add_share(void *context, const struct ipu_share *share)
{
    struct plot *plot = context;
    size_t series = plot->series_of[share->variable];
    if (series && share->tile != INDEX_NONE)
        plot->by_tile[series - 1][share->tile] += share->bytes;
}

static void add_chosen(struct ipu_analysis *analysis, const struct plot *plot)
{
    static const struct column columns[] = {
        {.name = "variable"}, {"tile", .style = STYLE_ID}, {.name = "bytes"}};
    struct ipu_range tiles = analysis->model->selection;
    struct table *table = REPORT_ADD_TABLE(analysis->report, "variable_tiles",
                                           "Chosen variables by tile", columns, PREVIEW_TILES);
    table->group_by = "variable";
    table->rank_by = "bytes";
    for (size_t i = 0; i < plot->count; i++)
        for (size_t tile = tiles.first; tile < tiles.end; tile++)
            if (plot->by_tile[i][tile])
                TABLE_ADD_ROW(table, NULL, value_text(plot->labels[i]), value_count(tile),
                              value_count(plot->by_tile[i][tile]));
}

static bool add_across_tiles(struct ipu_analysis *analysis, const struct ipu_variable_size *sizes,
                             size_t count, struct error *err)
{
    const struct ipu_model *model = analysis->model;
    const struct strings *names = &analysis->request->variables;
    bool draws = analysis->request->draws && !model->selected_tiles.count, ok = true;
    if (names->count > MOST_PLOTTED)
        return error_set(err, "--variable is given %zu times; give it at most %d", names->count,
                         MOST_PLOTTED);
    struct plot plot = {model, .series_of = mem_alloc(model->variable_count, sizeof(size_t))};
    for (size_t i = 0; ok && i < names->count; i++)
        ok = choose(&plot, names->items[i]) ||
             error_set(err,
                       "--variable: no variable has '%s' in its name; --table variables lists them",
                       names->items[i]);
    for (size_t i = 0; draws && !names->count && i < MIN(count, MOST_PLOTTED); i++)
        choose(&plot, model->variables[sizes[i].variable].name);
    ok = ok && (!plot.count || model->memory.each_share(model->memory.reader, model->selection,
                                                        true, add_share, &plot, err));
    if (ok && names->count)
        add_chosen(analysis, &plot);
    struct chart *chart = ok && draws ? ipu_add_tile_chart(analysis, "variables_by_tile",
                                                           "Variables across the tiles", "Bytes")
                                      : NULL;
    if (chart) {
        chart->spec.featured = names->count ? plot.count : FEATURED;
        chart->spec.panels = true;
    }
    for (size_t i = 0; i < plot.count; i++) {
        if (chart)
            ipu_add_series(chart, plot.labels[i], plot.labels[i], SERIES_STEPS, plot.by_tile[i],
                           model->selection);
        free(plot.by_tile[i]);
    }
    free(plot.series_of);
    return ok;
}

bool ipu_add_variables(struct ipu_analysis *analysis, struct error *err)
{
    if (!analysis->model->memory.each_share)
        return !analysis->request->variables.count ||
               error_set(err, "--variable: this report has no variables; capture it with the "
                              "Poplar option autoReport.outputLoweredVars");
    size_t count;
    struct ipu_variable_size *sizes =
        ipu_usage_variables(analysis->model, &analysis->usage, INDEX_NONE, &count);
    add_largest(analysis, sizes, count);
    bool ok = add_across_tiles(analysis, sizes, count, err);
    free(sizes);
    return ok;
}
