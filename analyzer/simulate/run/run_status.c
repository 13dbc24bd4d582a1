#include "simulate/run/run_status.h"

#include "base/number.h"
#include "fifo/analysis/deadlock.h"
#include "fifo/analysis/observed.h"
#include "tracepoint/tracepoint.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *verdict_label(enum verdict verdict)
{
    static const char *const names[] = {"passed",       "late",           "deadlock",
                                        "wrong_output", "source_refused", "assertion_failed",
                                        "never_ends"};
    return names[verdict];
}

static bool is_short(const struct stream_outcome *stream)
{
    return stream->total != NO_COUNT && stream->words < stream->total;
}

static bool gauge_is_short(const struct testbench *bench, const struct trial *trial,
                           const struct outcome *outcome, size_t i)
{
    return trial->reference && bench->gauges[i].is_output &&
           outcome->gauges[i].words_out < trial->reference->gauges[i].words_out;
}

static bool has_outstanding(const struct testbench *bench, const struct trial *trial,
                            const struct outcome *outcome)
{
    bool outstanding = trial->reference && trial->reference->ending == ENDED_FINISH &&
                       outcome->ending == ENDED_IDLE;
    for (size_t i = 0; i < outcome->stream_count; i++)
        outstanding |= is_short(&outcome->streams[i]) &&
                       (outcome->ending == ENDED_IDLE || !bench->wiring.streams[i].is_source);
    for (size_t i = 0; i < outcome->gauge_count; i++)
        outstanding |= gauge_is_short(bench, trial, outcome, i);
    return outstanding;
}

/* A sink may run on past a count that the user gave, but not past all that the reference gave. */
static bool stream_is_wrong(const struct trial *trial, const struct outcome *outcome, size_t i)
{
    const struct stream_outcome *before = trial->reference ? &trial->reference->streams[i] : NULL;
    return outcome->streams[i].wrong_words ||
           (before && before->total == NO_COUNT && outcome->streams[i].words > before->words);
}

static bool gauge_is_wrong(const struct testbench *bench, const struct trial *trial,
                           const struct outcome *outcome, size_t i)
{
    return trial->reference && bench->gauges[i].is_output &&
           outcome->gauges[i].digest != trial->reference->gauges[i].digest;
}

enum verdict verdict_of(const struct testbench *bench, const struct trial *trial,
                        const struct outcome *outcome)
{
    if (outcome->ending == ENDED_FAILED)
        return VERDICT_ASSERTION;
    if (outcome->ending == ENDED_REFUSED)
        return VERDICT_REFUSED;
    if (outcome->ending == ENDED_ENDLESS || outcome->ending == ENDED_MAX_CYCLES)
        return VERDICT_NEVER_ENDS;
    if (outcome->ending == ENDED_IDLE && has_outstanding(bench, trial, outcome))
        return VERDICT_DEADLOCK;
    for (size_t i = 0; i < outcome->stream_count; i++)
        if (stream_is_wrong(trial, outcome, i))
            return VERDICT_WRONG_OUTPUT;
    if (outcome->ending == ENDED_LATE)
        return VERDICT_LATE;
    for (size_t i = 0; i < outcome->gauge_count; i++)
        if (gauge_is_wrong(bench, trial, outcome, i))
            return VERDICT_WRONG_OUTPUT;
    if (has_outstanding(bench, trial, outcome))
        return VERDICT_WRONG_OUTPUT; /* It called $finish too soon. */
    return trial->deadline && testbench_cycles(bench, outcome) > trial->deadline ? VERDICT_LATE
                                                                                 : VERDICT_PASSED;
}

static void take_counts(struct fifo *fifo, const struct gauge_outcome *gauge,
                        const struct outcome *outcome)
{
    struct figures *figures = &fifo->figures;
    figures->knowledge = KNOWS_COUNTS;
    figures->complete = fifo->path ? figures->complete : outcome->ending != ENDED_FAILED;
    figures->has_cycles = true;
    figures->has_full_cycles = fifo->bound > 0;
    figures->cycles = figures->end_cycle = gauge->cycles;
    figures->words_in = gauge->words_in;
    figures->words_out = gauge->words_out;
    figures->max_occupancy = gauge->peak;
    figures->depth = gauge->needed_depth;
    figures->final_occupancy = gauge->fill;
    figures->full_cycles = gauge->full_cycles;
    figures->resets = gauge->resets;
    figures->last_in = gauge->moved_until - 1; /* Only the later of the two matters here. */
}

