#include "fifo/sizing/depth_policy.h"

#include "base/number.h"
#include "fifo/analysis/findings.h"
#include "fifo/present/explain.h"

#include <string.h>

static bool is_unbounded_phase(const struct fifo *fifo)
{
    return fifo->phase && strcmp(fifo->phase, PHASE_UNBOUNDED) == 0;
}

static void drop_other_phases(struct study *study, struct report *report)
{
    size_t kept = 0;
    for (size_t i = 0; i < study->fifo_count; i++) {
        struct fifo *fifo = &study->fifos[i];
        if (!fifo->phase || is_unbounded_phase(fifo)) {
            study->fifos[kept++] = *fifo;
            continue;
        }
        report_add_note(report, "The depths come from %s; the logs of %s were not read.",
                        PHASE_UNBOUNDED, fifo->phase);
        graph_free(&study->designs[fifo->design].graph);
        fifo_free(fifo);
    }
    study->fifo_count = kept;
    study_connect(study);
}

bool size_choose_phase(struct study *study, struct report *report, struct error *err)
{
    for (size_t i = 0; i < study->fifo_count; i++) {
        if (is_unbounded_phase(&study->fifos[i])) {
            drop_other_phases(study, report);
            break;
        }
    }
    for (const struct fifo *fifo = study->fifos; fifo < study->fifos + study->fifo_count; fifo++)
        if (strcmp(fifo->key, fifo->name) != 0)
            return error_at(err, fifo->path, 0,
                            "another log is of a FIFO called %s too; size one run at a time",
                            fifo->name);
    return true;
}

static uint64_t with_margin(uint64_t words, double percent)
{
    /* Less a hair, so that 10% of 100 is 10 although 0.1 is not exact. */
    return words + (uint64_t)ceil(fmin((double)words * percent / 100 * (1 - 1e-12), UINT32_MAX));
}

static uint64_t choose_depth(const struct figures *figures, struct size_options options)
{
    if (options.policy == POLICY_FINN) {
        uint64_t peak = with_margin(figures->max_occupancy, options.margin_percent);
        return peak <= 2 ? 2 : GREATER(peak, 32);
    }
    uint64_t depth = with_margin(figures->depth, options.margin_percent);
    return options.policy == POLICY_POW2 ? round_up_to_power_of_two(depth) : depth;
}

static const char *caveat_of(const struct fifo *fifo)
{
    const struct figures *figures = &fifo->figures;
    if (!figures->complete || fifo->faults.torn_line || fifo->faults.gzip_cut)
        return figures->growth.trend == TREND_RISING ? "accumulating, incomplete_log"
                                                     : "incomplete_log";
    if (figures->growth.trend == TREND_RISING)
        return "accumulating";
    if (fifo->faults.wrong_words || fifo->faults.crowded_words)
        return "data_mismatch";
    if (fifo->faults.summary_disagreement)
        return "summary_mismatch";
    if (figures->full_cycles || (fifo->bound && figures->max_occupancy >= fifo->bound))
        return "ran_full";
    if (figures->knowledge == KNOWS_COUNTS && figures->resets)
        return "after_reset";
    return figures->words_in ? NULL : "never_used";
}

struct sizing size_study(const struct study *study, struct size_options options,
                         struct report *report)
{
    static const char *const policies[] = {"exact", "pow2", "finn"};
    struct sizing sizing = {mem_alloc(study->fifo_count, sizeof *sizing.fifos), study->fifo_count};
    for (size_t i = 0; i < study->fifo_count; i++) {
        const struct fifo *fifo = &study->fifos[i];
        bool known = fifo->figures.knowledge >= KNOWS_COUNTS;
        sizing.fifos[i] = (struct sized_fifo){
            .name = fifo->name,
            .scope = fifo->scope,
            .width = fifo->width,
            .frame_words =
                options.frames ? fifo->figures.words_in / options.frames : fifo->frame_words,
            .peak_depth = known ? fifo->figures.depth : 0,
            .depth = known ? choose_depth(&fifo->figures, options) : 0,
            .caveat = caveat_of(fifo)};
        if (fifo->figures.knowledge == KNOWS_COUNTS)
            report_add_note(report, "A plain log gives its peak plus 1, and cannot show whether "
                                    "that peak grows with the run.");
    }
    findings_of_logs(study, report);
    findings_of_growth(study, report);
    for (size_t i = 0; i < study->design_count; i++)
        findings_of_ending(study, i, report);
    study_explain_names(study, report);
    report_set_fact(report, "policy", "Policy", value_text(policies[options.policy]));
    report_set_fact(report, "margin_percent", options.margin_percent > 0 ? "Margin (%)" : NULL,
                    value_real(options.margin_percent));
    return sizing;
}

void size_set_headline(const struct sizing *sizing, struct report *report)
{
    uint64_t words = 0;
    size_t doubtful = 0;
    for (size_t i = 0; i < sizing->count; i++) {
        words += sizing->fifos[i].depth;
        doubtful += sizing->fifos[i].caveat != NULL;
    }
    report_set_headline(report, "Sized by peak, %zu FIFO%s take%s %s words in all.", sizing->count,
                        plural(sizing->count), sizing->count == 1 ? "s" : "",
                        number_grouped(words).text);
    if (doubtful)
        report_set_headline(report, "%s %zu of these depths cannot be trusted: see the caveats.",
                            report->headline, doubtful);
}
