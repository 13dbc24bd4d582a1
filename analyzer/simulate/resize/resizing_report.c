#include "simulate/resize/resizing.h"

#include "base/number.h"

#include "simulate/minimize/search_report.h"
#include "simulate/resize/calibration.h"
#include "simulate/resize/edits.h"
#include "simulate/resize/setting_space.h"

#include <stdlib.h>

struct rows {
    const struct resizing *work;
    struct sizing sizing;
    size_t *gauges; /* for each row */
    struct setting_space space;
};

static uint64_t depth_at(const struct depth_settings *settings, const uint64_t *values,
                         size_t gauge)
{
    const struct setting_fifo *fifo = NULL;
    const struct depth_setting *setting = depth_settings_of(settings, gauge, &fifo);
    return setting_capacity(setting, fifo, values[setting - settings->items]);
}

static uint64_t depth_in(const void *context, const struct journal_entry *trial, size_t row)
{
    const struct rows *rows = context;
    return depth_at(rows->work->settings, trial->depths, rows->gauges[row]);
}

static uint64_t bits_in(const void *context, const struct journal_entry *trial)
{
    const struct rows *rows = context;
    uint64_t bits = 0;
    for (size_t row = 0; row < rows->sizing.count; row++)
        bits += depth_in(rows, trial, row) * rows->sizing.fifos[row].width;
    return bits;
}

static struct netlist_storage storage_in(const struct testbench *bench, size_t gauge)
{
    const struct bench_gauge *fifo = &bench->gauges[gauge];
    return fifo->ports
               ? netlist_storage_of(&bench->netlist, fifo->instance)
               : (struct netlist_storage){fifo->built_capacity, fifo->built_capacity * fifo->width};
}

static void add_row(struct rows *rows, size_t gauge, const struct depth_setting *setting,
                    struct strings *unfilled)
{
    const struct resizing *work = rows->work;
    const struct testbench *built = work->final.bench;
    struct sized_fifo row = minimize_describe_fifo(&work->reference->evaluator, gauge);
    row.depth = depth_at(work->settings, work->values, gauge);
    row.built_value = setting->has_origin ? work->values[setting - work->settings->items] : 0;
    if (built && setting->has_origin) {
        struct netlist_storage storage = storage_in(built, gauge);
        uint64_t measured = work->measured[gauge].capacity,
                 entries = fifo_entries(work->settings->bench, gauge, &built->netlist);
        row.depth = measured ? measured : entries;
        row.latency = work->measured[gauge].latency;
        row.memory_entries = storage.entries;
        row.memory_bits = storage.bits;
        if (!measured && built->gauges[gauge].ports)
            strings_add(unfilled, row.name);
    }
    row.reason = work->reasons[setting - work->settings->items];
    rows->gauges[rows->sizing.count] = gauge;
    *ARRAY_PUSH(rows->sizing.fifos, rows->sizing.count) = row;
}

static bool may_be_held_back(const struct resizing *work, const struct depth_setting *setting)
{
    const struct depth_evaluator *reference = &work->reference->evaluator;
    bool may =
        setting->is_coupled || !work->reference->has_passed || work->reference->has_lost_words;
    for (size_t i = 0; i < setting->fifo_count; i++) {
        size_t gauge = setting->fifos[i].gauge;
        may |= work->settings->bench->gauges[gauge].is_ready_unread;
        for (size_t run = 0; run < reference->bench->stimuli.count; run++)
            may |= reference->references[run].gauges[gauge].full_cycles > 0;
    }
    return may;
}

