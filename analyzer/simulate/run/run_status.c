#include "simulate/run/run_status.h"

#include "base/number.h"
#include "fifo/analysis/deadlock.h"
#include "fifo/load/load.h"
#include "tracepoint/tracepoint.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *run_status_label(enum run_status status)
{
    static const char *const names[] = {"passed",       "late",           "deadlock",
                                        "wrong_output", "source_refused", "assertion_failed",
                                        "never_ends"};
    return names[status];
}

static bool is_short(const struct stream_result *stream)
{
    return stream->total != NO_COUNT && stream->words < stream->total;
}

static bool gauge_is_short(const struct testbench *bench, const struct run_spec *spec,
                           const struct run_result *result, size_t i)
{
    return spec->reference && bench->gauges[i].is_output &&
           result->gauges[i].words_out < spec->reference->gauges[i].words_out;
}

static bool has_outstanding(const struct testbench *bench, const struct run_spec *spec,
                            const struct run_result *result)
{
    bool outstanding =
        spec->reference && spec->reference->ending == ENDED_FINISH && result->ending == ENDED_IDLE;
    for (size_t i = 0; i < result->stream_count; i++)
        outstanding |= is_short(&result->streams[i]) &&
                       (result->ending == ENDED_IDLE || !bench->port_map.streams[i].is_source);
    for (size_t i = 0; i < result->gauge_count; i++)
        outstanding |= gauge_is_short(bench, spec, result, i);
    return outstanding;
}

/* A sink may run on past a count that the user gave, but not past all that the reference gave. */
static bool stream_is_wrong(const struct run_spec *spec, const struct run_result *result, size_t i)
{
    const struct stream_result *before = spec->reference ? &spec->reference->streams[i] : NULL;
    return result->streams[i].wrong_words ||
           (before && before->total == NO_COUNT && result->streams[i].words > before->words);
}

static bool gauge_is_wrong(const struct testbench *bench, const struct run_spec *spec,
                           const struct run_result *result, size_t i)
{
    return spec->reference && bench->gauges[i].is_output &&
           result->gauges[i].digest != spec->reference->gauges[i].digest;
}

enum run_status run_status_of(const struct testbench *bench, const struct run_spec *spec,
                              const struct run_result *result)
{
    if (result->ending == ENDED_FAILED)
        return RUN_ASSERTION;
    if (result->ending == ENDED_REFUSED)
        return RUN_REFUSED;
    if (result->ending == ENDED_ENDLESS || result->ending == ENDED_MAX_CYCLES)
        return RUN_NEVER_ENDS;
    if (result->ending == ENDED_IDLE && has_outstanding(bench, spec, result))
        return RUN_DEADLOCK;
    for (size_t i = 0; i < result->stream_count; i++)
        if (stream_is_wrong(spec, result, i))
            return RUN_WRONG_OUTPUT;
    if (result->ending == ENDED_LATE)
        return RUN_LATE;
    for (size_t i = 0; i < result->gauge_count; i++)
        if (gauge_is_wrong(bench, spec, result, i))
            return RUN_WRONG_OUTPUT;
    if (has_outstanding(bench, spec, result))
        return RUN_WRONG_OUTPUT; /* It called $finish too soon. */
    return spec->deadline && testbench_cycles(bench, result) > spec->deadline ? RUN_LATE
                                                                              : RUN_PASSED;
}

static void take_counts(struct fifo *fifo, const struct gauge_result *gauge,
                        const struct run_result *result)
{
    struct fifo_stats *stats = &fifo->stats;
    stats->knowledge = KNOWS_COUNTS;
    stats->complete = fifo->path ? stats->complete : result->ending != ENDED_FAILED;
    stats->has_cycles = true;
    stats->has_full_cycles = fifo->capacity > 0;
    stats->cycles = stats->end_cycle = gauge->cycles;
    stats->words_in = gauge->words_in;
    stats->words_out = gauge->words_out;
    stats->max_occupancy = gauge->peak;
    stats->depth = gauge->required_depth;
    stats->final_occupancy = gauge->occupancy;
    stats->full_cycles = gauge->full_cycles;
    stats->resets = gauge->resets;
    stats->last_in = gauge->moved_until - 1; /* Only the later of the two matters here. */
}

