#include "simulate/present/presentation.h"

#include "base/number.h"
#include "base/os/interrupt.h"
#include "fifo/latency/frames_report.h"
#include "fifo/sizing/folding_merge.h"

#include <inttypes.h>
#include <stdlib.h>

/* In a design with values as written, a gauge that has none saves nothing. */
static uint64_t baseline_of(const struct presentation *shown, const struct depth_setting *setting,
                            size_t fifo, struct sized_fifo row)
{
    if (setting->written)
        return shown->design->fifos[fifo].written_bits;
    row.depth = design_is_written(shown->design) ? row.depth : MAX(row.peak_depth, 1);
    return sized_bits(&row);
}

static void add_row(struct presentation *shown, size_t number, struct strings *unfilled,
                    struct report *report)
{
    const struct answer *answer = shown->answer;
    const struct setting_fifo *fifo = NULL;
    const struct depth_setting *setting = design_setting_of(shown->design, number, &fifo);
    if (!setting)
        return;
    size_t place = (size_t)(setting - shown->design->settings);
    struct sized_fifo row = answer_size_fifo(shown->design, setting, fifo,
                                             shown->solution->values[place], answer->final.levels);
    uint64_t words = answer->reference->levels[number].words_in,
             frames = answer->reference->frame_count;
    row.frame_words = frames && words % frames == 0 ? words / frames : 0;
    row.peak_depth = answer->peaks[number].required_depth;
    row.caveat =
        answer->peaks[number].words_in || answer->peaks[number].is_unseen ? NULL : "never_used";
    row.reason = present_reason(shown, setting, report);
    row.written_depth = setting->written && !setting_is_wire(setting, setting->written)
                            ? setting_capacity(setting, fifo, setting->written)
                            : 0;
    row.baseline_bits = baseline_of(shown, setting, number, row);
    if (answer->final.levels && shown->design->fifos[number].is_own &&
        !answer->final.levels[number].capacity && !fifo->extra && !row.is_wire)
        strings_add(unfilled, row.name);
    shown->depths[number] = row.depth;
    shown->baseline_bits += row.baseline_bits;
    *ARRAY_PUSH(shown->sizing.fifos, shown->sizing.count) = row;
}

static void add_facts(const struct presentation *shown, struct report *report)
{
    const struct answer *answer = shown->answer;
    const struct journal_entry *run = shown->solution->run;
    struct effort effort = problem_effort(answer->problem);
    size_t resumed = answer->journal.resumed;
    bool is_in_ns = shown->goal->is_in_ns;
    report_set_fact(report, "time_unit", NULL, value_text(goal_time_unit(shown->goal, 0)));
    report_set_fact(report, "cycles_unbounded",
                    is_in_ns ? "Time at full speed (ns)" : "Cycles at full speed",
                    value_if(answer->reference_cycles, value_count(answer->reference_cycles)));
    report_set_fact(report, "cycles",
                    is_in_ns ? "Time at these depths (ns)" : "Cycles at these depths",
                    run && run->cycles ? value_count(run->cycles) : value_null());
    report_set_fact(report, "slack", NULL, present_slack(shown->solution->slack));
    verdict_report(&shown->solution->verdict, report);
    report_set_fact(report, "rebuilt", design_is_written(shown->design) ? "Rebuilt" : NULL,
                    value_bool(answer->is_rebuilt));
    report_set_fact(report, "minimal", NULL, value_bool(answer->is_minimal));
    report_set_fact(report, "runs", "Runs", value_count(effort.runs));
    report_set_fact(report, "simulated_cycles", NULL,
                    value_if(effort.cycles, value_count(effort.cycles)));
    report_set_fact(report, "builds", effort.builds ? "Builds" : NULL, value_count(effort.builds));
    report_set_fact(report, "resumed_trials", resumed ? "Trials resumed" : NULL,
                    value_count(resumed));
    if (shown->goal->most_runs && effort.runs > shown->goal->most_runs)
        report_add_note(report, "It took more runs than --max-runs allows: those that measure full "
                                "speed and check the result are always made.");
}

