/* What an answer costs, against what, and how far it was checked. */
#include "simulate/present/presentation.h"

#include "base/number.h"

#include <stdlib.h>

double present_written_share(const struct presentation *shown)
{
    struct problem on_device = *shown->answer->problem;
    double share = 0;
    on_device.goal.cost = COST_FPGA;
    for (size_t i = 0; i < shown->design->setting_count; i++) {
        uint64_t written = shown->design->settings[i].written;
        share += problem_cost(&on_device, i, written ? written : shown->solution->values[i]);
    }
    return share;
}

static void describe_cost(const struct presentation *shown, struct text *text)
{
    const struct sizing_totals *totals = &shown->totals;
    if (shown->goal->cost == COST_FPGA) {
        struct storage storage = {NULL, totals->luts, totals->bram18, totals->uram};
        char *share = goal_describe_cost(shown->goal, goal_device_share(shown->goal, storage));
        text_format(text, "FIFOs of %s LUT%s, %s BRAM18 and %s UltraRAM, an estimated %s, ",
                    number_grouped(totals->luts).text, plural(totals->luts),
                    number_grouped(totals->bram18).text, number_grouped(totals->uram).text, share);
        free(share);
    } else if (!shown->sizing.count) {
        text_append(text, "These values ");
    } else if (shown->answer->written.first && design_has_widths(shown->design)) {
        text_format(text, "FIFOs of %s bit%s ", number_grouped(totals->bits).text,
                    plural(totals->bits));
    } else {
        text_format(text, "FIFOs of %s word%s ", number_grouped(totals->words).text,
                    plural(totals->words));
    }
    if (!shown->sizing.count && shown->solution->slack == SLACK_ANY)
        text_append(text, "work, at whatever speed");
    else
        goal_describe(shown->goal, shown->solution->slack, text);
}

static void compare_with_peaks(const struct presentation *shown, struct text *text)
{
    uint64_t peak_words = 0;
    double saving = 1 - (double)shown->totals.bits / (double)shown->baseline_bits;
    for (size_t i = 0; i < shown->sizing.count; i++)
        peak_words += shown->sizing.fifos[i].peak_depth;
    if (shown->totals.words == peak_words && saving <= 0)
        text_append(text, ", the same as sizing by peak: there is nothing to save");
    else
        text_format(text, ", where sizing by peak takes %s", number_grouped(peak_words).text);
    if (saving > 0)
        text_format(text, ": %.1f%% less memory", fmin(100 * saving, 99.9));
}

static void compare_with_written(const struct presentation *shown, bool is_generated,
                                 struct text *text)
{
    const struct written_design *written = &shown->answer->written;
    const struct journal_entry *run = shown->solution->run;
    double share = present_written_share(shown);
    text_append(text,
                is_generated ? ", where the design as generated " : ", where the original RTL ");
    uint64_t words = 0;
    for (size_t i = 0; i < shown->sizing.count; i++)
        words += shown->sizing.fifos[i].written_depth;
    if (!shown->sizing.count) {
        text_append(text, run_status_verb(written->status));
        return;
    }
    if (shown->goal->cost == COST_BITS)
        text_format(
            text, "has %s",
            number_grouped(design_has_widths(shown->design) ? shown->baseline_bits : words).text);
    else if (isfinite(share))
        text_format(text, "has %.3g%%", 100 * share);
    else
        text_append(text, "needs a kind of memory that the device lacks");
    if (written->status != RUN_PASSED)
        text_format(text, " and %s", run_status_verb(written->status));
    else if (run && run->cycles && written->cycles > run->cycles)
        text_format(text, " and takes %s %s instead of %s", number_grouped(written->cycles).text,
                    goal_time_unit(shown->goal, 0), number_grouped(run->cycles).text);
}

static bool has_edits(const struct presentation *shown)
{
    for (size_t i = 0; i < shown->design->setting_count; i++) {
        const struct depth_setting *setting = &shown->design->settings[i];
        if (setting->has_origin && shown->solution->values[i] != setting->written)
            return true;
    }
    return false;
}