bool resizing_report_obstacles(const struct resizing *work, struct report *report)
{
    const struct depth_settings *settings = work->settings;
    bool any = settings->left_out.count > 0;
    for (size_t i = 0; i < settings->left_out.count; i++)
        report_add_finding(
            report, "not_verified", SEVERITY_WARNING, settings->left_out.items[i],
            "It was not sized: %s. Name the parameter of the top that sets it with "
            "[parameter NAME], or its own with 'depth' in [fifo]; or keep it as built "
            "with 'resize = false'.",
            settings->reasons.items[i]);
    for (const struct depth_setting *setting = settings->items;
         setting < settings->items + settings->count; setting++) {
        /* One that the search could lower was not what held the design back. */
        size_t number = (size_t)(setting - settings->items);
        if (!setting->raise_obstacle || !may_be_held_back(work, setting) ||
            (work->values[number] && work->values[number] < work->reference->values[number]))
            continue;
        char *place = setting_describe(setting);
        report_add_finding(
            report, "not_verified", SEVERITY_WARNING,
            setting->fifo_count ? settings->bench->gauges[setting->fifos[0].gauge].name
                                : setting->origin.name,
            "%s could not be made larger, since %s. So a deeper FIFO might do better "
            "than what is called full speed here. If that is its limit, say so with "
            "'values'.",
            place, setting->raise_obstacle);
        free(place);
        any = true;
    }
    return any;
}

static uint64_t bits_as_written(const struct rows *rows)
{
    uint64_t bits = 0;
    for (size_t row = 0; row < rows->sizing.count; row++) {
        const struct sized_fifo *fifo = &rows->sizing.fifos[row];
        const struct testbench *bench = rows->work->settings->bench;
        uint64_t own = storage_in(bench, rows->gauges[row]).bits;
        bits += !fifo->built_value ? fifo->depth * fifo->width
                : own              ? own
                      : fifo_entries(bench, rows->gauges[row], &bench->netlist) * fifo->width;
    }
    return bits;
}

static void describe_cost(const struct rows *rows, uint64_t written_bits, struct report *report,
                          struct text *text)
{
    const struct resizing *work = rows->work;
    const struct goal *goal = &work->options->goal;
    if (goal->cost == COST_BITS) {
        text_format(text, "%s bits of FIFO ",
                    number_grouped((uint64_t)report_fact(report, "total_bits").integer).text);
        goal_describe(goal, work->options->slacks[0], text);
        text_format(text, ", where the RTL as written has %s", number_grouped(written_bits).text);
        return;
    }
    search_describe_device_use(goal, work->options->slacks[0], report, text);
    double share =
        work->as_written ? search_cost(&rows->space.space, work->as_written->depths) : HUGE_VAL;
    report_set_styled_fact(
        report, (struct fact){"device_share_as_written", NULL, value_real(share), STYLE_PERCENT});
    if (isfinite(share))
        text_format(text, ", where the RTL as written has %.3g%%", 100 * share);
    else
        text_append(text, work->as_written
                              ? ", where the RTL as written needs a memory that it lacks"
                              : "");
}

static void set_headline(const struct rows *rows, bool is_rebuilt, struct report *report)
{
    const struct resizing *work = rows->work;
    const struct journal_entry *before = work->as_written;
    bool worked = before && before->status == RUN_PASSED;
    uint64_t bits = bits_as_written(rows), cycles = (uint64_t)report_fact(report, "cycles").integer;
    report_set_fact(report, "bits_as_written", "Bits as written", value_count(bits));
    report_set_fact(report, "cycles_as_written", "Cycles as written",
                    value_if(worked, value_count(worked ? before->cycles : 0)));
    double saving = 1 - value_number(report_fact(report, "total_bits")) / (double)bits;
    report_set_styled_fact(
        report,
        (struct fact){"memory_saved",
                      saving >= 0 && work->options->goal.cost == COST_BITS ? "Memory saved" : NULL,
                      value_real(saving), STYLE_PERCENT});
    struct table *depths = report->tables[0];
    depths->columns[table_find_column(depths, "bits_saved")].detail = true; /* against the peaks */
    struct text text = {0};
    text_append(&text, work->answer_count ? "" : "Interrupted. So far, ");
    describe_cost(rows, bits, report, &text);
    if (before && !worked)
        text_append(&text, before->status == RUN_DEADLOCK ? " and deadlocks"
                                                          : " and does not give the right words");
    else if (worked && before->cycles > cycles)
        text_format(&text, " and takes %s cycles instead of %s",
                    number_grouped(before->cycles).text, number_grouped(cycles).text);
    if (!work->answer_count)
        text_append(&text, ". Run the same command again to go on from here.");
    else if (!is_rebuilt)
        text_append(&text, ". But the patched sources fail: see below.");
    else
        text_format(
            &text,
            ". The patched sources were built and run%s, %s. That holds for the simulated "
            "stimulus%s.",
            rebuild_is_real(work->settings) ? " with the real FIFOs" : "",
            !work->is_minimal
                ? "but the search stopped at its limit, and smaller values may pass too"
            : work->options->goal.cost == COST_FPGA ? "and no setting can go one step of cost lower"
                                                    : "and no setting can go one step lower",
            rows->sizing.is_unverified ? ", but the answer is not verified: see below" : "");
    report_set_headline(report, "%s", text.data);
    text_free(&text);
}

