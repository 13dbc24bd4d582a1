/* What the search tried, and what each slack buys. */
#include "simulate/present/presentation.h"

#include <stdlib.h>

struct value present_slack(double slack)
{
    return slack < 1e9 && slack == floor(slack) ? value_int((int64_t)slack)
                                                : value_real(slack); /* null for any */
}

static bool is_emulated(const struct journal *journal, const struct journal_entry *entry)
{
    return journal_fifos(journal, entry) == FIFOS_STAND_INS;
}

static void add_trials(const struct answer *answer, struct report *report)
{
    static const struct column columns[] = {
        {.name = "trial", .style = STYLE_ID},
        {.name = "slack", .help = "The slowdown that was allowed, in percent; empty for any"},
        {.name = "bits",
         .help =
             "Of all FIFOs as they would be built; one left unbounded counts at its peak plus 1"},
        {.name = "verdict", .help = "An emulated trial that passes has only proposed its values"},
        {.name = "cycles",
         .help = "For a very late trial, projected from its pace when it was stopped"},
        {.name = "emulated",
         .help = "Deeper FIFOs were made to refuse words at these depths. Other logic that follows "
                 "a depth, such as credits, kept its larger value"},
    };
    bool has_emulated = false;
    for (size_t i = 0; i < answer->journal.count; i++)
        has_emulated |= is_emulated(&answer->journal, answer->journal.entries[i]);
    struct table *table = REPORT_ADD_TABLE(report, "trials", "Trials", columns, 0);
    struct chart *chart = report_add_chart(
        report, (struct chart_spec){
                    .kind = CHART_LINES,
                    .name = "trials",
                    .title = "Memory against speed, for each trial that passed or was late",
                    .x_label = "All FIFOs (bits)",
                    .y_label = answer->problem->goal.is_in_ns ? "Length of the run (ns)"
                                                              : "Length of the run (cycles)",
                    .note = has_emulated
                                ? "Emulated trials are left out: nothing was built at their depths."
                                : NULL,
                    .log_x = true});
    size_t passed = chart_add_series(chart, "Passed", NULL, SERIES_POINTS),
           late = chart_add_series(chart, "Too slow", NULL, SERIES_POINTS);
    double least = HUGE_VAL, most = 0;
    for (size_t i = 0; i < answer->journal.count; i++) {
        const struct journal_entry *entry = answer->journal.entries[i];
        bool emulated = is_emulated(&answer->journal, entry);
        const char *verdict =
            emulated && entry->status == RUN_PASSED ? "proposed" : run_status_label(entry->status);
        char *key = mem_format("trial %zu", i + 1);
        TABLE_ADD_ROW(table, key, value_count(i + 1), present_slack(entry->slack),
                      value_count(entry->bits), value_text(verdict),
                      value_if(entry->cycles, value_count(entry->cycles)), value_bool(emulated));
        if (entry->cycles && !emulated) {
            chart_add_keyed_point(chart, entry->status == RUN_PASSED ? passed : late,
                                  (struct point){(double)entry->bits, (double)entry->cycles, key});
            least = fmin(least, (double)entry->bits);
            most = fmax(most, (double)entry->bits);
        }
        free(key);
    }
    size_t limit = chart_add_series(chart, "Full speed", NULL, SERIES_LIMIT);
    chart_add_point(chart, limit, least, (double)answer->reference_cycles);
    chart_add_point(chart, limit, most > 0 ? most : HUGE_VAL, (double)answer->reference_cycles);
}

static void add_solution(const struct design *design, const struct solution *solution,
                         struct table *table, struct table *depths)
{
    struct value slack = solution->slack == SLACK_ANY ? value_text("any")
                                                      : present_slack(solution->slack),
                 caveat =
                     value_text(verdict_is_verified(&solution->verdict) ? NULL : "not_verified");
    uint64_t words = 0;
    for (size_t i = 0; i < design->fifo_count; i++) {
        const struct setting_fifo *fifo = NULL;
        const struct depth_setting *setting = design_setting_of(design, i, &fifo);
        if (!setting)
            continue;
        const char *name = design->fifos[i].described.name;
        uint64_t depth =
            setting_capacity(setting, fifo, solution->values[setting - design->settings]);
        words += depth;
        TABLE_ADD_ROW(depths, name, slack, value_text(name), value_count(depth), caveat);
    }
    TABLE_ADD_ROW(table, NULL, slack, value_count(solution->run->cycles), value_count(words),
                  value_count(solution->run->bits), caveat);
}

void present_trials(const struct presentation *shown, struct report *report)
{
    static const struct column columns[] = {{.name = "slack", .heading = "slack (%)"},
                                            {.name = "cycles"},
                                            {.name = "words"},
                                            {.name = "bits"},
                                            {.name = "caveat"}};
    static const struct column depth_columns[] = {
        {.name = "slack"}, {.name = "fifo"}, {.name = "depth"}, {.name = "caveat"}};
    const struct answer *answer = shown->answer;
    add_trials(answer, report);
    if (shown->goal->slack_count < 2)
        return;
    struct table *table = report_add_table(report, "tradeoff", "Speed against memory", columns,
                                           COUNT_OF(columns)),
                 *depths = REPORT_ADD_TABLE(report, "tradeoff_depths", "Depths at each slack",
                                            depth_columns, 0);
    for (const struct solution *solution = answer->solutions;
         solution < answer->solutions + answer->solution_count && solution->run; solution++) {
        add_solution(shown->design, solution, table, depths);
        if (solution->verdict.count && !shown->sizing.is_unverified)
            report_add_action(report, "The depths for a slack of %g%% are not verified. %s: %s",
                              solution->slack, solution->verdict.doubts[0].subject,
                              solution->verdict.doubts[0].message);
    }
}
