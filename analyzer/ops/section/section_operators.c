#include "ops/section/sections.h"

enum { COMMUNICATION_PREVIEW = 3 };

static struct value mean_of(struct usage usage)
{
    return value_time(usage.time / usage.calls);
}

static struct value percentile_of(const struct op_type *type, unsigned percent)
{
    double estimate = durations_percentile(&type->durations, percent);
    return value_if(!type->has_summary,
                    value_real(fmin(fmax(estimate, type->shortest), type->longest)));
}

void section_top_operators(struct report *report, const struct pivot *pivot)
{
    static const struct column columns[] = {
        TYPE_COLUMN,  {.name = "Total Duration(us)", .heading = "total µs"},
        CALLS_COLUMN, SHARE_COLUMN,
        MEAN_COLUMN,  MEDIAN_COLUMN,
    };
    struct table *table =
        REPORT_ADD_TABLE(report, "op_total_duration", "Top operators", columns, pivot->top_count);
    if (pivot->top_count < pivot->compute_count)
        table_set_note(table, "--top-n breaks down more of them, and --table operators lists all.");
    for (size_t i = 0; i < pivot->top_count; i++) {
        const struct op_type *type = pivot->types[i].type;
        TABLE_ADD_ROW(table, type->name, value_text(type->name), value_time(type->usage.time),
                      value_calls(type->usage.calls),
                      value_real(type->usage.time / pivot->profile->compute.time),
                      mean_of(type->usage), percentile_of(type, 50));
    }
}

static struct table *add_statistics(struct report *report, const char *name, const char *title,
                                    const struct ranked_type *types, size_t count, double whole)
{
    static const struct column columns[] = {
        TYPE_COLUMN,
        CALLS_COLUMN,
        TOTAL_COLUMN,
        {.name = "share", .help = "Of this table's time", .style = STYLE_PERCENT},
        MEAN_COLUMN,
        {.name = "min_us", .heading = "min µs"},
        {.name = "p50_us", .heading = "median µs"},
        {.name = "p99_us", .heading = "p99 µs"},
        {.name = "max_us", .heading = "max µs"},
    };
    struct table *table = report_add_table(report, name, title, columns, COUNT_OF(columns));
    for (size_t i = 0; i < count; i++) {
        const struct op_type *type = types[i].type;
        TABLE_ADD_ROW(table, type->name, value_text(type->name), value_calls(type->usage.calls),
                      value_time(type->usage.time), value_real(type->usage.time / whole),
                      mean_of(type->usage), value_real(type->shortest), percentile_of(type, 50),
                      percentile_of(type, 99), value_real(type->longest));
    }
    return table;
}

void section_all_operators(struct report *report, const struct pivot *pivot)
{
    struct table *table = add_statistics(report, "operators", "All operators", pivot->types,
                                         pivot->compute_count, pivot->profile->compute.time);
    table->preview_rows = 0;
}

void section_communication(struct report *report, const struct pivot *pivot)
{
    const struct profile *profile = pivot->profile;
    struct table *table = add_statistics(
        report, "communication", "Communication", pivot->types + pivot->compute_count,
        profile->type_count - pivot->compute_count, profile->communication.time);
    table->preview_rows = COMMUNICATION_PREVIEW;
    table->columns[table_find_column(table, "min_us")].detail = true;
    table->columns[table_find_column(table, "p99_us")].detail = true;
}

void section_shape_totals(struct report *report, const struct pivot *pivot)
{
    static const struct column columns[] = {TYPE_COLUMN,  SHAPES_COLUMN, CALLS_COLUMN,
                                            TOTAL_COLUMN, MEAN_COLUMN,   MEDIAN_COLUMN};
    struct table *table =
        REPORT_ADD_TABLE(report, "shape_totals", "All operators, by shape", columns, 0);
    for (size_t i = 0; i < pivot->compute_count; i++) {
        for (size_t k = 0; k < pivot->types[i].group_count; k++) {
            const struct shape_group *group = &pivot->types[i].groups[k];
            TABLE_ADD_ROW(table, NULL, value_text(group->type->name),
                          value_text(shapes_label(group->shapes)), value_calls(group->usage.calls),
                          value_time(group->usage.time), mean_of(group->usage),
                          value_real(group->median));
        }
    }
}
