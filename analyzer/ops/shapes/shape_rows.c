#include "ops/shapes/shape_rows.h"

#include "base/os/path.h"
#include "ops/read/call_log.h"
#include "ops/section/sections.h"

#include <stdlib.h>

/* The first twelve are those that existing analysis scripts expect. The last follow enum dimension
 * from DIM_BATCH on. */
static const struct column columns[] = {
    {.name = "source_path"},
    {.name = "file_name"},
    {.name = "sheet_name"},
    {.name = "row_num", .style = STYLE_ID},
    {.name = "type_column"},
    {.name = "type_value"},
    {.name = "input_shapes"},
    {.name = "m"},
    {.name = "n"},
    {.name = "k"},
    {.name = "rule"},
    {.name = "error"},
    {.name = "output_shapes"},
    {.name = "assumed"},
    {.name = "batch"},
    {.name = "groups"},
    {.name = "tokens"},
    {.name = "hidden"},
    {.name = "heads"},
    {.name = "kv_heads"},
    {.name = "head_dim"},
    {.name = "rope_dim"},
    {.name = "kv_tokens"},
    {.name = "blocks"},
    {.name = "block_size"},
    {.name = "channels"},
    {.name = "height"},
    {.name = "width"},
    {.name = "out_channels"},
    {.name = "out_height"},
    {.name = "out_width"},
    {.name = "kernel_area"},
};

enum { SOURCE_CELLS = 5, VARIANT_CELLS = COUNT_OF(columns) - SOURCE_CELLS, REMEMBERED = 1024 };
_Static_assert(COUNT_OF(columns) == 14 + DIM_COUNT - DIM_BATCH, "a column for each dimension");

struct remembered {
    const struct variant *variant;
    struct value cells[VARIANT_CELLS];
};

struct replay {
    const struct shape_selection *selection;
    row_sink_fn *take;
    void *sink;
    struct string_pool pool;       /* makes text valid UTF-8 */
    struct remembered *remembered; /* so that a rule is not run again for each call */
};

static void describe_variant(struct replay *replay, const struct variant *variant,
                             struct value *cells)
{
    const struct profile *profile = replay->selection->profile;
    struct dimensions dimensions;
    variant_dimensions(profile, variant, &dimensions);
    struct value *cell = cells;
    *cell++ = value_text(profile->types[variant->type].name);
    *cell++ = value_text(shapes_label(variant->inputs.shapes));
    *cell++ = value_size(dimensions.sizes[DIM_M]);
    *cell++ = value_size(dimensions.sizes[DIM_N]);
    *cell++ = value_size(dimensions.sizes[DIM_K]);
    *cell++ = value_if(dimensions.rule[0], value_text(dimensions.rule));
    *cell++ = value_if(dimensions.error[0], value_text(dimensions.error));
    *cell++ = value_text(shapes_label(variant->outputs.shapes));
    *cell++ = value_if(!dimensions.error[0], value_bool(dimensions.assumed));
    for (size_t dimension = DIM_BATCH; dimension < DIM_COUNT; dimension++)
        *cell++ = value_size(dimensions.sizes[dimension]);
    for (size_t i = 0; i < VARIANT_CELLS; i++)
        cells[i] = string_pool_value(&replay->pool, cells[i]);
}

static bool on_call(void *context, struct logged_call call, struct error *err)
{
    struct replay *replay = context;
    const struct profile *profile = replay->selection->profile;
    const struct variant *variant = &profile->variants[call.variant];
    const struct source *source = &profile->sources.files[call.source];
    if (!replay->selection->chosen[variant->type])
        return true;
    struct remembered *remembered = &replay->remembered[call.variant % REMEMBERED];
    if (remembered->variant != variant)
        describe_variant(replay, variant, remembered->cells);
    remembered->variant = variant;
    const char *path = string_pool_text(&replay->pool, source->path);
    struct value cells[COUNT_OF(columns)] = {
        value_text(path),       value_text(path_name(path)),
        value_null(), /* CSV has no sheets. */
        value_count(call.line), value_text(string_pool_text(&replay->pool, source->type_heading)),
    };
    for (size_t i = 0; i < VARIANT_CELLS; i++)
        cells[SOURCE_CELLS + i] = remembered->cells[i];
    return replay->take(replay->sink, cells, err);
}

static bool produce(const void *selection, row_sink_fn *take, void *sink, struct error *err)
{
    struct replay replay = {.selection = selection, .take = take, .sink = sink};
    replay.remembered = mem_alloc(REMEMBERED, sizeof *replay.remembered);
    bool ok = call_log_replay(replay.selection->profile->call_log, on_call, &replay, err);
    free(replay.remembered);
    string_pool_free(&replay.pool);
    return ok;
}

struct row_source shape_rows(const struct shape_selection *selection)
{
    return (struct row_source){"shapes", columns, COUNT_OF(columns), produce, selection};
}
