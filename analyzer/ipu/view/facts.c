/* The headline, the facts, and the notes on what a report lacks. They are the same in every view.
 */
#include "ipu/view/views.h"

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that rows read best */
struct fact_row {
    const char *name, *label;
    enum ipu_view view; /* where people see it, besides the summary */
    struct value value;
    enum number_style style;
};

static void add_rows(struct ipu_analysis *analysis, const struct fact_row *rows, size_t count)
{
    const struct ipu_request *request = analysis->request;
    bool shows_all = request->view == IPU_VIEW_ALL || request->draws ||
                     (request->view == IPU_VIEW_SUMMARY && !request->baseline);
    for (const struct fact_row *row = rows; row < rows + count; row++) {
        bool shown = shows_all || (row->view == request->view && row->view != IPU_VIEW_SUMMARY);
        report_set_styled_fact(analysis->report, (struct fact){row->name, shown ? row->label : NULL,
                                                               row->value, row->style});
    }
}

static void add_target_facts(struct ipu_analysis *analysis)
{
    struct ipu_model *model = analysis->model;
    size_t ipus = model->tiles_per_ipu            ? ipu_count(model)
                  : model->execution.whole_device ? 0
                                                  : analysis->cycles.ipu_count;
    const struct fact_row rows[] = {
        {"sdk_version", NULL, .value = value_text(model->sdk_version)},
        {"architecture", NULL, .value = value_text(model->architecture)},
        {"ipus", NULL, .value = value_if(ipus, value_count(ipus))},
        {"tiles", NULL, .value = value_if(model->tiles, value_count(model->tiles))},
        {"bytes_per_tile", NULL, .value = ipu_amount(model->bytes_per_tile)},
        {"clock_hz", NULL, .value = ipu_amount(model->clock_hz)},
        {"compute_sets", NULL, .value = ipu_amount(model->graph_compute_sets)},
        {"vertices", NULL, .value = ipu_amount(model->graph_vertices)},
        {"edges", NULL, .value = ipu_amount(model->graph_edges)},
        {"variables", NULL, .value = ipu_amount(model->graph_variables)},
        {"programs", "Programs", IPU_VIEW_PROGRAM,
         .value = value_if(model->program_count, value_count(model->program_count))},
        {"steps", NULL, .value = value_if(model->step_count, value_count(model->step_count))},
        {"debug_contexts", "Debug contexts", IPU_VIEW_PROGRAM,
         .value = ipu_amount(model->debug_context_total)},
    };
    add_rows(analysis, rows, COUNT_OF(rows));
}

static struct value peak_of(const struct ipu_usage *usage)
{
    return usage->peak_step == INDEX_NONE ? value_null()
                                          : value_count(usage->by_step[usage->peak_step]);
}

static void add_memory_facts(struct ipu_analysis *analysis)
{
    struct ipu_model *model = analysis->model;
    struct ipu_range tiles = model->selection;
    size_t fullest = analysis->fullest_tile;
    const struct fact_row rows[] = {
        {"selection", "Figures are for", analysis->request->view,
         .value = value_if(ipu_is_narrowed(model), value_text(ipu_selection_name(model)))},
        {"total_bytes", "Bytes used", IPU_VIEW_MEMORY,
         .value = ipu_measure_sum(model, IPU_TOTAL, tiles)},
        {"total_bytes_with_gaps", "Bytes with gaps", IPU_VIEW_MEMORY,
         .value = ipu_measure_sum(model, IPU_TOTAL_WITH_GAPS, tiles)},
        {"always_live_bytes", "Always-live bytes", IPU_VIEW_LIVENESS,
         .value = ipu_amount(analysis->usage.always_live_bytes)},
        {"peak_not_always_live_bytes", "Not always live, at the peak", IPU_VIEW_LIVENESS,
         .value = peak_of(&analysis->usage)},
        {"peak_step", "Step of that peak", IPU_VIEW_LIVENESS,
         ipu_step_id(model, analysis->usage.peak_step), STYLE_ID},
        {"sum_of_tile_peaks_bytes", "Not always live, tiles' own peaks", IPU_VIEW_LIVENESS,
         .value = ipu_measure_sum(model, IPU_PEAK_NOT_ALWAYS_LIVE, tiles)},
        {"fullest_tile", NULL, .value = ipu_amount(fullest)},
        {"fullest_tile_bytes", NULL,
         .value = ipu_max(ipu_spread_of(ipu_needed_bytes(model), tiles))},
        {"fullest_tile_peak_step", NULL, .value = ipu_step_id(model, analysis->fullest.peak_step)},
        {"tiles_out_of_memory", "Tiles out of memory", IPU_VIEW_MEMORY,
         .value = ipu_amount(ipu_tiles_out_of_memory(model, ipu_all_tiles(model)))},
    };
    add_rows(analysis, rows, COUNT_OF(rows));
}

