#include "ipu/analyse.h"

#include "ipu/load/load.h"
#include "ipu/load/search.h"
#include "report/data/baseline.h"

#include <inttypes.h>
#include <string.h>

static bool is_built(const struct ipu_request *request, enum ipu_view view)
{
    return request->view == view || request->view == IPU_VIEW_ALL || request->adds_other_views;
}

static bool check_selection(const struct ipu_analysis *analysis, struct error *err)
{
    const struct ipu_model *model = analysis->model;
    const char *file = model->files[0].name;
    if (model->selected_run != IPU_UNKNOWN && !model->run_count)
        return error_at(err, file, 0,
                        "it lists no runs; --run needs a profile.pop captured with the Poplar "
                        "option autoReport.outputExecutionProfile");
    if (model->tiles)
        return true;
    if (model->selected_tiles.count)
        return error_at(err, file, 0, "it has nothing by tile; --tile needs profile.pop");
    if (model->selected_ipu != IPU_UNKNOWN && model->selected_ipu >= analysis->cycles.ipu_count)
        return error_at(err, file, 0, "it has no IPU %" PRIu64 "; leave --ipu out to see its IPUs",
                        model->selected_ipu);
    return true;
}

static bool prepare(struct ipu_analysis *analysis, const struct strings *operands,
                    size_t debug_contexts, struct error *err)
{
    const struct ipu_request *request = analysis->request;
    struct ipu_model *model = analysis->model = ipu_model_new();
    for (size_t i = 0; i < request->tiles.count; i++)
        *ARRAY_PUSH(model->selected_tiles.ranges, model->selected_tiles.count) =
            request->tiles.ranges[i];
    model->selected_ipu = request->ipu;
    model->selected_run = request->run;
    if (!ipu_load(model, operands, debug_contexts, request->progress, err))
        return false;
    progress_show(request->progress, "Analysing", -1);
    size_t tile = analysis->fullest_tile = ipu_fullest_tile(model, model->selection);
    analysis->fullest.peak_step = INDEX_NONE;
    return ipu_usage_of(model, model->selection, &analysis->usage, err) &&
           (tile == INDEX_NONE ||
            ipu_usage_of(model, ipu_one_tile(tile), &analysis->fullest, err)) &&
           ipu_cycles_of(model, &analysis->cycles, err) && check_selection(analysis, err);
}

static void release(struct ipu_analysis *analysis)
{
    ipu_usage_free(&analysis->usage);
    ipu_usage_free(&analysis->fullest);
    ipu_cycles_free(&analysis->cycles);
    ipu_model_free(analysis->model);
}

static bool add_view(struct ipu_analysis *analysis, enum ipu_view view, struct error *err)
{
    static bool (*const views[])(struct ipu_analysis *, struct error *) = {
        ipu_view_summary, ipu_view_memory, ipu_view_liveness, ipu_view_program, ipu_view_execution};
    const struct ipu_request *request = analysis->request;
    struct report *report = analysis->report;
    size_t first = report->table_count;
    if (!views[view](analysis, err))
        return false;
    /* A comparison takes the summary's place on the terminal. */
    bool previewed = request->view == IPU_VIEW_ALL ||
                     (request->view == view && !(request->baseline && view == IPU_VIEW_SUMMARY));
    for (size_t i = first; !previewed && i < report->table_count; i++)
        report->tables[i]->preview_rows = 0;
    return true;
}

static bool add_views(struct ipu_analysis *analysis, struct error *err)
{
    const struct ipu_request *request = analysis->request;
    bool ok = request->view == IPU_VIEW_ALL || add_view(analysis, request->view, err);
    for (enum ipu_view view = 0; ok && view < IPU_VIEW_ALL; view++) {
        if (view != request->view && is_built(request, view))
            ok = add_view(analysis, view, err);
        if (is_built(request, view) || request->view == IPU_VIEW_SUMMARY)
            ipu_note_missing(analysis, view);
    }
    return ok;
}

static bool holds_graphcore_report(const char *folder, const void *context)
{
    (void)context;
    struct ipu_model *model = ipu_model_new();
    struct error ignored;
    bool found = ipu_search(model, folder, &(struct remote_copy){0}, NULL, &ignored);
    ipu_model_free(model);
    return found;
}