struct study *verdict_study(const struct testbench *bench, const struct trial *trial,
                            const struct outcome *outcome, const char *phase, bool reads_logs,
                            struct error *err)
{
    struct tracepoint_channel *channel = tracepoint_channel_named("analysis");
    struct study *study = study_new(WHOLE_RUN);
    testbench_copy_graph(bench, trial->depths, &study_add_design(study, phase)->graph);
    for (size_t i = 0; i < bench->gauge_count; i++) {
        struct fifo *fifo = study_add_fifo(study, 0, bench->gauges[i].name);
        fifo->phase = mem_strdup(phase);
        fifo->path = reads_logs && trial->log_paths ? mem_strdup(trial->log_paths->items[i]) : NULL;
    }
    study_connect(study);
    tracepoint_begin(channel, "read logs");
    bool ok = study_read_logs(study, bench->jobs, bench->progress, err);
    tracepoint_end(channel);
    if (!ok) {
        study_free(study);
        return NULL;
    }
    for (size_t i = 0; i < bench->gauge_count; i++) {
        study->fifos[i].refusing = outcome->gauges[i].refusing;
        if (study->fifos[i].figures.knowledge != KNOWS_EVENTS)
            take_counts(&study->fifos[i], &outcome->gauges[i], outcome);
        study->fifos[i].seen = outcome->gauges[i].seen;
        if (bench->gauges[i].is_probe)
            observed_settle(&study->fifos[i]);
    }
    return study;
}

char *verdict_describe_deadlock(const struct testbench *bench, const struct trial *trial,
                                const struct outcome *outcome)
{
    struct strings missing = {0};
    uint64_t frames = bench->stimuli.items[trial->stimulus].frames;
    bool is_one_frame = false;
    for (size_t i = 0; i < outcome->stream_count; i++) {
        const struct stream_outcome *stream = &outcome->streams[i];
        if (is_short(stream))
            strings_adopt(&missing,
                          mem_format("%s had %s %s of %s words", bench->wiring.streams[i].name,
                                     bench->wiring.streams[i].is_source ? "sent" : "given",
                                     number_grouped(stream->words).text,
                                     number_grouped(stream->total).text));
        is_one_frame |= frames > 1 && !bench->wiring.streams[i].is_source &&
                        stream->words * frames == stream->total && !trial->reference;
    }
    if (!missing.count)
        strings_add(&missing, trial->reference && trial->reference->ending == ENDED_FINISH
                                  ? "the design had not reached $finish"
                                  : "fewer words had passed than in the unbounded run");
    char *list = strings_summary(&missing, 4);
    char *text = mem_format(
        "By then %s.%s The run ended after %s quiet cycles; if a unit really "
        "takes longer than that, raise "
        "idle_cycles in [run].",
        list, is_one_frame ? " That is one frame: 'words' counts a frame, not the run." : "",
        number_grouped(bench->config->run.idle_cycles).text);
    free(list);
    strings_free(&missing);
    return text;
}

bool verdict_report_deadlock(const struct testbench *bench, const struct trial *trial,
                             const struct outcome *outcome, struct report *report,
                             struct error *err)
{
    struct study *study = verdict_study(
        bench, trial, outcome, trial->depths ? PHASE_BOUNDED : PHASE_UNBOUNDED, false, err);
    if (!study)
        return false;
    char *circumstance = verdict_describe_deadlock(bench, trial, outcome);
    deadlock_report(study, 0, circumstance, report);
    free(circumstance);
    study_free(study);
    return true;
}

static void report_wrong_output(const struct testbench *bench, const struct trial *trial,
                                const struct outcome *outcome, struct report *report)
{
    static const char depends[] =
        "Look for a unit that ignores ready, or one whose result depends on timing.";
    for (size_t i = 0; i < outcome->stream_count; i++) {
        const struct stream_outcome *stream = &outcome->streams[i];
        const char *name = bench->wiring.streams[i].name;
        if (stream->wrong_words)
            report_add_finding(report, "data_mismatch", SEVERITY_ERROR, name,
                               "Word %" PRIu64 " of this output, in cycle %" PRIu64
                               ", is %s where %s %s; %s differ%s in all. %s",
                               stream->first_wrong, stream->first_wrong_cycle, stream->got,
                               stream->wrong_against_reference ? "the unbounded run gave"
                                                               : "its expect file has",
                               stream->expected, number_grouped(stream->wrong_words).text,
                               stream->wrong_words == 1 ? "s" : "",
                               stream->wrong_against_reference
                                   ? depends
                                   : "Check the design, and that the file fits the stimulus.");
        else if (!bench->wiring.streams[i].is_source &&
                 (stream_is_wrong(trial, outcome, i) || is_short(stream)))
            report_add_finding(report, "data_mismatch", SEVERITY_ERROR, name,
                               "This output gave %s words where %s were expected. %s",
                               number_grouped(stream->words).text,
                               number_grouped(stream->total).text, depends);
    }
    for (size_t i = 0; i < outcome->gauge_count; i++)
        if (gauge_is_wrong(bench, trial, outcome, i))
            report_add_finding(report, "data_mismatch", SEVERITY_ERROR, bench->gauges[i].name,
                               "The words that left it are not those of the unbounded run. %s",
                               depends);
    report_set_headline(report, "The design gave wrong output.");
}