static void note_shortage(const struct presentation *shown, struct report *report)
{
    const struct device_settings *device = &shown->goal->device;
    const struct {
        const char *key;
        uint64_t used, count;
    } memories[] = {{"luts", shown->totals.luts, device->luts},
                    {"bram18", shown->totals.bram18, device->bram18},
                    {"uram", shown->totals.uram, device->uram}};
    for (size_t i = 0; i < COUNT_OF(memories); i++)
        if (memories[i].used > memories[i].count)
            report_add_action(
                report,
                "These FIFOs do not fit: they take %s %s, and [device] has %s. Give up "
                "speed with --slack or --keep interval.",
                number_grouped(memories[i].used).text, memories[i].key,
                number_grouped(memories[i].count).text);
}

/* Depths that are free on an FPGA make a count of bits say little. */
static void add_cost(const struct presentation *shown, struct report *report)
{
    const struct goal *goal = shown->goal;
    const struct sizing_totals *totals = &shown->totals;
    const struct written_design *written = &shown->answer->written;
    double saving = 1 - (double)totals->bits / (double)shown->baseline_bits,
           share = goal_device_share(
               goal, (struct storage){NULL, totals->luts, totals->bram18, totals->uram});
    bool is_fpga = goal->cost == COST_FPGA,
         has_bits = design_has_widths(shown->design) && shown->baseline_bits;
    report_set_styled_fact(report,
                           (struct fact){"memory_saved",
                                         is_fpga || saving < 0 || !has_bits ? NULL : "Memory saved",
                                         value_if(has_bits, value_real(saving)), STYLE_PERCENT});
    report_set_styled_fact(report,
                           (struct fact){"device_share", NULL, value_real(share), STYLE_PERCENT});
    report_set_fact(report, "cost", NULL, value_text(cost_kind_names[goal->cost]));
    report_set_fact(report, "keep", NULL, value_text(kept_speed_names[goal->keep]));
    if (is_fpga)
        note_shortage(shown, report);
    if (!written->first)
        return;
    report_set_fact(report, "bits_as_written", has_bits ? "Original bits" : NULL,
                    value_if(has_bits, value_count(shown->baseline_bits)));
    report_set_fact(report, "cycles_as_written",
                    goal->is_in_ns ? "Original time (ns)" : "Original cycles",
                    value_if(written->cycles, value_count(written->cycles)));
    report_set_styled_fact(report,
                           (struct fact){"device_share_as_written", NULL,
                                         value_real(present_written_share(shown)), STYLE_PERCENT});
}

static void add_frames(const struct answer *answer, struct report *report)
{
    const struct frames *sized = &answer->final.frames, *reference = &answer->reference->frames;
    frames_report(sized, report);
    if (answer->written.first)
        frames_report_before(&answer->written.first->frames, "as_written", "in the original",
                             report);
    if (design_is_exact(answer->problem->design))
        frames_report_before(reference, "unbounded", "unbounded", report);
    if (!sized->count || !reference->count || !sized->has_inputs ||
        answer->problem->goal.keep != KEEP_INTERVAL)
        return;
    uint64_t now = frame_latency(&sized->kept[0]), before = frame_latency(&reference->kept[0]);
    report_set_fact(report, "latency_cost", "Added latency (cycles)",
                    value_int((int64_t)now - (int64_t)before));
    report_add_note(report, "The first frame takes %s cycle%s, against %s at full speed.",
                    number_grouped(now).text, plural(now), number_grouped(before).text);
}

