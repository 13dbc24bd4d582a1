#include "simulate/minimize/minimize_report.h"

#include "base/number.h"
#include "simulate/run/run_report.h"

#include <stdlib.h>
#include <string.h>

static struct value slack_value(double slack)
{
    return slack < 1e9 && slack == floor(slack) ? value_int((int64_t)slack)
                                                : value_real(slack); /* null for any */
}

/* The run that stands behind the depths: the answer's own, or the cheapest that passed so far. */
static const struct journal_entry *best_trial(const struct minimization *work)
{
    const struct journal *journal = &work->evaluator.journal;
    const struct journal_entry *best = work->answer_count ? work->answers[0] : NULL;
    for (size_t i = 0; !best && i < journal->count; i++) {
        const struct journal_entry *entry = journal->entries[journal->count - 1 - i];
        bool same_run = entry->status == RUN_PASSED;
        for (size_t g = 0; g < journal->gauge_count; g++)
            same_run &= entry->depths[g] == work->search.depths[g] ||
                        (work->search.depths[g] > entry->peaks[g] &&
                         (!entry->depths[g] || entry->depths[g] > entry->peaks[g]));
        best = same_run ? entry : NULL;
    }
    return best;
}

static void add_streams(const struct minimization *work, const struct journal_entry *trial,
                        struct report *report)
{
    struct run_result shown = work->evaluator.references[0];
    shown.streams = mem_alloc(shown.stream_count, sizeof *shown.streams);
    for (size_t i = 0; i < shown.stream_count; i++) {
        shown.streams[i] = work->evaluator.references[0].streams[i];
        if (trial) {
            shown.streams[i].stalled_cycles = trial->stalls[i];
            shown.streams[i].moved_until = trial->moved_until[i];
        }
        if (work->evaluator.bench->port_map.streams[i].is_source && shown.streams[i].stalled_cycles)
            report_add_note(report, "These depths make a source wait. If yours cannot, such as an "
                                    "ADC, set stallable = false in its [stream] section.");
    }
    run_report_streams(work->evaluator.bench, &shown, report);
    free(shown.streams);
}

static bool is_bounded(const struct minimization *work, const struct journal_entry *entry)
{
    for (size_t i = 0; i < work->sizing.count; i++)
        if (!entry->depths[work->gauge_of_row[i]])
            return false;
    return true;
}

static void add_trials(const struct minimization *work, uint64_t unbounded_cycles,
                       struct report *report)
{
    static const struct column columns[] = {
        {.name = "trial", .style = STYLE_ID},
        {.name = "slack", .help = "In percent; unknown means any"},
        {.name = "bits", .help = "Of all FIFOs, as they were tried"},
        {.name = "verdict"},
        {.name = "cycles", .help = "For a late trial, projected from its pace when it was stopped"},
    };
    const struct journal *journal = &work->evaluator.journal;
    struct table *table = report_add_table(report, "trials", "Trials", columns, COUNT_OF(columns));
    struct chart *chart = report_add_chart(
        report,
        (struct chart_spec){.kind = CHART_LINES,
                            .name = "trials",
                            .title = "Memory against speed, for each trial that did not get stuck",
                            .x_label = "All FIFOs (bits)",
                            .y_label = "Length of the run (cycles)",
                            .log_x = true});
    size_t passed = chart_add_series(chart, "Passed", NULL, SERIES_POINTS),
           late = chart_add_series(chart, "Late (projected)", NULL, SERIES_POINTS);
    double least = HUGE_VAL, most = 0;
    table->preview_rows = 0;
    for (size_t i = 0; i < journal->count; i++) {
        const struct journal_entry *entry = journal->entries[i];
        uint64_t bits = search_total_bits(&work->search, entry->depths);
        char *key = mem_format("trial %zu", i + 1);
        TABLE_ADD_ROW(table, key, value_count(i + 1), slack_value(entry->slack),
                      value_if(is_bounded(work, entry), value_count(bits)),
                      value_text(run_status_label(entry->status)),
                      value_if(entry->cycles, value_count(entry->cycles)));
        if (entry->cycles && is_bounded(work, entry)) {
            chart_add_keyed_point(chart, entry->status == RUN_PASSED ? passed : late,
                                  (struct point){(double)bits, (double)entry->cycles, key});
            least = fmin(least, (double)bits);
            most = fmax(most, (double)bits);
        }
        free(key);
    }
    size_t limit = chart_add_series(chart, "Unbounded", NULL, SERIES_LIMIT);
    chart_add_point(chart, limit, least, (double)unbounded_cycles);
    chart_add_point(chart, limit, most > 0 ? most : HUGE_VAL, (double)unbounded_cycles);
}

