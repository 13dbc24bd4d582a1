#include "ipu/view/views.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_POINTS = 3000 };

struct value ipu_amount(uint64_t amount)
{
    return value_if(amount != IPU_UNKNOWN, value_count(amount));
}

struct value ipu_sum(struct ipu_spread spread)
{
    return value_if(spread.known, value_count(spread.sum));
}

struct value ipu_max(struct ipu_spread spread)
{
    return value_if(spread.known, value_count(spread.max));
}

struct value ipu_share(uint64_t part, uint64_t whole)
{
    if (part == IPU_UNKNOWN || whole == IPU_UNKNOWN || !whole)
        return value_null();
    return value_real((double)part / (double)whole);
}

struct value ipu_measure_sum(const struct ipu_model *model, enum ipu_measure measure,
                             struct ipu_range tiles)
{
    return ipu_sum(ipu_spread_of(model->tile_bytes[measure], tiles));
}

struct value ipu_step_id(const struct ipu_model *model, size_t step)
{
    return step == INDEX_NONE ? value_null() : value_count(model->steps[step].id);
}

static const char *location_of(struct ipu_model *model, const struct ipu_debug_context *context)
{
    if (!context || !context->file)
        return NULL;
    return context->line == IPU_UNKNOWN
               ? context->file
               : ipu_keep_format(model, "%s:%" PRIu64, context->file, context->line);
}

const char *ipu_source(struct ipu_model *model, uint64_t debug_id)
{
    const struct ipu_debug_context *context = ipu_debug_context(model, debug_id), *outermost = NULL;
    for (int depth = 0; context && depth < IPU_MOST_ANCESTORS; depth++) {
        outermost = context->file ? context : outermost;
        context = ipu_debug_context(model, context->parent_id);
    }
    return location_of(model, outermost);
}

const char *ipu_program_source(struct ipu_model *model, size_t program)
{
    if (program == INDEX_NONE)
        return NULL;
    const struct ipu_program *entry = &model->programs[program];
    const char *source = ipu_source(model, entry->debug_id);
    if (source || entry->compute_set == INDEX_NONE)
        return source;
    return ipu_source(model, model->compute_sets[entry->compute_set].debug_id);
}

struct ipu_spread ipu_program_estimate(const struct ipu_model *model,
                                       const struct ipu_program *program)
{
    if (program->compute_set != INDEX_NONE)
        return model->compute_sets[program->compute_set].estimated_cycles;
    if (program->exchange != INDEX_NONE)
        return model->exchanges[program->exchange].estimated_cycles;
    return (struct ipu_spread){0};
}

static const char *name_tiles(struct ipu_model *model)
{
    struct text name = {0};
    text_append(&name, model->selection.end - model->selection.first > 1 ? "tiles" : "tile");
    for (size_t i = 0; i < model->selected_tiles.count; i++) {
        struct ipu_range range = model->selected_tiles.ranges[i];
        text_format(&name, "%s %zu", i ? "," : "", range.first);
        if (range.end - range.first > 1)
            text_format(&name, "-%zu", range.end - 1);
    }
    const char *kept = ipu_keep(model, name.data);
    text_free(&name);
    return kept;
}

const char *ipu_selection_name(struct ipu_model *model)
{
    if (model->selected_tiles.count)
        return name_tiles(model);
    if (model->selected_ipu != IPU_UNKNOWN)
        return ipu_keep_format(model, "IPU %" PRIu64, model->selected_ipu);
    return "the device";
}

const char *ipu_span_owner(struct ipu_model *model, size_t ipu)
{
    return model->execution.whole_device ? "the device" : ipu_keep_format(model, "IPU %zu", ipu);
}

const char *ipu_span_track(const struct ipu_span *span)
{
    return span->is_group ? "groups" : span->is_bystander ? "idle tiles" : "steps";
}

const char *ipu_step_key(struct ipu_model *model, size_t step)
{
    return step == INDEX_NONE ? NULL
                              : ipu_keep_format(model, "step %" PRIu64, model->steps[step].id);
}

const char *ipu_step_name(struct ipu_model *model, size_t step)
{
    const struct ipu_step *entry = &model->steps[step];
    if (entry->program == INDEX_NONE)
        return ipu_step_key(model, step);
    const struct ipu_program *program = &model->programs[entry->program];
    return ipu_keep_format(model, "step %" PRIu64 " (%s)", entry->id,
                           program->name ? program->name : program->type);
}

bool ipu_matches(const char *search, const char *const *texts, size_t count)
{
    for (size_t i = 0; search && i < count; i++)
        if (texts[i] && strcasestr(texts[i], search))
            return true;
    return !search;
}

size_t ipu_rows_kept(const struct ipu_analysis *analysis, struct table *table, size_t count)
{
    size_t kept = MIN(count, analysis->request->top_n);
    if (kept < count)
        table_set_note(table,
                       ipu_keep_format(analysis->model,
                                       "%s%sThe table has the first %s of %s; --top-n keeps more.",
                                       table->note ? table->note : "", table->note ? " " : "",
                                       number_grouped(kept).text, number_grouped(count).text));
    return kept;
}

void ipu_add_series(struct chart *chart, const char *label, const char *key,
                    enum series_style style, const uint64_t *values, struct ipu_range range)
{
    if (!values)
        return;
    size_t series = chart_add_series(chart, label, key, style);
    size_t stride = (range.end - range.first) / MOST_POINTS + 1;
    for (size_t first = range.first; first < range.end; first += stride) {
        size_t peak = first;
        for (size_t x = first; x < MIN(first + stride, range.end); x++)
            peak = values[x] > values[peak] ? x : peak;
        chart_add_point(chart, series, (double)peak, (double)values[peak]);
    }
}

struct chart *ipu_add_tile_chart(struct ipu_analysis *analysis, const char *name, const char *title,
                                 const char *unit)
{
    struct ipu_range tiles = analysis->model->selection;
    size_t stride = (tiles.end - tiles.first) / MOST_POINTS + 1;
    const char *x_label =
        stride > 1 ? ipu_keep_format(analysis->model, "Tile (the largest of each %zu)", stride)
                   : "Tile";
    return report_add_chart(
        analysis->report,
        (struct chart_spec){CHART_LINES, name, title, x_label, .y_label = unit, .x_key = "tile"});
}

struct table *ipu_add_context_table(struct ipu_analysis *analysis, const char *name,
                                    const char *title, size_t preview_rows)
{
    static const struct column columns[] = {
        {"id", .style = STYLE_ID},
        {"parent_id", "parent", .style = STYLE_ID, .detail = true},
        {"layer", .help = "The part of the software that made it"},
        {.name = "name"},
        {.name = "source"},
        {"function", .detail = true},
        {.name = "details"},
    };
    return REPORT_ADD_TABLE(analysis->report, name, title, columns, preview_rows);
}

void ipu_add_context_row(struct ipu_model *model, struct table *table,
                         const struct ipu_debug_context *context, struct value step)
{
    const struct value cells[] = {value_count(context->id),
                                  value_if(context->parent_id, value_count(context->parent_id)),
                                  value_text(context->layer),
                                  value_text(context->name),
                                  value_text(location_of(model, context)),
                                  value_text(context->function),
                                  value_text(context->details),
                                  step};
    table_add_row(table, NULL, cells, table->column_count);
}
