#include "fifo/sizing/depth_report.h"

#include "base/number.h"
#include "base/text.h"
#include "fifo/sizing/depths_package.h"
#include "report/compare.h"

#include <stdlib.h>

static uint64_t units_per_word(const struct sized_fifo *fifo)
{
    if (!fifo->rule.counts_bytes)
        return 1;
    return fifo->rule.word_bytes ? fifo->rule.word_bytes : (fifo->width + 7) / 8;
}

uint64_t sized_parameter(const struct sized_fifo *fifo)
{
    uint64_t parameter = fifo->depth * units_per_word(fifo), multiple = MAX(fifo->rule.multiple, 1);
    if (fifo->built_value || parameter == 0)
        return fifo->built_value;
    parameter = (MAX(parameter, fifo->rule.least) + multiple - 1) / multiple * multiple;
    parameter = fifo->rule.power_of_two ? number_round_up_to_power_of_two(parameter) : parameter;
    return fifo->rule.counts_bytes ? parameter
                                   : fifo_model_build(fifo->model, parameter, fifo->width).depth;
}

uint64_t sized_built_depth(const struct sized_fifo *fifo)
{
    uint64_t units = units_per_word(fifo);
    return units && !fifo->built_value ? sized_parameter(fifo) / units : fifo->depth;
}

uint64_t sized_bits(const struct sized_fifo *fifo)
{
    return fifo->memory_bits ? fifo->memory_bits : sized_built_depth(fifo) * fifo->width;
}

static struct storage add_cost(struct sizing_totals *totals, struct fifo_model model,
                               uint64_t depth, uint64_t width)
{
    struct storage storage =
        depth && width ? storage_estimate(model, depth, width) : (struct storage){0};
    totals->words += depth;
    totals->bits += depth * width;
    totals->luts += storage.luts;
    totals->bram18 += storage.bram18;
    totals->uram += storage.uram;
    return storage;
}

/* Of what would really be built: after rounding, and with the sidebands in its memory. */
static struct storage add_built_cost(struct sizing_totals *totals, const struct sized_fifo *fifo)
{
    uint64_t entries = fifo->memory_bits ? fifo->memory_entries : sized_built_depth(fifo);
    uint64_t width = entries ? (sized_bits(fifo) + entries - 1) / entries : 0;
    struct sizing_totals before = *totals;
    struct storage storage = add_cost(totals, fifo->model, entries, width);
    totals->words = before.words + fifo->depth;
    totals->bits = before.bits + sized_bits(fifo);
    return storage;
}

struct storage sized_storage(const struct sized_fifo *fifo)
{
    return add_built_cost(&(struct sizing_totals){0}, fifo);
}

struct sizing_totals sizing_add_up(const struct sizing *sizing)
{
    struct sizing_totals totals = {0};
    for (size_t i = 0; i < sizing->count; i++)
        add_built_cost(&totals, &sizing->fifos[i]);
    return totals;
}

static void add_row(struct table *table, const struct sized_fifo *fifo, struct storage storage,
                    bool is_unverified)
{
    char *caveat =
        mem_format("%s%s%s", is_unverified ? "not_verified" : "",
                   is_unverified && fifo->caveat ? ", " : "", fifo->caveat ? fifo->caveat : "");
    bool costed = storage.style != NULL || fifo->is_wire;
    uint64_t baseline = fifo->baseline_bits ? fifo->baseline_bits : fifo->peak_depth * fifo->width;
    struct built_fifo built = {.capacity = fifo->built_value ? fifo->depth : 0,
                               .latency = fifo->latency};
    if (fifo->is_modelled)
        built = fifo_model_build(fifo->model, sized_built_depth(fifo), fifo->width);
    TABLE_ADD_ROW(
        table, fifo->name, value_text(fifo->name), value_if(fifo->width, value_count(fifo->width)),
        value_if(fifo->peak_depth, value_count(fifo->peak_depth)),
        value_if(fifo->written_depth, value_count(fifo->written_depth)),
        value_if(
            fifo->depth || fifo->is_wire,
            value_emphasised(value_count(fifo->depth), caveat[0] ? EMPHASIS_BAD : EMPHASIS_STRONG)),
        value_if(sized_parameter(fifo) || fifo->is_wire, value_count(sized_parameter(fifo))),
        value_if(costed, value_count(sized_bits(fifo))),
        value_if(costed, value_int((int64_t)baseline - (int64_t)sized_bits(fifo))),
        value_if(fifo->depth, value_real((double)fifo->depth / (double)fifo->frame_words)),
        value_text(storage.style), value_if(costed, value_count(storage.luts)),
        value_if(costed, value_count(storage.bram18)), value_if(costed, value_count(storage.uram)),
        value_if(caveat[0], value_text(caveat)),
        value_if(built.latency, value_count(built.latency)),
        value_if(built.capacity, value_count(built.capacity)), value_text(fifo->reason.text),
        value_if(fifo->reason.failed_at, value_count(fifo->reason.failed_at)),
        value_if(fifo->reason.cycles_lost, value_count(fifo->reason.cycles_lost)),
        value_text(fifo->reason.shown_by), value_text(fifo->reason.explanation));
    free(caveat);
}