static void note_spent_factors(const struct resizing *work, struct report *report)
{
    for (size_t i = 0; i < work->settings->count; i++) {
        const struct depth_setting *setting = &work->settings->items[i];
        if (!setting->has_origin || setting->origin.is_whole || work->values[i] != 1 ||
            !setting->fifo_count || setting_capacity(setting, setting->fifos, 1) <= 2)
            continue;
        char *place = setting_describe(setting);
        report_add_note(report,
                        "%s is a factor of the depth of %s, and cannot go below 1. A smaller "
                        "FIFO may do: write its depth as one number, and search again.",
                        place, work->settings->bench->gauges[setting->fifos[0].gauge].name);
        free(place);
    }
}

bool resizing_report(const struct resizing *work, struct report *report, struct error *err)
{
    const struct depth_settings *settings = work->settings;
    struct rows rows = {work, .gauges = mem_alloc(settings->bench->gauge_count, sizeof(size_t))};
    struct strings unfilled = {0};
    setting_space_open(&rows.space, settings, &work->reference->evaluator);
    for (size_t i = 0; i < settings->bench->gauge_count; i++)
        if (depth_settings_of(settings, i, NULL))
            add_row(&rows, i, depth_settings_of(settings, i, NULL), &unfilled);
    const struct journal_entry *best =
        work->answer_count
            ? work->answers[0]
            : resizing_find(work, work->values, work->trial_kind, work->options->slacks[0]);
    bool is_rebuilt = work->answer_count && best->status == RUN_PASSED;
    if (work->answer_count && !is_rebuilt)
        report_add_finding(
            report, "not_verified", SEVERITY_WARNING, "rebuild",
            "The patched sources fail (%s)%s%s. Narrow the legal values with 'values'.",
            run_status_label(best->status), work->final.complaint ? ": " : "",
            work->final.complaint ? work->final.complaint : "");
    rows.sizing.is_unverified = resizing_report_obstacles(work, report) || !work->is_verified;
    search_report(&(struct search_summary){&work->reference->evaluator, work->options, &rows.sizing,
                                           best, work->answers, work->answer_count,
                                           work->is_minimal, depth_in, bits_in, &rows},
                  report);
    report_set_fact(report, "rebuilt", "Rebuilt",
                    value_bool(is_rebuilt && rebuild_is_real(settings)));
    report_set_fact(report, "builds", "Builds", value_count(settings->bench->builds));
    set_headline(&rows, is_rebuilt, report);
    note_spent_factors(work, report);
    char *list = strings_summary(&unfilled, 8);
    if (unfilled.count)
        report_add_note(report,
                        "No run could fill %s, so the depth shown is the length of the memory, not "
                        "a measured capacity.",
                        list);
    bool ok = edits_report(settings, work->values, !rows.sizing.is_unverified, report, err);
    free(list);
    strings_free(&unfilled);
    free(rows.sizing.fifos);
    free(rows.gauges);
    setting_space_close(&rows.space);
    return ok;
}
