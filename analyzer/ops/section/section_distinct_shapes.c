#include "ops/section/sections.h"

enum { TYPE_CELL, SHAPES_CELL, CALLS_CELL, FIRST_SIZE_CELL };
enum { ASSUMED_CELL = FIRST_SIZE_CELL + DIM_COUNT, RULE_CELL, ERROR_CELL, CELL_COUNT };

static struct table *add_table(struct report *report)
{
    struct column columns[CELL_COUNT] = {
        [TYPE_CELL] = {.name = "type_value", .heading = "operator"},
        [SHAPES_CELL] = {.name = "input_shapes", .heading = "input shapes"},
        [CALLS_CELL] = CALLS_COLUMN,
        [ASSUMED_CELL] = {.name = "assumed", .help = "The shapes allow another reading"},
        [RULE_CELL] = {.name = "rule", .detail = true},
        [ERROR_CELL] = {.name = "error"},
    };
    for (enum dimension i = 0; i < DIM_COUNT; i++)
        columns[FIRST_SIZE_CELL + i] = (struct column){
            .name = dimension_name(i), .heading = dimension_label(i), .style = STYLE_ID};
    struct table *table =
        report_add_table(report, "distinct_shapes", "Shapes", columns, CELL_COUNT);
    table->group_by = "type_value";
    return table;
}

static void add_row(struct table *table, const struct shape_group *group,
                    const struct dimensions *found)
{
    struct value cells[CELL_COUNT] = {
        [TYPE_CELL] = value_text(group->type->name),
        [SHAPES_CELL] = value_text(shapes_label(group->shapes)),
        [CALLS_CELL] = value_int(0),
        [ASSUMED_CELL] = value_if(!found->error[0], value_bool(found->assumed)),
        [RULE_CELL] = value_if(found->rule[0], value_text(found->rule)),
        [ERROR_CELL] = value_if(found->error[0], value_text(found->error)),
    };
    for (size_t i = 0; i < DIM_COUNT; i++)
        cells[FIRST_SIZE_CELL + i] = value_size(found->sizes[i]);
    table_add_row(table, NULL, cells, CELL_COUNT);
}

/* Variants that differ only in what the table does not show, such as their blocks, share a row. */
static void add_group(struct table *table, const struct profile *profile,
                      const struct shape_group *group, struct shape_counts *counts)
{
    struct index readings = {0};
    struct text reading = {0};
    size_t first_row = table->row_count;
    for (size_t i = 0; i < group->variant_count; i++) {
        struct dimensions found;
        uint64_t calls = (uint64_t)group->variants[i]->usage.calls;
        variant_dimensions(profile, group->variants[i], &found);
        text_clear(&reading);
        text_format(&reading, "%s %s ", found.rule, found.error);
        dimensions_describe(&found, &reading);
        size_t row = first_row + index_add(&readings, reading.data);
        if (row == table->row_count)
            add_row(table, group, &found);
        table->rows[row].cells[CALLS_CELL].integer += (int64_t)calls;
        counts->calls += calls;
        counts->unresolved += found.error[0] ? calls : 0;
        counts->assumed += found.assumed ? calls : 0;
    }
    text_free(&reading);
    index_free(&readings);
}

struct shape_counts section_distinct_shapes(struct report *report, const struct pivot *pivot,
                                            const bool *chosen)
{
    const struct profile *profile = pivot->profile;
    struct table *table = add_table(report);
    struct shape_counts counts = {0};
    for (size_t i = 0; i < profile->type_count; i++) {
        const struct ranked_type *ranked = &pivot->types[i];
        for (size_t k = 0; chosen[ranked->type - profile->types] && k < ranked->group_count; k++)
            add_group(table, profile, &ranked->groups[k], &counts);
    }
    table->columns[ASSUMED_CELL].detail = !counts.assumed;
    return counts;
}
