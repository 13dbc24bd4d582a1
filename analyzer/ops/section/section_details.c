#include "ops/section/sections.h"
#include "report/html/html.h"

#include <stdlib.h>
#include <string.h>

enum { SHAPES_PREVIEW = 5, FIRST_RATIO_COLUMN = 3, SCRIPT_RATIOS = PIPE_CUBE_MTE3 };

static const double NOTABLE_SKEW = 0.1;
static const char TABLE_NAME[] = "op_analysis_details";

static struct column ratio_column(size_t pipe)
{
    const struct pipe_kind *kind = &pipe_kinds[pipe];
    return (struct column){kind->column, kind->name, kind->job, STYLE_PLAIN, 3, true};
}

/* The first columns keep the order that existing analysis scripts expect. */
static struct table *add_table(struct report *report)
{
    static const struct column first[FIRST_RATIO_COLUMN] = {
        TYPE_COLUMN,
        SHAPES_COLUMN,
        {.name = "Duration(us)", .heading = "mean µs", .help = "The mean over its calls"},
    };
    static const struct column sums[] = {
        CALLS_COLUMN,
        {.name = "total_us", .heading = "total µs", .detail = true},
        SHARE_COLUMN,
        {.name = "median_us", .heading = "median", .detail = true},
    };
    static const struct column last[] = {
        {.name = "busiest_pipe", .heading = "busiest"},
        {.name = "busiest_ratio", .heading = "ratio", .decimals = 3},
        {.name = "dimensions", .detail = true},
        {.name = "m", .heading = "M", .style = STYLE_ID},
        {.name = "k", .heading = "K", .style = STYLE_ID},
        {.name = "n", .heading = "N", .style = STYLE_ID},
        {.name = "tflops",
         .heading = "TFLOP/s",
         .help = "Operations, such as 2·M·K·N, over the duration"},
        {.name = "peak_share", .heading = "peak", .style = STYLE_PERCENT, .decimals = -1},
        {.name = "Output Shapes", .help = "Where all its calls have the same", .detail = true},
        {.name = "rule", .help = "How the dimensions were found", .detail = true},
        {.name = "error", .help = "Why they were not", .detail = true},
    };
    struct table *table = REPORT_ADD_TABLE(report, TABLE_NAME, "Shapes", first, SHAPES_PREVIEW);
    for (size_t pipe = 0; pipe < SCRIPT_RATIOS; pipe++)
        table_add_column(table, ratio_column(pipe));
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        table_add_column(table, sums[i]);
    table_add_column(table, ratio_column(PIPE_CUBE_MTE3));
    for (size_t i = 0; i < COUNT_OF(last); i++)
        table_add_column(table, last[i]);
    table->group_by = "OP Type";
    return table;
}

static struct value ratio_cell(const struct shape_figures *figures, size_t pipe)
{
    if (pipe == PIPE_COUNT)
        return value_null();
    bool is_largest =
        figures->busiest < PIPE_COUNT && figures->ratios[pipe] == figures->ratios[figures->busiest];
    return value_emphasised(value_real(figures->ratios[pipe]),
                            is_largest ? EMPHASIS_BAD : EMPHASIS_NONE);
}

static void add_row(struct report *report, struct table *table, const struct profile *profile,
                    const struct shape_group *group)
{
    struct shape_figures figures;
    shape_figures_find(profile, group, &figures);
    const struct dimensions *heaviest = &figures.heaviest;
    char *key = shape_group_name(group), *dimensions = shape_figures_describe(&figures);
    bool has_rule = group->type->rule && group->shapes;
    struct value *cells = mem_alloc(table->column_count, sizeof *cells), *cell = cells;
    *cell++ = value_text(group->type->name);
    *cell++ = value_text(shapes_label(group->shapes));
    *cell++ = value_time(group->usage.time / group->usage.calls);
    for (size_t pipe = 0; pipe < SCRIPT_RATIOS; pipe++)
        *cell++ = ratio_cell(&figures, pipe);
    *cell++ = value_calls(group->usage.calls);
    *cell++ = value_time(group->usage.time);
    *cell++ = value_real(group->usage.time / profile->compute.time);
    *cell++ = value_real(group->median);
    *cell++ = ratio_cell(&figures, PIPE_CUBE_MTE3);
    *cell++ = value_text(figures.busiest < PIPE_COUNT ? pipe_kinds[figures.busiest].name : NULL);
    *cell++ = ratio_cell(&figures, figures.busiest);
    *cell++ = value_text(dimensions);
    for (enum dimension dimension = DIM_M; dimension <= DIM_N; dimension++)
        *cell++ = value_if(figures.has_one_reading, value_size(heaviest->sizes[dimension]));
    *cell++ = value_real(figures.tflops);
    *cell++ = value_real(figures.peak_share);
    *cell++ = value_if(figures.has_one_reading, value_text(figures.main->outputs.shapes));
    *cell++ = value_if(has_rule && figures.has_one_reading, value_text(heaviest->rule));
    *cell++ = value_if(has_rule && heaviest->error[0], value_text(heaviest->error));
    table_add_row(table, key, cells, (size_t)(cell - cells));
    /* The terminal is short of columns, and a median near its mean adds nothing. */
    if (fabs(group->median * group->usage.calls / group->usage.time - 1) > NOTABLE_SKEW)
        table->columns[table_find_column(table, "median_us")].detail = false;
    if (figures.is_masked)
        report_add_note(report,
                        "Attention's TFLOP/s count every pair of query and key. The kind of "
                        "mask is not recorded; under a causal one, about half is computed.");
    free(cells);
    free(key);
    free(dimensions);
    shape_figures_free(&figures);
}

/* The pivot for op_analysis_combined.html: every ratio, and a product's M, K and N for its
 * shapes. */
static void copy_for_page(struct report *page, const struct table *details)
{
    size_t width = table_find_column(details, "busiest_pipe");
    size_t shapes = table_find_column(details, "Input Shapes");
    size_t dimensions = table_find_column(details, "dimensions");
    struct table *table = report_add_table(page, TABLE_NAME, details->title, NULL, 0);
    for (size_t i = 0; i < width; i++) {
        struct column column = details->columns[i];
        column.detail = false;
        table_add_column(table, column);
    }
    table->group_by = details->group_by;
    struct value *cells = mem_alloc(width, sizeof *cells);
    for (size_t i = 0; i < details->row_count; i++) {
        struct value named = details->rows[i].cells[dimensions];
        memcpy(cells, details->rows[i].cells, width * sizeof *cells);
        if (named.kind == VALUE_TEXT && string_starts_with(named.text, "M="))
            cells[shapes] = named;
        table_add_row(table, NULL, cells, width);
    }
    free(cells);
}

static bool write_page(void *details, const struct report *report, FILE *out, struct error *err)
{
    struct report *page = report_new(report->command);
    report_set_title(page, "%s", report->title);
    report_set_headline(page, "Mean duration and pipe ratios, by operator and input shape");
    copy_for_page(page, details);
    for (size_t i = 0; i < report->note_count; i++)
        report_add_note(page, "%s", report->notes[i].text);
    bool ok = html_draw_and_write_report(out, page, NULL, err);
    report_free(page);
    return ok;
}

void section_details(struct report *report, const struct pivot *pivot)
{
    struct table *table = add_table(report);
    for (size_t i = 0; i < pivot->top_count; i++)
        for (size_t k = 0; k < pivot->types[i].group_count; k++)
            add_row(report, table, pivot->profile, &pivot->types[i].groups[k]);
    report_attach(report,
                  (struct attachment){"op_analysis_combined.html", write_page, table, NULL});
}