static void note_setting(const struct presentation *shown, size_t number, struct report *report)
{
    const struct depth_setting *setting = &shown->design->settings[number];
    const struct reason *reason = &shown->answer->reasons[number];
    uint64_t value = shown->solution->values[number];
    if (reason->kind == REASON_KEEPS_MEMORY)
        report_add_note(report, "Once a FIFO was deep enough to need a slower kind of memory, the "
                                "search tried no depth that uses a faster kind.");
    if (shown->goal->cost == COST_FPGA || !setting->fifo_count)
        return;
    if (!shown->answer->written.first && reason->kind == REASON_FAILS &&
        value > shown->answer->peaks[setting->fifos[0].number].required_depth)
        report_add_note(report, "A FIFO may need more depth than its peak in the unbounded run, "
                                "since it now holds words that used to wait in another.");
    if (setting->is_exact && reason->kind == REASON_LEAST && value > 1 &&
        !setting->is_ladder_given && !design_model_latency(shown->design, setting, 0))
        report_add_note(report, "A FIFO that is at its min_depth was not tried any smaller.");
    if (!setting->has_origin || setting->origin.is_whole || value != 1 ||
        setting_capacity(setting, setting->fifos, 1) <= 2)
        return;
    char *place = setting_describe(setting);
    report_add_action(report,
                      "%s is a factor of the depth of %s, and cannot go below 1. A smaller "
                      "FIFO may do: write its depth as one number, and search again.",
                      place, design_setting_name(shown->design, setting));
    free(place);
}

static void add_notes(const struct presentation *shown, const struct strings *unfilled,
                      struct report *report)
{
    const struct answer *answer = shown->answer;
    bool are_ideal = !design_is_written(shown->design);
    for (size_t i = 0; i < shown->design->setting_count; i++)
        note_setting(shown, i, report);
    for (size_t i = 0; i < shown->design->fifo_count; i++)
        are_ideal &= !shown->depths[i] || (shown->design->fifos[i].latency == 1 &&
                                           !shown->design->fifos[i].described.is_modelled);
    if (are_ideal)
        report_add_action(report, "Every FIFO has a latency of 1 here, and real ones take 2 to 7 "
                                  "cycles. Set yours, as with --set 'gauge.*.latency=2'.");
    if (answer->is_budget_spent)
        report_add_action(report,
                          "The search stopped at --max-runs or --max-time%s. Run it again with a "
                          "higher limit and the same output folder, and it goes on from here.",
                          answer->is_minimal ? ", before it had tried every slack" : "");
    if (shown->goal->cost == COST_BITS && !shown->goal->counts_words && answer->was_long)
        report_add_note(
            report, "On an FPGA, a FIFO costs the same over a range of depths. "
                    "--cost fpga tries only the depths at which that changes, in far fewer runs.");
    if (!answer->problem->backend->can_lengthen && !answer->problem->backend->is_users)
        report_add_note(
            report,
            "The design makes its own input, so the depths could not be checked on a longer run.");
    char *list = strings_summary(unfilled, 8);
    if (unfilled->count)
        report_add_note(report,
                        "No run %s %s, so the depth shown is the number of entries in memory, "
                        "and not a measured capacity.",
                        answer->problem->backend->is_users ? "measured" : "could fill", list);
    free(list);
}

/* The journal keeps no words, so that trial is asked for again. That the smallest depths are
 * illegal is no news. */
static bool explain_illegal(const struct presentation *shown, struct report *report,
                            struct error *err)
{
    enum { LEAST_SURPRISING = 3 };
    const struct problem *problem = shown->answer->problem;
    bool ok = true;
    for (size_t i = 0; ok && !interrupt_signal() && i < shown->design->setting_count; i++) {
        const struct depth_setting *setting = &shown->design->settings[i];
        const struct reason *reason = &shown->answer->reasons[i];
        uint64_t number = reason->trial ? setting_number(setting, reason->below) : 0;
        if (number < LEAST_SURPRISING || reason->trial->status != RUN_NOT_BUILT)
            continue;
        struct outcome outcome;
        char *place = setting_describe(setting);
        ok = problem_run(
            problem,
            &(struct trial){reason->trial->values, FIFOS_REAL, .scenario.frames_factor = 1},
            &outcome, err);
        if (ok && outcome.complaint)
            report_add_note(report, "%s is illegal at %s: %s", place, number_grouped(number).text,
                            outcome.complaint);
        problem_forget(problem, &outcome);
        free(place);
    }
    return ok;
}