struct fifo_set *run_fifo_set(const struct testbench *bench, const struct run_spec *spec,
                              const struct run_result *result, const char *phase, bool reads_logs,
                              struct error *err)
{
    struct tracepoint_channel *channel = tracepoint_channel_named("analysis");
    struct fifo_set *set = fifo_set_new(WHOLE_RUN);
    testbench_copy_graph(bench, spec->depths, &fifo_set_add_design(set, phase)->graph);
    for (size_t i = 0; i < bench->gauge_count; i++) {
        struct fifo *fifo = fifo_set_add_fifo(set, 0, bench->gauges[i].name);
        fifo->phase = mem_strdup(phase);
        fifo->path = reads_logs && spec->log_paths ? mem_strdup(spec->log_paths->items[i]) : NULL;
    }
    fifo_set_connect(set);
    tracepoint_begin(channel, "read logs");
    bool ok = fifo_set_read_logs(set, bench->jobs, bench->progress, err);
    tracepoint_end(channel);
    if (!ok) {
        fifo_set_free(set);
        return NULL;
    }
    for (size_t i = 0; i < bench->gauge_count; i++) {
        set->fifos[i].refusing = result->gauges[i].refusing;
        if (set->fifos[i].stats.knowledge != KNOWS_EVENTS)
            take_counts(&set->fifos[i], &result->gauges[i], result);
        set->fifos[i].seen = result->gauges[i].seen;
        if (bench->gauges[i].mode == FIFO_WATCHED)
            fifo_apply_observation(&set->fifos[i]);
    }
    return set;
}

char *run_status_describe_deadlock(const struct testbench *bench, const struct run_spec *spec,
                                   const struct run_result *result)
{
    struct strings missing = {0};
    uint64_t frames = bench->stimuli.items[spec->stimulus].frames;
    bool is_one_frame = false;
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *stream = &result->streams[i];
        if (is_short(stream))
            strings_adopt(&missing,
                          mem_format("%s had %s %s of %s words", bench->port_map.streams[i].name,
                                     bench->port_map.streams[i].is_source ? "sent" : "given",
                                     number_grouped(stream->words).text,
                                     number_grouped(stream->total).text));
        is_one_frame |= frames > 1 && !bench->port_map.streams[i].is_source &&
                        stream->words * frames == stream->total && !spec->reference;
    }
    if (!missing.count)
        strings_add(&missing, spec->reference && spec->reference->ending == ENDED_FINISH
                                  ? "the design had not reached $finish"
                                  : "fewer words had passed than in the unbounded run");
    char *list = strings_summary(&missing, 4);
    char *text = mem_format(
        "By then %s.%s The run ended after %s quiet cycles; if a unit really takes longer than "
        "that, raise idle_cycles in [run].",
        list, is_one_frame ? " That is one frame: 'words' counts a frame, not the run." : "",
        number_grouped(bench->config->run.idle_cycles).text);
    free(list);
    strings_free(&missing);
    return text;
}

bool run_status_report_deadlock(const struct testbench *bench, const struct run_spec *spec,
                                const struct run_result *result, struct report *report,
                                struct error *err)
{
    struct fifo_set *set = run_fifo_set(bench, spec, result,
                                        spec->depths ? PHASE_BOUNDED : PHASE_UNBOUNDED, false, err);
    if (!set)
        return false;
    char *circumstance = run_status_describe_deadlock(bench, spec, result);
    deadlock_report(set, 0, circumstance, report);
    free(circumstance);
    fifo_set_free(set);
    return true;
}

static void report_wrong_output(const struct testbench *bench, const struct run_spec *spec,
                                const struct run_result *result, struct report *report)
{
    static const char depends[] =
        "Look for a unit that ignores ready, or one whose result depends on timing.";
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *stream = &result->streams[i];
        const char *name = bench->port_map.streams[i].name;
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
        else if (!bench->port_map.streams[i].is_source &&
                 (stream_is_wrong(spec, result, i) || is_short(stream)))
            report_add_finding(report, "data_mismatch", SEVERITY_ERROR, name,
                               "This output gave %s words where %s were expected. %s",
                               number_grouped(stream->words).text,
                               number_grouped(stream->total).text, depends);
    }
    for (size_t i = 0; i < result->gauge_count; i++)
        if (gauge_is_wrong(bench, spec, result, i))
            report_add_finding(report, "data_mismatch", SEVERITY_ERROR, bench->gauges[i].name,
                               "The words that left it are not those of the unbounded run. %s",
                               depends);
    report_set_headline(report, "The design gave wrong output.");
}