void ipu_add_facts(struct ipu_analysis *analysis)
{
    const struct fact_row rows[] = {
        {"cycles", "Cycles", IPU_VIEW_EXECUTION, .value = ipu_amount(analysis->cycles.end)},
        {"run", "Run", IPU_VIEW_EXECUTION, ipu_amount(analysis->request->run), STYLE_ID},
        {"seconds", NULL, .value = ipu_share(analysis->cycles.end, analysis->model->clock_hz)},
    };
    add_memory_facts(analysis);
    add_rows(analysis, rows, COUNT_OF(rows));
    add_target_facts(analysis);
}

static void describe_fit(struct text *out, struct ipu_analysis *analysis)
{
    struct ipu_model *model = analysis->model;
    uint64_t over = ipu_tiles_out_of_memory(model, ipu_all_tiles(model));
    uint64_t needed = ipu_needed_bytes(model)[analysis->fullest_tile];
    if (over == 0)
        text_append(out, "The program fits. ");
    else if (over != IPU_UNKNOWN)
        text_format(out, "The program does not fit: %s of %s tile%s %s out of memory. ",
                    number_grouped(over).text, number_grouped(model->tiles).text,
                    plural(model->tiles), over == 1 ? "is" : "are");
    text_format(out, "Tile %zu", analysis->fullest_tile);
    if (!model->selected_tiles.count || model->selection.end - model->selection.first > 1)
        text_format(out, ", the fullest %s %s,", model->selected_tiles.count ? "of" : "on",
                    ipu_selection_name(model));
    text_format(out, " needs %s", number_grouped(needed).text);
    if (over == IPU_UNKNOWN || !model->bytes_per_tile)
        text_append(out, " bytes");
    else
        text_format(out, " of its %s bytes (%.1f%%)", number_grouped(model->bytes_per_tile).text,
                    100 * (double)needed / (double)model->bytes_per_tile);
    if (analysis->fullest.peak_step != INDEX_NONE)
        text_format(out, " and holds most at %s",
                    ipu_step_name(model, analysis->fullest.peak_step));
    text_append(out, ". ");
}

static void describe_run(struct text *out, const struct ipu_analysis *analysis)
{
    const struct ipu_cycles *cycles = &analysis->cycles;
    uint64_t clock_hz = analysis->model->clock_hz;
    if (analysis->request->run != IPU_UNKNOWN)
        text_format(out, "Run %s takes", number_grouped(analysis->request->run).text);
    else if (analysis->model->run_count > 1)
        text_format(out, "The %zu runs take", analysis->model->run_count);
    else
        text_append(out, "The run takes");
    text_format(out, " %s cycle%s", number_grouped(cycles->end).text, plural(cycles->end));
    if (clock_hz != IPU_UNKNOWN && clock_hz)
        text_format(out, " (%s ms)",
                    number_fixed(1e3 * (double)cycles->end / (double)clock_hz, 3).text);
    double all = (double)cycles->ipu_count * (double)cycles->end, idle = all;
    for (enum ipu_kind kind = 0; all > 0 && kind < IPU_KINDS; kind++) {
        double sum = 0;
        for (size_t ipu = 0; ipu < cycles->ipu_count; ipu++)
            sum += (double)ipu_activity_cycles(&cycles->ipus[ipu], kind);
        if (kind != IPU_OTHER || sum > 0)
            text_format(out, "%s %.0f%% %s", kind ? "," : ":", 100 * sum / all,
                        ipu_kind_name(kind));
        idle -= sum;
    }
    if (idle > all / 200)
        text_format(out, ", %.0f%% idle", 100 * idle / all);
    text_append(out, ".");
}

