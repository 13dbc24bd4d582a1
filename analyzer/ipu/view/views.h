/* The parts that fill the report, and what they share. */
#ifndef IPU_VIEW_VIEWS_H
#define IPU_VIEW_VIEWS_H

#include "base/number.h"
#include "base/progress.h"
#include "ipu/model/cycles.h"
#include "ipu/model/usage.h"
#include "report/report.h"

enum ipu_view {
    IPU_VIEW_SUMMARY,
    IPU_VIEW_MEMORY,
    IPU_VIEW_LIVENESS,
    IPU_VIEW_PROGRAM,
    IPU_VIEW_EXECUTION,
    IPU_VIEW_ALL,
};

struct ipu_request {
    const struct strings *operands;
    const char *baseline; /* optional, as are the other strings */
    enum ipu_view view;   /* whose tables lead, and are previewed */
    bool adds_other_views;
    bool draws;      /* charts and exports are wanted */
    bool needs_fit;  /* a report that cannot tell whether it fits is a failure */
    bool needs_view; /* a report that lacks the view is a failure */
    struct ipu_numbers tiles, steps;
    uint64_t ipu, run; /* IPU_UNKNOWN when not given */
    const char *search;
    struct strings variables; /* to show across the tiles */
    size_t top_n;
    const struct progress *progress;
};

struct ipu_analysis {
    const struct ipu_request *request;
    struct report *report;
    struct ipu_model *model;
    struct ipu_usage usage; /* of the selected tiles */
    size_t fullest_tile;    /* of those, or INDEX_NONE */
    struct ipu_usage fullest;
    struct ipu_cycles cycles;
};

void ipu_add_facts(struct ipu_analysis *analysis);
void ipu_set_headline(struct ipu_analysis *analysis);
bool ipu_add_findings(struct ipu_analysis *analysis, struct error *err);
/* The baseline's report holds its facts. A saved one has its tables too, and no model. */
void ipu_add_comparison(struct ipu_analysis *analysis, const struct ipu_analysis *baseline);
/* Whether the report has nothing at all for it. */
bool ipu_view_is_missing(const struct ipu_analysis *analysis, enum ipu_view view);
/* Says what the view lacks, and which Poplar option captures it. */
void ipu_note_missing(struct ipu_analysis *analysis, enum ipu_view view);

bool ipu_view_summary(struct ipu_analysis *analysis, struct error *err);
bool ipu_view_memory(struct ipu_analysis *analysis, struct error *err);
bool ipu_view_liveness(struct ipu_analysis *analysis, struct error *err);
bool ipu_view_program(struct ipu_analysis *analysis, struct error *err);
bool ipu_view_execution(struct ipu_analysis *analysis, struct error *err);

/* Parts of those views. */
void ipu_add_tile_charts(struct ipu_analysis *analysis);
bool ipu_add_variables(struct ipu_analysis *analysis, struct error *err);
bool ipu_add_allocations(struct ipu_analysis *analysis, struct error *err);
void ipu_add_vertices_and_exchanges(struct ipu_analysis *analysis);
void ipu_add_step_details(struct ipu_analysis *analysis, const size_t *steps, size_t count);
void ipu_add_fullest_tile_peak(struct ipu_analysis *analysis);
bool ipu_add_timeline(struct ipu_analysis *analysis, struct error *err);
/* The report takes the model over, to read it when the attachments are saved. */
void ipu_attach_traces(struct ipu_analysis *analysis);

/* Cells */

struct value ipu_amount(uint64_t amount); /* null for IPU_UNKNOWN */
struct value ipu_sum(struct ipu_spread spread);
struct value ipu_max(struct ipu_spread spread);
struct value ipu_share(uint64_t part, uint64_t whole);
struct value ipu_measure_sum(const struct ipu_model *model, enum ipu_measure measure,
                             struct ipu_range tiles);
struct value ipu_step_id(const struct ipu_model *model, size_t step);
/* "file:line" of the outermost context that has one, which is nearest to the user's own code. */
const char *ipu_source(struct ipu_model *model, uint64_t debug_id);
const char *ipu_program_source(struct ipu_model *model, size_t program);
struct ipu_spread ipu_program_estimate(const struct ipu_model *model,
                                       const struct ipu_program *program);
/* "the device", "IPU 1", "tile 7" or "tiles 3, 8-11" */
const char *ipu_selection_name(struct ipu_model *model);
/* "IPU 1", or "the device" where spans do not tell them apart */
const char *ipu_span_owner(struct ipu_model *model, size_t ipu);
/* Which of an IPU's tracks shows the span. */
const char *ipu_span_track(const struct ipu_span *span);
/* "step 12", which links its rows and points; NULL for INDEX_NONE. */
const char *ipu_step_key(struct ipu_model *model, size_t step);
/* "step 12 (its name)" */
const char *ipu_step_name(struct ipu_model *model, size_t step);
/* Whether there is no search, or one of the texts, which may be NULL, contains it, ignoring
 * case. */
bool ipu_matches(const char *search, const char *const *texts, size_t count);

/* Tables and charts */

/* How many of a ranked table's rows --top-n leaves; a note under it says when that is not all. */
size_t ipu_rows_kept(const struct ipu_analysis *analysis, struct table *table, size_t count);
/* values[x] for each x of the range, unless they are NULL. A long series keeps its peaks. */
void ipu_add_series(struct chart *chart, const char *label, const char *key,
                    enum series_style style, const uint64_t *values, struct ipu_range range);
/* A chart with the tiles along its x axis. */
struct chart *ipu_add_tile_chart(struct ipu_analysis *analysis, const char *name, const char *title,
                                 const char *unit);
/* A table of debug contexts, and a row for it. `step` fills a column that the caller added. */
struct table *ipu_add_context_table(struct ipu_analysis *analysis, const char *name,
                                    const char *title, size_t preview_rows);
void ipu_add_context_row(struct ipu_model *model, struct table *table,
                         const struct ipu_debug_context *context, struct value step);

/* A debug file may have a cycle in its contexts' parents. */
enum { IPU_MOST_ANCESTORS = 64 };

#endif
