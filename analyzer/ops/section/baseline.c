#include "ops/section/baseline.h"

#include "base/number.h"
#include "ops/section/sections.h"
#include "report/compare.h"
#include "report/data/baseline.h"

enum { CHANGES_PREVIEW = 8 };
static const double SLOWER_FACTOR = 1.1, NOTABLE_SHARE = 0.01;

/* Problems in the baseline's files affect the comparison, so they are reported too. */
static bool read_profile(const struct profile_request *request, struct report *old,
                         struct error *err)
{
    struct profile *profile = profile_load(request, err);
    if (!profile)
        return false;
    struct pivot pivot;
    pivot_build(&pivot, profile, 0);
    section_all_operators(old, &pivot);
    section_shape_totals(old, &pivot);
    section_inputs(old, profile);
    pivot_free(&pivot);
    profile_free(profile);
    return true;
}

static bool holds_profile(const char *folder, const void *context)
{
    (void)folder; /* the request names it */
    const struct profile_request *request = context;
    struct sources sources;
    struct error ignored;
    bool found = sources_find(&sources, request->sources, &ignored);
    sources_free(&sources);
    return found;
}

/* Compares means, so that a run does not count as slower just for having more steps. */
static void report_regressions(struct report *report, const struct table *changes, double whole)
{
    for (size_t i = 0; i < changes->row_count; i++) {
        double was = value_number(table_cell(changes, i, "mean_us_baseline"));
        double now = value_number(table_cell(changes, i, "mean_us"));
        double lost = (now - was) * value_number(table_cell(changes, i, "calls"));
        if (!(was > 0 && now > SLOWER_FACTOR * was && lost >= NOTABLE_SHARE * whole))
            continue;
        struct value shapes = table_cell(changes, i, "Input Shapes");
        struct op_type type = {.name = table_cell(changes, i, "OP Type").text};
        struct shape_group group = {.type = &type,
                                    .shapes = shapes.kind == VALUE_TEXT ? shapes.text : NULL};
        add_shape_finding(
            report, "regression", SEVERITY_WARNING, &group,
            "A call takes %s µs, against %s µs in the baseline (+%.0f%%), which costs %.1f%% of "
            "compute time. Compare its pipe ratios, data types and formats in the two runs.",
            number_fixed(now, 1).text, number_fixed(was, 1).text, 100 * (now / was - 1),
            100 * lost / whole);
    }
}

static void compare(struct report *report, const struct report *old)
{
    static const char *const type[] = {"OP Type", NULL};
    static const char *const shape[] = {"OP Type", "Input Shapes", NULL};
    static const char *const type_figures[] = {"total_us", "mean_us", "calls", "p50_us", NULL};
    static const char *const shape_figures[] = {"total_us", "mean_us", "calls", "median_us", NULL};
    static const struct comparison by_type = {"operator_changes", "Changes by operator", type,
                                              type_figures, 3};
    static const struct comparison by_shape = {"shape_changes", "Changes by shape", shape,
                                               shape_figures, 2};
    const struct table *types = report_find_table(report, "operators");
    const struct table *shapes = report_find_table(report, "shape_totals");
    const struct table *old_types = report_find_table(old, "operators");
    const struct table *old_shapes = report_find_table(old, "shape_totals");
    struct table *type_changes = report_add_comparison(report, &by_type, old_types, types);
    struct table *shape_changes = report_add_comparison(report, &by_shape, old_shapes, shapes);
    bool both_have_calls = shapes->row_count && old_shapes->row_count;
    type_changes->preview_rows = CHANGES_PREVIEW;
    shape_changes->preview_rows = both_have_calls ? CHANGES_PREVIEW : 0;

    double now = table_sum(types, "total_us"), was = table_sum(old_types, "total_us");
    report_regressions(report, both_have_calls ? shape_changes : type_changes, now);
    report_set_fact(report, "compute_us_baseline", NULL, value_time(was));
    if (was > 0)
        report_set_headline(report,
                            "%s Compute time is %s µs, against %s µs in the baseline (%+.1f%%).",
                            report->headline, number_fixed(now, 1).text, number_fixed(was, 1).text,
                            100 * (now / was - 1));
}

bool baseline_compare(struct report *report, const struct profile_request *request,
                      struct error *err)
{
    struct report *old = report_new(report->command);
    static const char *const tables[] = {"operators", "shape_totals", NULL};
    struct baseline_spec spec = {BASELINE_INPUT_OTHER, holds_profile, request, tables};
    enum baseline_kind kind = baseline_open(request->sources.path, spec, old, err);
    bool ok = kind == BASELINE_RAW ? read_profile(request, old, err) : kind == BASELINE_SAVED;
    if (ok)
        compare(report, old);
    if (kind == BASELINE_SAVED && request->sources.steps.text)
        report_add_note(report, "--steps does not apply to a saved baseline, which keeps the steps "
                                "that it was made with.");
    for (size_t i = 0; ok && i < old->finding_count; i++)
        report_add_note(report, "In the baseline, %s: %s", old->findings[i].subject,
                        old->findings[i].message);
    report_free(old);
    return ok;
}