static void report_refusal(const struct testbench *bench, const struct trial *trial,
                           const struct outcome *outcome, struct report *report)
{
    for (size_t i = 0; i < outcome->stream_count; i++)
        if (bench->wiring.streams[i].is_source && outcome->streams[i].stalled_cycles &&
            !bench->stimuli.items[trial->stimulus].streams[i].settings.stallable)
            report_add_finding(
                report, "source_refused", SEVERITY_ERROR, bench->wiring.streams[i].name,
                "This source has stallable = false, but its word %" PRIu64
                " was refused in cycle %" PRIu64 ", and would be lost. %s",
                outcome->streams[i].words, outcome->cycles_run - 1,
                trial->depths ? "Deepen the FIFO that it feeds."
                              : "Put a gauge right behind it, or slow it with interval.");
    report_set_headline(report, "A source that cannot wait was refused a word.");
}

static void report_assertion(const struct outcome *outcome, struct report *report)
{
    struct strings lines = {0};
    const char *said = "";
    strings_split(&lines, text_string(&outcome->printed), "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (strstr(lines.items[i], "%Error") || strstr(lines.items[i], "%Fatal"))
            said = lines.items[i];
    report_add_finding(report, "assertion_failed", SEVERITY_ERROR, "design",
                       "The design stopped itself in cycle %" PRIu64 ", at %s.\n%s",
                       outcome->cycles_run, outcome->detail, said);
    report_set_headline(report, "The design failed in cycle %s.",
                        number_grouped(outcome->cycles_run).text);
    strings_free(&lines);
}

bool verdict_report(const struct testbench *bench, const struct trial *trial,
                    const struct outcome *outcome, struct report *report, struct error *err)
{
    enum verdict verdict = verdict_of(bench, trial, outcome);
    if (verdict == VERDICT_NEVER_ENDS)
        return error_at(
            err, bench->config->path, 0,
            "the design was still moving after %s cycles%s; give each output its 'words' a frame "
            "in a [stream NAME] section, or allow more with max_cycles in [run]. If it should have "
            "ended, look for a valid or ready that is not connected",
            number_grouped(outcome->cycles_run).text,
            outcome->ending == ENDED_ENDLESS ? ", and getting no closer to an end"
                                             : ", which is max_cycles");
    if (verdict == VERDICT_WRONG_OUTPUT)
        report_wrong_output(bench, trial, outcome, report);
    else if (verdict == VERDICT_REFUSED)
        report_refusal(bench, trial, outcome, report);
    else if (verdict == VERDICT_ASSERTION)
        report_assertion(outcome, report);
    report->design_failed |= verdict != VERDICT_PASSED && verdict != VERDICT_LATE;
    return true;
}

static void add_stream_notes(const struct testbench *bench, const struct outcome *outcome,
                             struct report *report)
{
    for (size_t i = 0; i < outcome->stream_count; i++) {
        const struct stream_outcome *stream = &outcome->streams[i];
        const char *name = bench->wiring.streams[i].name;
        if (stream->words > stream->total)
            report_add_note(report, "%s gave more than the %s words that its settings expect.",
                            name, number_grouped(stream->total).text);
        if (bench->stimuli.items[0].streams[i].file_words > stream->total)
            report_add_note(report,
                            "The file of %s has more frames than the run; raise frames in [run] to "
                            "use them all.",
                            name);
    }
    for (size_t i = 0; i < outcome->gauge_count; i++)
        if (outcome->gauges[i].offers_in_reset && !outcome->gauges[i].resets &&
            bench->wiring.stream_count)
            report_add_note(report,
                            "%s was offered words while it was still in reset, and lost them. If "
                            "the design delays its reset, "
                            "delay the sources too, with start in [stream NAME].",
                            bench->gauges[i].name);
    if (bench->wiring.zeroed.count) {
        char *list = strings_summary(&bench->wiring.zeroed, 8);
        report_add_note(report,
                        "Driven with 0, as AXI4-Stream's default: %s. [ports] sets another value.",
                        list);
        free(list);
    }
}

void verdict_add_streams(const struct testbench *bench, const struct outcome *outcome,
                         struct report *report)
{
    static const struct column columns[] = {
        {.name = "name", .heading = "stream"},
        {.name = "direction"},
        {.name = "words"},
        {.name = "stall_cycles",
         .heading = "stalled",
         .help = "Cycles in which a word was on offer and not taken"},
        {.name = "last_cycle", .heading = "last word", .help = "The cycle of its last word"},
    };
    struct table *table =
        report_add_table(report, "streams", "Streams", columns, COUNT_OF(columns));
    for (size_t i = 0; i < outcome->stream_count; i++) {
        const struct stream_outcome *stream = &outcome->streams[i];
        TABLE_ADD_ROW(table, NULL, value_text(bench->wiring.streams[i].name),
                      value_text(bench->wiring.streams[i].is_source ? "in" : "out"),
                      value_count(stream->words), value_count(stream->stalled_cycles),
                      value_if(stream->words, value_count(stream->moved_until - 1)));
    }
    add_stream_notes(bench, outcome, report);
}