static void add_totals(struct report *report, const struct sizing_totals *chosen,
                       const struct sizing_totals *peak, bool costed)
{
    bool is_shown = chosen->words > 0;
    report_set_fact(report, "total_words", is_shown ? "Total words" : NULL,
                    value_count(chosen->words));
    report_set_fact(report, "total_bits", is_shown ? "Total bits" : NULL,
                    value_if(costed, value_count(chosen->bits)));
    report_set_fact(report, "total_luts", is_shown ? "LUTs, estimated" : NULL,
                    value_if(costed, value_count(chosen->luts)));
    report_set_fact(report, "total_bram18", is_shown ? "BRAM18, estimated" : NULL,
                    value_if(costed, value_count(chosen->bram18)));
    report_set_fact(report, "total_uram", is_shown ? "UltraRAM, estimated" : NULL,
                    value_if(costed, value_count(chosen->uram)));
    report_set_fact(report, "peak_words", NULL, value_count(peak->words));
    report_set_fact(report, "peak_bits", NULL, value_if(costed, value_count(peak->bits)));
    report_set_fact(report, "peak_luts", NULL, value_if(costed, value_count(peak->luts)));
    report_set_fact(report, "peak_bram18", NULL, value_if(costed, value_count(peak->bram18)));
    report_set_fact(report, "peak_uram", NULL, value_if(costed, value_count(peak->uram)));
}

static bool has_written_depths(const struct sizing *sizing)
{
    for (size_t i = 0; i < sizing->count; i++)
        if (sizing->fifos[i].written_depth)
            return true;
    return false;
}

static uint64_t depth_before(const struct sized_fifo *fifo)
{
    return fifo->written_depth ? fifo->written_depth : fifo->peak_depth;
}

static int compare_deepest_first(const void *a, const void *b)
{
    const struct sized_fifo *left = *(const struct sized_fifo *const *)a,
                            *right = *(const struct sized_fifo *const *)b;
    return depth_before(left) != depth_before(right)
               ? COMPARE(depth_before(right), depth_before(left))
               : COMPARE(left, right);
}

static void add_chart(const struct sizing *sizing, struct report *report)
{
    bool is_written = has_written_depths(sizing);
    struct chart *chart = report_add_chart(
        report, (struct chart_spec){.kind = CHART_BARS,
                                    .name = "depths",
                                    .title = is_written ? "Original and chosen depth"
                                                        : "Depth by peak, and as chosen",
                                    .x_label = "FIFO",
                                    .y_label = "Depth (words)"});
    size_t peak = chart_add_series(chart, is_written ? "Original" : "By peak", NULL, SERIES_LINE),
           chosen = chart_add_series(chart, "Chosen", NULL, SERIES_LINE);
    const struct sized_fifo **order = mem_alloc(sizing->count, sizeof *order);
    for (size_t i = 0; i < sizing->count; i++)
        order[i] = &sizing->fifos[i];
    array_sort(order, sizing->count, sizeof *order, compare_deepest_first);
    for (size_t i = 0; i < sizing->count && order[i]->depth; i++) {
        double bar = (double)chart_add_category(chart, order[i]->name, order[i]->name);
        chart_add_point(chart, peak, bar,
                        (double)(is_written ? order[i]->written_depth : order[i]->peak_depth));
        chart_add_point(chart, chosen, bar, (double)order[i]->depth);
    }
    chart->spec.log_y = chart_needs_log(chart, 0, chart->series_count, false);
    free(order);
}

