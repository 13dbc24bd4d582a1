#include "simulate/minimize/search_report.h"

#include "base/number.h"
#include "simulate/run/run_report.h"

#include <stdlib.h>

static struct value slack_value(double slack)
{
    return slack < 1e9 && slack == floor(slack) ? value_int((int64_t)slack)
                                                : value_real(slack); /* null for any */
}

static void add_streams(const struct search_summary *work, const struct journal_entry *trial,
                        struct report *report)
{
    struct run_result shown = work->evaluator->references[0];
    shown.streams = mem_alloc(shown.stream_count, sizeof *shown.streams);
    for (size_t i = 0; i < shown.stream_count; i++) {
        shown.streams[i] = work->evaluator->references[0].streams[i];
        if (trial) {
            shown.streams[i].stalled_cycles = trial->stalls[i];
            shown.streams[i].moved_until = trial->moved_until[i];
        }
        if (work->evaluator->bench->port_map.streams[i].is_source &&
            !work->evaluator->bench->port_map.streams[i].is_control &&
            shown.streams[i].stalled_cycles)
            report_add_note(report, "These depths make a source wait. If yours cannot, such as an "
                                    "ADC, set stallable = false in its [stream] section.");
    }
    run_report_streams(work->evaluator->bench, &shown, report);
    free(shown.streams);
}

