#include "fifo/sizing/depth_policy.h"

#include "base/number.h"
#include "fifo/analysis/findings.h"
#include "fifo/present/explain.h"

#include <string.h>

static bool is_unbounded_phase(const struct fifo *fifo)
{
    return fifo->phase && strcmp(fifo->phase, PHASE_UNBOUNDED) == 0;
}

static void drop_other_phases(struct fifo_set *set, struct report *report)
{
    size_t kept = 0;
    for (size_t i = 0; i < set->fifo_count; i++) {
        struct fifo *fifo = &set->fifos[i];
        if (!fifo->phase || is_unbounded_phase(fifo)) {
            set->fifos[kept++] = *fifo;
            continue;
        }
        report_add_note(report, "The depths come from %s; the logs of %s were not read.",
                        PHASE_UNBOUNDED, fifo->phase);
        graph_free(&set->designs[fifo->design].graph);
        fifo_free(fifo);
    }
    set->fifo_count = kept;
    fifo_set_connect(set);
}

bool depth_policy_choose_phase(struct fifo_set *set, struct report *report, struct error *err)
{
    for (size_t i = 0; i < set->fifo_count; i++) {
        if (is_unbounded_phase(&set->fifos[i])) {
            drop_other_phases(set, report);
            break;
        }
    }
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++)
        if (strcmp(fifo->key, fifo->name) != 0)
            return error_at(err, fifo->path, 0,
                            "another log is of a FIFO called %s too; size one run at a time",
                            fifo->name);
    return true;
}

static uint64_t with_margin(uint64_t words, double percent)
{
    /* With a rounding margin, so that 10% of 100 is 10 although 0.1 is not exact. */
    return words + (uint64_t)ceil(fmin((double)words * percent / 100 * (1 - 1e-12), UINT32_MAX));
}

static uint64_t choose_depth(const struct fifo_stats *stats, struct size_options options)
{
    if (options.policy == POLICY_FINN) {
        uint64_t peak = with_margin(stats->max_occupancy, options.margin_percent);
        return peak <= 2 ? 2 : MAX(peak, 32);
    }
    uint64_t depth = with_margin(stats->depth, options.margin_percent);
    return options.policy == POLICY_POW2 ? number_round_up_to_power_of_two(depth) : depth;
}

static const char *caveat_of(const struct fifo *fifo)
{
    const struct fifo_stats *stats = &fifo->stats;
    if (!stats->complete || fifo->faults.torn_line || fifo->faults.gzip_cut)
        return stats->growth.trend == TREND_RISING ? "accumulating, incomplete_log"
                                                   : "incomplete_log";
    if (stats->growth.trend == TREND_RISING)
        return "accumulating";
    if (fifo->faults.wrong_words || fifo->faults.crowded_words)
        return "data_mismatch";
    if (fifo->faults.summary_disagreement)
        return "summary_mismatch";
    if (stats->full_cycles || (fifo->capacity && stats->max_occupancy >= fifo->capacity))
        return "ran_full";
    if (stats->knowledge == KNOWS_COUNTS && stats->resets)
        return "after_reset";
    return stats->words_in ? NULL : "never_used";
}

struct sizing depth_policy_apply(const struct fifo_set *set, struct size_options options,
                                 struct report *report)
{
    static const char *const policies[] = {"exact", "pow2", "finn"};
    struct sizing sizing = {mem_alloc(set->fifo_count, sizeof *sizing.fifos),
                            .count = set->fifo_count};
    for (size_t i = 0; i < set->fifo_count; i++) {
        const struct fifo *fifo = &set->fifos[i];
        bool known = fifo->stats.knowledge >= KNOWS_COUNTS;
        sizing.fifos[i] = (struct sized_fifo){
            .name = fifo->name,
            .scope = fifo->scope,
            .width = fifo->width,
            .frame_words =
                options.frames ? fifo->stats.words_in / options.frames : fifo->frame_words,
            .peak_depth = known ? fifo->stats.depth : 0,
            .depth = known ? choose_depth(&fifo->stats, options) : 0,
            .caveat = caveat_of(fifo)};
        if (fifo->stats.knowledge == KNOWS_COUNTS)
            report_add_note(report, "A plain log gives its peak plus 1, and cannot show whether "
                                    "that peak grows with the run.");
    }
    findings_of_logs(set, report);
    findings_of_growth(set, report);
    for (size_t i = 0; i < set->design_count; i++)
        findings_of_ending(set, i, report);
    fifo_set_explain_names(set, report);
    report_set_fact(report, "policy", "Policy", value_text(policies[options.policy]));
    report_set_fact(report, "margin_percent", options.margin_percent > 0 ? "Margin (%)" : NULL,
                    value_real(options.margin_percent));
    return sizing;
}

void depth_policy_set_headline(const struct sizing *sizing, struct report *report)
{
    uint64_t words = 0;
    size_t doubtful = 0;
    for (size_t i = 0; i < sizing->count; i++) {
        words += sizing->fifos[i].depth;
        doubtful += sizing->fifos[i].caveat != NULL;
    }
    report_set_headline(report, "Sized by peak, %zu FIFO%s take%s %s word%s in all.", sizing->count,
                        plural(sizing->count), sizing->count == 1 ? "s" : "",
                        number_grouped(words).text, plural(words));
    if (doubtful)
        report_set_headline(report, "%s %zu of these depths cannot be trusted: see the caveats.",
                            report->headline, doubtful);
}