static void describe_last_run(const struct presentation *shown, bool has_patch, struct text *text)
{
    bool has_models = false;
    for (size_t i = 0; i < shown->design->fifo_count; i++)
        has_models |= shown->design->fifos[i].is_vendor_model;
    if (!has_patch)
        text_append(text, " These depths pass");
    else if (shown->answer->problem->backend->is_users)
        text_format(text, " Your bench passes with %s",
                    has_edits(shown) ? "the patch" : "the sources unchanged");
    else
        text_format(text, " The %s sources were built and run%s",
                    has_edits(shown) ? "patched" : "unchanged",
                    has_models                  ? " with our models of the vendor's FIFOs"
                    : shown->answer->is_rebuilt ? " with the real FIFOs"
                                                : "");
}

static void describe_next_step(const struct presentation *shown, bool has_patch, struct text *text)
{
    bool any_fixed = false, any_high = false, any_margin = false;
    size_t emulated = 0, left = 0;
    for (size_t i = 0; i < shown->design->setting_count; i++) {
        bool has_margin = shown->answer->reasons[i].kind == REASON_MARGIN;
        any_margin |= has_margin;
        any_fixed |= shown->design->settings[i].is_fixed && !has_margin;
        any_high |= shown->design->settings[i].mirror > 0;
        left += shown->design->settings[i].why_left != NULL;
        emulated += shown->answer->reasons[i].is_of_stand_in;
    }
    if (left == shown->design->setting_count) {
        text_append(text, ".");
        return;
    }
    if (!shown->answer->is_minimal) {
        text_append(text, ", but the search stopped at its limit, and smaller ones may pass too.");
        return;
    }
    text_format(text, ", and %s%s%s%s.", emulated ? "it seems that " : "",
                shown->goal->cost == COST_FPGA ? "lowering any one to a cheaper step fails"
                : !has_patch                   ? "lowering any one by 1 fails"
                : any_high                     ? "no value can go one step further"
                                               : "no value can go one step lower",
                any_margin ? ", apart from the margin for metastability" : "",
                left        ? ", except perhaps those left unchanged"
                : any_fixed ? ", fixed ones aside"
                            : "");
    if (emulated)
        text_format(text, " For %zu value%s, that step was only emulated in a deeper FIFO.",
                    emulated, plural(emulated));
}

static void describe_traffic(const struct presentation *shown, struct text *text)
{
    const struct answer *answer = shown->answer;
    bool is_less = false;
    for (size_t i = 0; i < answer->tolerance_count; i++)
        is_less |= answer->tolerances[i].patched < answer->tolerances[i].written;
    if (shown->sizing.is_unverified)
        text_append(text, " But the answer is not verified: see below.");
    else if (answer->problem->backend->is_users)
        text_append(text, " That holds for the traffic of that bench.");
    else if (!answer->is_stressed)
        text_append(text, " That holds for the simulated traffic; no stress traffic was tried.");
    else
        text_format(text, " Under stress traffic the design works wherever it %s%s.",
                    answer->written.first ? "did before" : "does with unbounded FIFOs",
                    is_less ? ", up to the limits below" : "");
}

void present_headline(const struct presentation *shown, struct report *report)
{
    const struct design *design = shown->design;
    const struct journal_entry *run = shown->solution->run;
    bool has_patch = false, is_modelled = false, is_stopped = shown->answer->is_interrupted;
    for (size_t i = 0; i < design->setting_count; i++) {
        has_patch |= design->settings[i].has_origin;
        is_modelled |= design_model_latency(design, &design->settings[i], 0) > 0;
    }
    struct text text = {0};
    text_append(&text, is_stopped ? "Interrupted. So far, " : "");
    describe_cost(shown, &text);
    if (shown->answer->written.first)
        compare_with_written(shown, !has_patch, &text);
    else if (shown->goal->cost == COST_BITS)
        compare_with_peaks(shown, &text);
    text_append(&text, ".");
    if (is_stopped) {
        text_append(&text, " Run the same command again to go on from here.");
    } else if (run->status != RUN_PASSED) {
        text_append(&text, " But the patched sources fail: see below.");
    } else {
        describe_last_run(shown, has_patch, &text);
        describe_next_step(shown, has_patch, &text);
        describe_traffic(shown, &text);
    }
    if (is_modelled)
        text_append(&text, " The runs used a model of the generator's FIFOs.");
    report_set_headline(report, "%s", text.data);
    text_free(&text);
}