static void add_trials(const struct search_summary *work, uint64_t unbounded_cycles,
                       struct report *report)
{
    static const struct column columns[] = {
        {.name = "trial", .style = STYLE_ID},
        {.name = "slack", .help = "In percent; unknown means any"},
        {.name = "bits",
         .help = "Of all FIFOs as they were tried; one left unbounded counts at its peak plus 1"},
        {.name = "verdict"},
        {.name = "cycles",
         .help = "For a very late trial, projected from its pace when it was stopped"},
    };
    const struct journal *journal = &work->evaluator->journal;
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
           late = chart_add_series(chart, "Late", NULL, SERIES_POINTS);
    double least = HUGE_VAL, most = 0;
    table->preview_rows = 0;
    for (size_t i = 0; i < journal->count; i++) {
        const struct journal_entry *entry = journal->entries[i];
        uint64_t bits = work->bits_in(work->context, entry);
        char *key = mem_format("trial %zu", i + 1);
        TABLE_ADD_ROW(table, key, value_count(i + 1), slack_value(entry->slack), value_count(bits),
                      value_text(run_status_label(entry->status)),
                      value_if(entry->cycles, value_count(entry->cycles)));
        if (entry->cycles) {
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

static void add_tradeoff(const struct search_summary *work, const struct minimize_options *options,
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
        for (size_t g = 0; g < work->sizing->count; g++) {
            words += work->depth_in(work->context, answer, g);
            TABLE_ADD_ROW(depths, work->sizing->fifos[g].name, slack,
                          value_text(work->sizing->fifos[g].name),
                          value_count(work->depth_in(work->context, answer, g)),
                          value_text(work->sizing->is_unverified ? "not_verified" : NULL));
        }
        TABLE_ADD_ROW(table, NULL, slack, value_count(answer->cycles), value_count(words),
                      value_count(work->bits_in(work->context, answer)));
    }
}

static struct storage total_storage(const struct report *report)
{
    return (struct storage){.luts = (uint64_t)report_fact(report, "total_luts").integer,
                            .bram18 = (uint64_t)report_fact(report, "total_bram18").integer,
                            .uram = (uint64_t)report_fact(report, "total_uram").integer};
}

static void note_shortage(const struct device_settings *device, struct storage total,
                          struct report *report)
{
    const struct {
        const char *key;
        uint64_t used, count;
    } memories[] = {{"luts", total.luts, device->luts},
                    {"bram18", total.bram18, device->bram18},
                    {"uram", total.uram, device->uram}};
    for (size_t i = 0; i < COUNT_OF(memories); i++)
        if (memories[i].used > memories[i].count)
            report_add_note(report,
                            "These FIFOs do not fit: they take %s %s, and [device] has %s. Give up "
                            "speed with --slack or --keep interval.",
                            number_grouped(memories[i].used).text, memories[i].key,
                            number_grouped(memories[i].count).text);
}

/* Depths that are free on an FPGA make a count of bits say little. */
static void add_cost(const struct search_summary *work, struct report *report)
{
    const struct goal *goal = work->evaluator->goal;
    double saving = 1 - value_number(report_fact(report, "total_bits")) /
                            value_number(report_fact(report, "peak_bits")),
           share = goal_device_share(goal, total_storage(report));
    bool is_fpga = goal->cost == COST_FPGA;
    report_set_styled_fact(report, (struct fact){"memory_saved", is_fpga ? NULL : "Memory saved",
                                                 value_real(saving), STYLE_PERCENT});
    report_set_styled_fact(report,
                           (struct fact){"device_share", NULL, value_real(share), STYLE_PERCENT});
    report_set_fact(report, "cost", NULL, value_text(cost_kind_names[goal->cost]));
    report_set_fact(report, "keep", NULL, value_text(kept_speed_names[goal->keep]));
    struct table *depths = report->tables[0];
    depths->columns[table_find_column(depths, "bits_saved")].detail = is_fpga;
    depths->columns[table_find_column(depths, "frames")].detail = true;
    if (is_fpga)
        note_shortage(&goal->device, total_storage(report), report);
}

static void note_effort(const struct search_summary *work, struct report *report)
{
    enum { MANY_TRIALS = 100, MANY_SECONDS = 60 };
    const struct budget *budget = &work->evaluator->budget;
    if (budget->is_spent)
        report_add_note(report,
                        "The search stopped at its limit%s. With a higher one and the same "
                        "output folder, it reuses these trials.",
                        work->is_minimal ? ", before it had tried every slack" : "");

    if (budget->goal->cost == COST_BITS && (budget->earlier_trials >= MANY_TRIALS ||
                                            progress_clock() - budget->began_at >= MANY_SECONDS))
        report_add_note(
            report, "On an FPGA, a FIFO costs the same over a range of depths. "
                    "--cost fpga tries only the depths at which that changes, in far fewer runs.");
}

void search_report(const struct search_summary *work, struct report *report)
{
    const struct testbench *bench = work->evaluator->bench;
    const struct minimize_options *options = work->options;
    size_t resumed = work->evaluator->journal.resumed;
    uint64_t unbounded_cycles = 0;
    for (size_t i = 0; i < bench->stimuli.count; i++)
        unbounded_cycles =
            MAX(unbounded_cycles, testbench_cycles(bench, &work->evaluator->references[i]));
    report_set_fact(report, "cycles_unbounded", "Cycles at full speed",
                    value_count(unbounded_cycles));
    report_set_fact(report, "cycles", "Cycles at these depths",
                    value_count(work->best ? work->best->cycles : unbounded_cycles));
    report_set_fact(report, "slack", NULL, slack_value(options->slacks[0]));
    report_set_fact(report, "verified", "Verified", value_bool(!work->sizing->is_unverified));
    report_set_fact(report, "rebuilt", NULL, value_bool(false));
    report_set_fact(report, "minimal", NULL, value_bool(work->is_minimal));
    report_set_fact(report, "runs", "Runs",
                    value_count((bench->original ? bench->original : bench)->runs));
    report_set_fact(report, "resumed_trials", resumed ? "Trials resumed" : NULL,
                    value_count(resumed));
    depth_report_add(work->sizing, report);
    add_cost(work, report);
    note_effort(work, report);
    if (options->folding)
        folding_merge(options->folding, work->sizing, report);
    if (options->slack_count > 1)
        add_tradeoff(work, options, report);
    add_streams(work, work->best, report);
    add_trials(work, unbounded_cycles, report);
    testbench_report_graph(bench, NULL, report);
    if (bench->stimuli.count > 1)
        report_add_note(
            report, "All %zu seeds%s and stimuli pass. Cycles and stalls are the most of any.",
            bench->stimuli.count, bench->stimuli.items[0].clocks.any_drifts ? ", phases" : "");
}

void search_describe_device_use(const struct goal *goal, double slack, const struct report *report,
                                struct text *text)
{
    struct storage total = total_storage(report);
    char *share = goal_describe_cost(goal, goal_device_share(goal, total));
    text_format(text, "FIFOs of %s LUTs, %s BRAM18 and %s UltraRAM, an estimated %s, ",
                number_grouped(total.luts).text, number_grouped(total.bram18).text,
                number_grouped(total.uram).text, share);
    goal_describe(goal, slack, text);
    free(share);
}