static void report_refusal(const struct testbench *bench, const struct run_spec *spec,
                           const struct run_result *result, struct report *report)
{
    for (size_t i = 0; i < result->stream_count; i++)
        if (bench->port_map.streams[i].is_source && result->streams[i].stalled_cycles &&
            !bench->stimuli.items[spec->stimulus].streams[i].settings.stallable)
            report_add_finding(
                report, "source_refused", SEVERITY_ERROR, bench->port_map.streams[i].name,
                "This source has stallable = false, but its word %" PRIu64
                " was refused in cycle %" PRIu64 ", and would be lost. %s",
                result->streams[i].words, result->cycles_run - 1,
                spec->depths ? "Deepen the FIFO that it feeds."
                             : "Put a gauge right behind it, or slow it with interval.");
    report_set_headline(report, "A source that cannot wait was refused a word.");
}

static void report_assertion(const struct run_result *result, struct report *report)
{
    struct strings lines = {0};
    const char *said = "";
    strings_split(&lines, text_string(&result->printed), "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (strstr(lines.items[i], "%Error") || strstr(lines.items[i], "%Fatal"))
            said = lines.items[i];
    report_add_finding(report, "assertion_failed", SEVERITY_ERROR, "design",
                       "The design stopped itself in cycle %" PRIu64 ", at %s.\n%s",
                       result->cycles_run, result->detail, said);
    report_set_headline(report, "The design failed in cycle %s.",
                        number_grouped(result->cycles_run).text);
    strings_free(&lines);
}

bool run_status_report(const struct testbench *bench, const struct run_spec *spec,
                       const struct run_result *result, struct report *report, struct error *err)
{
    enum run_status status = run_status_of(bench, spec, result);
    if (status == RUN_NEVER_ENDS)
        return error_at(
            err, bench->config->path, 0,
            "the design was still moving after %s cycles%s; give each output its 'words' per frame "
            "in a [stream NAME] section, or allow more with max_cycles in [run]. If it should have "
            "ended, look for a valid or ready that is not connected",
            number_grouped(result->cycles_run).text,
            result->ending == ENDED_ENDLESS ? ", and getting no closer to an end"
                                            : ", which is max_cycles");
    if (status == RUN_WRONG_OUTPUT)
        report_wrong_output(bench, spec, result, report);
    else if (status == RUN_REFUSED)
        report_refusal(bench, spec, result, report);
    else if (status == RUN_ASSERTION)
        report_assertion(result, report);
    report->design_failed |= status != RUN_PASSED && status != RUN_LATE;
    return true;
}

static void add_stream_notes(const struct testbench *bench, const struct run_result *result,
                             struct report *report)
{
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *stream = &result->streams[i];
        const char *name = bench->port_map.streams[i].name;
        if (stream->words > stream->total)
            report_add_note(report, "%s gave more than the %s words that its settings expect.",
                            name, number_grouped(stream->total).text);
        if (bench->stimuli.items[0].streams[i].file_words > stream->total)
            report_add_note(report,
                            "The file of %s has more frames than the run; raise frames in [run] to "
                            "use them all.",
                            name);
    }
    for (size_t i = 0; i < result->gauge_count; i++)
        if (result->gauges[i].offers_in_reset && !result->gauges[i].resets &&
            bench->port_map.stream_count)
            report_add_note(
                report,
                "%s was offered words while it was still in reset, and lost them. If the design "
                "delays its reset, delay the sources too, with start in [stream NAME].",
                bench->gauges[i].name);
    if (bench->port_map.zeroed.count) {
        char *list = strings_summary(&bench->port_map.zeroed, 8);
        report_add_note(report,
                        "Driven with 0, as AXI4-Stream's default: %s. [ports] sets another value.",
                        list);
        free(list);
    }
}

void run_status_add_streams(const struct testbench *bench, const struct run_result *result,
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
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *stream = &result->streams[i];
        TABLE_ADD_ROW(table, NULL, value_text(bench->port_map.streams[i].name),
                      value_text(bench->port_map.streams[i].is_source ? "in" : "out"),
                      value_count(stream->words), value_count(stream->stalled_cycles),
                      value_if(stream->words, value_count(stream->moved_until - 1)));
    }
    add_stream_notes(bench, result, report);
}
