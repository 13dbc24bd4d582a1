#include "simulate/minimize/minimize_report.h"

#include "base/number.h"
#include "simulate/minimize/search_report.h"

#include <stdlib.h>
#include <string.h>

/* The run that stands behind the depths: the answer's own, or the cheapest that passed so far. */
static const struct journal_entry *best_trial(const struct minimization *work)
{
    const struct journal *journal = &work->evaluator.journal;
    const struct journal_entry *best = work->answer_count ? work->answers[0] : NULL;
    for (size_t i = 0; !best && i < journal->count; i++) {
        const struct journal_entry *entry = journal->entries[journal->count - 1 - i];
        bool same_run = entry->status == RUN_PASSED;
        for (size_t g = 0; g < journal->gauge_count; g++)
            same_run &= entry->depths[g] == work->found.values[g] ||
                        (work->found.values[g] > entry->peaks[g] &&
                         (!entry->depths[g] || entry->depths[g] > entry->peaks[g]));
        best = same_run ? entry : NULL;
    }
    return best;
}

static void describe_words(const struct minimization *work, double slack,
                           const struct report *report, struct text *text)
{
    uint64_t words = (uint64_t)report_fact(report, "total_words").integer,
             peak_words = (uint64_t)report_fact(report, "peak_words").integer;
    double saving = value_number(report_fact(report, "memory_saved"));
    text_format(text, "%s words ", number_grouped(words).text);
    goal_describe(work->evaluator.goal, slack, text);
    if (words == peak_words && saving <= 0)
        text_append(text, ", just as by peak: there is nothing to save");
    else
        text_format(text, ", where sizing by peak takes %s", number_grouped(peak_words).text);
    if (saving > 0)
        text_format(text, ": %.1f%% less memory", fmin(100 * saving, 99.9));
}

static void set_headline(const struct minimization *work, double slack, struct report *report)
{
    bool is_fpga = work->evaluator.goal->cost == COST_FPGA, any_fixed = false;
    struct text text = {0};
    for (size_t row = 0; row < work->sizing.count; row++)
        any_fixed |= work->search.space.variables[work->gauge_of_row[row]].is_fixed;
    text_append(&text, work->answer_count ? "" : "Interrupted. So far, ");
    if (is_fpga)
        search_describe_device_use(work->evaluator.goal, slack, report, &text);
    else
        describe_words(work, slack, report, &text);
    if (!work->answer_count)
        text_append(&text, ". Run the same command again to go on from here.");
    else
        text_format(&text, ". These depths pass, %s%s. That holds for the simulated stimulus%s.",
                    work->found.stage != SEARCH_DONE
                        ? "but the search stopped at its limit, and smaller ones may too"
                    : is_fpga ? "and lowering any one to a cheaper step fails"
                              : "and lowering any one by 1 fails",
                    any_fixed && work->found.stage == SEARCH_DONE ? ", fixed ones aside" : "",
                    work->verified      ? ""
                    : work->interrupted ? "; the last checks were interrupted"
                                        : ", but they are not verified: see below");
    report_set_headline(report, "%s", text.data);
    text_free(&text);
}

static void add_notes(const struct minimization *work, struct report *report)
{
    const struct testbench *bench = work->evaluator.bench;
    bool all_ideal = true;
    for (size_t row = 0; row < work->sizing.count; row++) {
        size_t i = work->gauge_of_row[row];
        const struct search_variable *variable = &work->search.space.variables[i];
        all_ideal &= bench->gauges[i].latency == 1 && !bench->gauges[i].is_modelled;
        if (gauge_search_keeps_memory(&work->search, i) &&
            !search_step_below(variable, work->found.values[i]))
            report_add_note(report, "A FIFO that needed a slower memory in one round of the search "
                                    "stays in it, and was not tried any lower afterwards.");
        if (work->evaluator.goal->cost == COST_FPGA)
            continue;
        if (work->sizing.fifos[row].depth > work->sizing.fifos[row].peak_depth &&
            work->found.stage == SEARCH_DONE && !variable->is_fixed &&
            work->found.values[i] > variable->ladder.least)
            report_add_note(report, "A FIFO may need more than by peak, since it now holds words "
                                    "that used to wait in another.");
        if (!variable->is_fixed && variable->ladder.least > 1 && !bench->gauges[i].is_modelled &&
            work->found.values[i] == variable->ladder.least)
            report_add_note(report, "A FIFO that stands at its min_depth was not tried any lower.");
    }
    if (all_ideal)
        report_add_note(report, "Every FIFO has a latency of 1 here, and real ones take 2 to 7 "
                                "cycles. Set yours, as with --set 'gauge.*.latency=2'.");
}

static uint64_t depth_in(const void *work, const struct journal_entry *trial, size_t row)
{
    return trial->depths[((const struct minimization *)work)->gauge_of_row[row]];
}

/* A FIFO that was left unbounded counts at the depth that would have given the same run. */
static uint64_t bits_in(const void *context, const struct journal_entry *trial)
{
    const struct minimization *work = context;
    uint64_t bits = 0;
    for (size_t row = 0; row < work->sizing.count; row++) {
        size_t i = work->gauge_of_row[row];
        bits += (trial->depths[i] ? trial->depths[i] : trial->peaks[i] + 1) *
                work->sizing.fifos[row].width;
    }
    return bits;
}

void minimize_report(const struct minimization *work, const struct minimize_options *options,
                     struct report *report)
{
    search_report(&(struct search_summary){&work->evaluator, options, &work->sizing,
                                           best_trial(work), work->answers, work->answer_count,
                                           work->found.stage == SEARCH_DONE, depth_in, bits_in,
                                           work},
                  report);
    set_headline(work, options->slacks[0], report);
    add_notes(work, report);
}