void depth_report_add(const struct sizing *sizing, struct report *report)
{
    static const struct column columns[] = {
        {.name = "fifo", .heading = "FIFO"},
        {.name = "width", .help = "Bits per word"},
        {.name = "peak_depth",
         .heading = "by peak",
         .help = "The depth that it needs if no FIFO is ever to be full"},
        {.name = "depth_as_written",
         .heading = "original",
         .help = "Its depth in your sources, in words"},
        {.name = "depth", .help = "The depth to build, in words"},
        {.name = "parameter",
         .help = "The value of the FIFO's parameter for that depth, after rounding to a legal one",
         .detail = true},
        {.name = "bits", .help = "The bits of its memory, as it would be built"},
        {.name = "bits_saved",
         .heading = "bits saved",
         .help =
             "Bits saved against its original depth or, if it has none, against sizing by peak"},
        {.name = "frames", .help = "The depth in frames", .decimals = 2},
        {.name = "style",
         .help = "The kind of memory that it would use, by its RTL or its model, or else as in "
                 "FINN's FIFO"},
        {.name = "luts", .help = "Estimated, for the storage alone", .detail = true},
        {.name = "bram18", .help = "Estimated", .detail = true},
        {.name = "uram", .help = "Estimated", .detail = true},
        {.name = "caveat", .help = "Why this depth cannot be trusted"},
        {.name = "latency",
         .help = "As measured for a FIFO of your own, or as modelled",
         .detail = true},
        {.name = "capacity", .help = "The words that it can hold at that depth", .detail = true},
        {.name = "reason", .help = "What happened at the next smaller value", .detail = true},
        {.name = "failed_at", .heading = "failed at", .help = "That smaller value", .detail = true},
        {.name = "cycles_lost",
         .heading = "cycles lost",
         .help = "The cycles that the run loses there, beyond --slack",
         .detail = true},
        {.name = "shown_by",
         .heading = "shown by",
         .help = "What was simulated there: the real FIFO, our model of a vendor's, a gauge, or a "
                 "stand-in, which is a deeper FIFO that emulates the depth",
         .detail = true},
        {.name = "explanation",
         .heading = "why not smaller",
         .help = "What the design does at the next smaller value",
         .style = STYLE_PROSE},
    };
    struct table *table = report_add_table(report, "depths", "Depths", columns, COUNT_OF(columns));
    struct sizing_totals chosen = {0}, peak = {0};
    size_t uncosted = 0;
    table->rank_by = has_written_depths(sizing) ? "depth_as_written" : "peak_depth";
    table->columns[table_find_column(table, "peak_depth")].detail = has_written_depths(sizing);
    table->columns[table_find_column(table, "bits_saved")].detail = !sizing->shows_savings;
    table->columns[table_find_column(table, "frames")].detail =
        sizing->count && sizing->fifos[0].baseline_bits;
    for (const struct sized_fifo *fifo = sizing->fifos; fifo < sizing->fifos + sizing->count;
         fifo++) {
        add_cost(&peak, fifo->model, fifo->peak_depth, fifo->width);
        add_row(table, fifo, add_built_cost(&chosen, fifo), sizing->is_unverified);
        uncosted += !fifo->width || !(fifo->depth || fifo->is_wire);
        table->columns[table_find_column(table, "parameter")].detail &=
            sized_parameter(fifo) == fifo->depth;
    }
    add_totals(report, &chosen, &peak, uncosted == 0);
    if (uncosted)
        report_add_note(report,
                        sizing->has_no_graph
                            ? "Memory is not counted in bits, since the width of %zu FIFO%s is not "
                              "known."
                            : "The width or depth of %zu FIFO%s is unknown, so there are no total "
                              "costs. Widths come from a graph.csv or FINN's ONNX model: give one "
                              "with --graph.",
                        uncosted, plural(uncosted));
    add_chart(sizing, report);
    depths_package_attach(sizing, report);
}

void depth_report_add_changes(const struct report *baseline, struct report *report)
{
    static const char *const keys[] = {"fifo", NULL}, *const figures[] = {"depth", "bits",
                                                                          "peak_depth", NULL};
    const struct table *before = report_find_table(baseline, "depths"),
                       *now = report_find_table(report, "depths");
    if (before && now)
        report_add_comparison(
            report, &(struct comparison){"changes", "Changes from the baseline", keys, figures, 2},
            before, now);
}