/* What the bench printed in each trial that gave a reason. */
static bool quote_trials(const struct presentation *shown, struct report *report, struct error *err)
{
    const struct backend *backend = shown->answer->problem->backend;
    struct text text = {0};
    bool ok = true;
    for (size_t i = 0; ok && backend->quote && i < shown->design->setting_count; i++) {
        const struct depth_setting *setting = &shown->design->settings[i];
        const struct reason *reason = &shown->answer->reasons[i];
        if (!reason->trial)
            continue;
        char *place = setting_describe(setting);
        text_format(&text, "==== With %s for %s, the design %s\n",
                    number_grouped(setting_number(setting, reason->below)).text, place,
                    run_status_verb(reason->trial->status));
        ok = backend->quote(backend->self, reason->trial->values, reason->trial->failed_on, &text,
                            err);
        free(place);
    }
    if (text.length)
        report_attach_text(report, "bench_output.txt", text.data);
    text_free(&text);
    return ok;
}

static void offer_thresholds(const struct answer *answer, struct report *report)
{
    const struct design *design = answer->problem->design;
    for (const struct depth_setting *setting = design->settings;
         setting < design->settings + design->setting_count; setting++) {
        if (!answer_suspects_too_high(answer, setting))
            continue;
        char *values = mem_format(" and 'values = 1..%" PRIu64 "'", setting->origin.value);
        report_add_action(
            report,
            "%s sizes no FIFO, and no lower value of it was tried. If it is a threshold, such as a "
            "watermark, add 'want = highest'%s under [parameter %s].",
            setting->origin.name, setting->is_ladder_given ? "" : values, setting->origin.name);
        free(values);
    }
}

static bool present_failure(const struct answer *answer, struct report *report, struct error *err)
{
    const struct backend *backend = answer->problem->backend;
    if (answer->failure && !backend->explain(backend->self, answer->failure, report, err))
        return false;
    report->design_failed = true;
    if (answer->circumstance)
        report_set_headline(report, "%s%s%s", report->headline ? report->headline : "",
                            report->headline ? " " : "", answer->circumstance);
    report_set_fact(report, "runs", NULL, value_count(problem_effort(answer->problem).runs));
    verdict_report(&answer->solutions[0].verdict, report);
    report_set_fact(report, "rebuilt", NULL, value_bool(false));
    offer_thresholds(answer, report);
    present_left_settings(answer->problem->design, report);
    traffic_list_report(&backend->traffic, report);
    return true;
}

bool present_answer(const struct answer *answer, const struct hls_streams *streams,
                    struct folding *folding, struct report *report, struct error *err)
{
    if (answer->has_failed)
        return present_failure(answer, report, err);
    const struct problem *problem = answer->problem;
    const struct solution *solution = answer->solutions;
    struct presentation shown = {
        answer,
        streams,
        problem->design,
        &problem->goal,
        solution,
        {.is_unverified = !verdict_is_verified(&solution->verdict),
         .has_no_graph = true,
         .shows_savings = problem->goal.cost == COST_BITS && !answer->written.first},
        .depths = mem_alloc(problem->design->fifo_count, sizeof(uint64_t))};
    struct strings unfilled = {0};
    for (size_t i = 0; i < problem->design->fifo_count; i++)
        add_row(&shown, i, &unfilled, report);
    shown.totals = sizing_add_up(&shown.sizing);
    add_facts(&shown, report);
    depth_report_add(&shown.sizing, report);
    add_cost(&shown, report);
    if (folding)
        folding_merge(folding, &shown.sizing, report);
    present_headline(&shown, report);
    if (streams->count)
        present_hls_files(&shown, report);
    bool ok = present_edits(&shown, report, err) && explain_illegal(&shown, report, err) &&
              quote_trials(&shown, report, err);
    present_traffic(&shown, report);
    if (problem->backend->describe)
        problem->backend->describe(
            problem->backend->self, answer->reference, &answer->final,
            solution->run ? solution->run->streams : answer->reference->streams, report);
    present_trials(&shown, report);
    add_frames(answer, report);
    add_notes(&shown, &unfilled, report);
    strings_free(&unfilled);
    free(shown.sizing.fifos);
    free(shown.depths);
    return ok;
}