void ipu_set_headline(struct ipu_analysis *analysis)
{
    struct text headline = {0};
    if (analysis->fullest_tile != INDEX_NONE)
        describe_fit(&headline, analysis);
    if (analysis->cycles.end != IPU_UNKNOWN)
        describe_run(&headline, analysis);
    if (!headline.length)
        text_append(&headline,
                    "These files tell neither the program's memory nor the length of its run.");
    report_set_headline(analysis->report, "%s", string_trim(headline.data));
    text_free(&headline);
}

static void note_missing(struct ipu_analysis *analysis, bool missing, const char *what,
                         const char *option)
{
    if (missing)
        report_add_note(analysis->report, "No %s: capture with the Poplar option %s.", what,
                        option);
}

bool ipu_view_is_missing(const struct ipu_analysis *analysis, enum ipu_view view)
{
    const struct ipu_model *model = analysis->model;
    switch (view) {
    case IPU_VIEW_MEMORY:
        return !ipu_needed_bytes(model);
    case IPU_VIEW_LIVENESS:
        return !analysis->usage.by_step && !(analysis->request->steps.count && model->step_count);
    case IPU_VIEW_PROGRAM:
        return !model->program_count && !model->debug_context_count;
    case IPU_VIEW_EXECUTION:
        return analysis->cycles.end == IPU_UNKNOWN && !model->timing_count;
    default:
        return false;
    }
}

void ipu_note_missing(struct ipu_analysis *analysis, enum ipu_view view)
{
    static const char graph_profile[] = "autoReport.outputGraphProfile";
    static const char lowered_variables[] =
        "autoReport.outputLoweredVars, in an SDK that keeps them in profile.pop";
    const struct ipu_model *model = analysis->model;
    bool has_memory = ipu_needed_bytes(model);
    bool has_execution = !ipu_view_is_missing(analysis, IPU_VIEW_EXECUTION);
    if (view == IPU_VIEW_MEMORY) {
        note_missing(analysis, !has_memory, "memory view", graph_profile);
        note_missing(analysis, has_memory && !model->category_count, "memory by category",
                     graph_profile);
        note_missing(analysis, has_memory && !model->memory.each_allocation,
                     "variables with their addresses", lowered_variables);
    } else if (view == IPU_VIEW_LIVENESS) {
        note_missing(analysis, !analysis->usage.by_step, "liveness by step",
                     model->step_count ? lowered_variables : graph_profile);
    } else if (view == IPU_VIEW_PROGRAM) {
        note_missing(analysis, !model->program_count, "program tree", graph_profile);
    } else if (view == IPU_VIEW_EXECUTION) {
        note_missing(analysis, !has_execution, "execution view",
                     "autoReport.outputExecutionProfile, and let the program run to its end");
        note_missing(analysis, has_execution && !analysis->cycles.span_count, "timeline",
                     "autoReport.outputExecutionProfile");
    }
    if (view == IPU_VIEW_LIVENESS || view == IPU_VIEW_PROGRAM)
        note_missing(analysis, model->has_debug_ids && model->debug_context_total == IPU_UNKNOWN,
                     "source lines", "autoReport.outputDebugInfo, and name the report's folder");
}