static bool check_same_selection(struct ipu_analysis *analysis, const struct report *saved,
                                 struct error *err)
{
    struct value selection = report_fact(saved, "selection");
    const char *was = selection.kind == VALUE_TEXT ? selection.text : "the device";
    const char *now = ipu_selection_name(analysis->model);
    struct value run = report_fact(saved, "run");
    if ((run.kind == VALUE_INT ? (uint64_t)run.integer : IPU_UNKNOWN) != analysis->request->run)
        return error_at(err, analysis->request->baseline, 0,
                        "the saved report is of other runs; give both the same --run, or give the "
                        "earlier Graphcore report");
    return strcmp(was, now) == 0 ||
           error_at(err, analysis->request->baseline, 0,
                    "the saved report is of %s, and this run of %s; give both the same --tile or "
                    "--ipu, or give the earlier run's Graphcore report",
                    was, now);
}

static bool add_baseline(struct ipu_analysis *analysis, struct error *err)
{
    const char *path = analysis->request->baseline;
    struct ipu_analysis baseline = {analysis->request,
                                    .report = report_new(analysis->report->command)};
    struct baseline_spec spec = {BASELINE_INPUT_JSON, .folder_has_input = holds_graphcore_report};
    enum baseline_kind kind = baseline_open(path, spec, baseline.report, err);
    struct strings operands = {0};
    strings_add(&operands, path);
    bool ok = kind == BASELINE_RAW
                  ? prepare(&baseline, &operands, 0, err)
                  : kind == BASELINE_SAVED && check_same_selection(analysis, baseline.report, err);
    if (ok && kind == BASELINE_RAW)
        ipu_add_facts(&baseline);
    if (ok)
        ipu_add_comparison(analysis, &baseline);
    report_free(baseline.report);
    release(&baseline);
    strings_free(&operands);
    return ok;
}

static bool check_fit_is_known(const struct ipu_analysis *analysis, struct error *err)
{
    const struct ipu_model *model = analysis->model;
    if (!analysis->request->needs_fit || ipu_excess_bytes(model, 0) != IPU_UNKNOWN)
        return true;
    return error_at(err, analysis->request->operands->items[0], 0,
                    "it does not tell whether the program fits, which --fail-on out_of_memory "
                    "needs; capture it with the Poplar option autoReport.outputGraphProfile");
}

/* CSV has no room for the note that says what is missing. */
static bool check_view_is_there(struct ipu_analysis *analysis, struct error *err)
{
    const struct ipu_request *request = analysis->request;
    if (!request->needs_view || !ipu_view_is_missing(analysis, request->view))
        return true;
    size_t note = analysis->report->note_count;
    ipu_note_missing(analysis, request->view);
    return error_at(err, request->operands->items[0], 0, "there is no table to write as CSV. %s",
                    analysis->report->notes[note].text);
}

/* Refuses an option that no view would use, so that it is not silently ignored. */
static bool check_options(const struct ipu_request *request, struct error *err)
{
    if (request->steps.count && !is_built(request, IPU_VIEW_LIVENESS))
        return error_set(err, "--step is for another view; give --view liveness");
    if (request->variables.count && !is_built(request, IPU_VIEW_MEMORY))
        return error_set(err, "--variable is for another view; give --view memory");
    if (request->search && request->view <= IPU_VIEW_MEMORY && !request->adds_other_views)
        return error_set(err, "--filter and --search are for other views; give --view liveness, "
                              "program or execution");
    return true;
}

bool ipu_analyse(const struct ipu_request *request, struct report *report, struct error *err)
{
    struct ipu_analysis analysis = {.request = request, .report = report};
    bool shows_sources = request->view != IPU_VIEW_SUMMARY || request->adds_other_views;
    bool ok = check_options(request, err) &&
              prepare(&analysis, request->operands, shows_sources ? request->top_n : 0, err) &&
              check_fit_is_known(&analysis, err) && check_view_is_there(&analysis, err) &&
              ipu_add_findings(&analysis, err);
    if (ok) {
        report_set_title(report, "IPU report %s", request->operands->items[0]);
        ipu_set_headline(&analysis);
        ipu_add_facts(&analysis);
        for (size_t i = 0; i < analysis.model->notes.count; i++)
            report_add_note(report, "%s", analysis.model->notes.items[i]);
    }
    ok = ok && (!request->baseline || add_baseline(&analysis, err)) && add_views(&analysis, err);
    if (ok && request->draws && analysis.cycles.span_count) {
        ipu_attach_traces(&analysis);
        analysis.model = NULL;
    }
    release(&analysis);
    return ok;
}