static void add_tradeoff(const struct minimization *work, const struct minimize_options *options,
                         struct report *report)
{
    static const struct column columns[] = {{.name = "slack", .heading = "slack (%)"},
                                            {.name = "cycles"},
                                            {.name = "words"},
                                            {.name = "bits"}};
    static const struct column depth_columns[] = {
        {.name = "slack"}, {.name = "fifo"}, {.name = "depth"}, {.name = "caveat"}};
    struct table *table =
        report_add_table(report, "tradeoff", "Speed against memory", columns, COUNT_OF(columns));
    struct table *depths = report_add_table(report, "tradeoff_depths", "Depths at each slack",
                                            depth_columns, COUNT_OF(depth_columns));
    depths->preview_rows = 0;
    for (size_t i = 0; i < work->answer_count; i++) {
        const struct journal_entry *answer = work->answers[i];
        struct value slack =
            options->slacks[i] == SLACK_ANY ? value_text("any") : slack_value(options->slacks[i]);
        uint64_t words = 0;
        for (size_t g = 0; g < work->sizing.count; g++) {
            words += answer->depths[work->gauge_of_row[g]];
            TABLE_ADD_ROW(depths, work->sizing.fifos[g].name, slack,
                          value_text(work->sizing.fifos[g].name),
                          value_count(answer->depths[work->gauge_of_row[g]]),
                          value_text(work->verified ? NULL : "not_verified"));
        }
        TABLE_ADD_ROW(table, NULL, slack, value_count(answer->cycles), value_count(words),
                      value_count(search_total_bits(&work->search, answer->depths)));
    }
}

static void set_headline(const struct minimization *work, double slack, struct report *report)
{
    uint64_t words = 0, peak_words = 0, bits = 0, peak_bits = 0;
    for (const struct sized_fifo *fifo = work->sizing.fifos;
         fifo < work->sizing.fifos + work->sizing.count; fifo++) {
        words += fifo->depth;
        bits += fifo->depth * fifo->width;
        peak_words += fifo->peak_depth;
        peak_bits += fifo->peak_depth * fifo->width;
    }
    double saving = 1 - (double)bits / (double)peak_bits;
    report_set_styled_fact(
        report, (struct fact){"memory_saved", "Memory saved", value_real(saving), STYLE_PERCENT});
    struct text text = {0};
    text_format(&text, "%s%s words ", work->answer_count ? "" : "Interrupted. So far, ",
                number_grouped(words).text);
    if (slack == SLACK_ANY)
        text_append(&text, "avoid deadlock");
    else if (slack > 0)
        text_format(&text, "keep within %g%% of full speed", slack);
    else
        text_append(&text, "keep full speed");
    if (words == peak_words && bits == peak_bits)
        text_append(&text, ", just as by peak: there is nothing to save");
    else
        text_format(&text, ", where sizing by peak takes %s", number_grouped(peak_words).text);
    if (saving > 0)
        text_format(&text, ": %.1f%% less memory", fmin(100 * saving, 99.9));
    if (!work->answer_count)
        text_append(&text, ". Run the same command again to go on from here.");
    else
        text_format(&text,
                    ". These depths pass, and lowering any one by 1 fails%s. That holds for the "
                    "simulated stimulus%s.",
                    work->search.order_count < work->sizing.count ? ", fixed ones aside" : "",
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
        all_ideal &= bench->gauges[i].latency == 1;
        if (work->sizing.fifos[row].depth > work->sizing.fifos[row].peak_depth &&
            !work->fifos[i].is_fixed && work->search.depths[i] > work->fifos[i].floor)
            report_add_note(report, "A FIFO may need more than by peak, since it now holds words "
                                    "that used to wait in another.");
        if (!work->fifos[i].is_fixed && work->fifos[i].floor > 1 &&
            work->search.depths[i] == work->fifos[i].floor)
            report_add_note(report, "A FIFO that stands at its min_depth was not tried any lower.");
    }
    if (all_ideal)
        report_add_note(report, "Every FIFO has a latency of 1 here, and real ones take 2 to 7 "
                                "cycles. Set yours, as with --set 'gauge.*.latency=2'.");
    if (bench->stimuli.count > 1)
        report_add_note(report,
                        "All %zu seeds and stimuli pass. Cycles and stalls are the most of any.",
                        bench->stimuli.count);
}

void minimize_report(const struct minimization *work, const struct minimize_options *options,
                     struct report *report)
{
    const struct testbench *bench = work->evaluator.bench;
    const struct journal_entry *trial = best_trial(work);
    uint64_t unbounded_cycles = 0;
    for (size_t i = 0; i < bench->stimuli.count; i++)
        unbounded_cycles =
            MAX(unbounded_cycles, testbench_cycles(bench, &work->evaluator.references[i]));
    report_set_fact(report, "cycles_unbounded", "Cycles, unbounded", value_count(unbounded_cycles));
    report_set_fact(report, "cycles", "Cycles at these depths",
                    value_count(trial ? trial->cycles : unbounded_cycles));
    report_set_fact(report, "slack", NULL, slack_value(options->slacks[0]));
    report_set_fact(report, "verified", "Verified", value_bool(work->verified));
    report_set_fact(report, "minimal", NULL, value_bool(work->answer_count > 0));
    report_set_fact(report, "runs", "Runs", value_count(bench->runs));
    report_set_fact(report, "resumed_trials",
                    work->evaluator.journal.resumed ? "Trials resumed" : NULL,
                    value_count(work->evaluator.journal.resumed));
    set_headline(work, options->slacks[0], report);
    depth_report_add(&work->sizing, report);
    struct table *depths = report->tables[0];
    depths->columns[table_find_column(depths, "bits_saved")].detail = false;
    depths->columns[table_find_column(depths, "frames")].detail = true;
    if (options->folding)
        folding_merge(options->folding, &work->sizing, report);
    if (options->slack_count > 1)
        add_tradeoff(work, options, report);
    add_streams(work, trial, report);
    add_trials(work, unbounded_cycles, report);
    add_notes(work, report);
}
