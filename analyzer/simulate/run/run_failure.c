/* The findings and the headline of a run that failed. */
#include "simulate/run/run_report.h"

#include "base/number.h"
#include "fifo/analysis/deadlock.h"
#include "fifo/analysis/observed.h"
#include "simulate/bus/bus_report.h"
#include "simulate/run/calls.h"
#include "simulate/run/run_drops.h"
#include "simulate/stimulus/guessed_inputs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct bus_run run_buses(const struct testbench *bench, const struct run_spec *spec,
                         const struct run_result *result)
{
    return (struct bus_run){&bench->port_map,
                            spec->derived ? spec->derived : &bench->stimuli.items[spec->stimulus],
                            result->buses};
}

static const char *name_words(const struct mapped_stream *stream)
{
    if (stream_is_bus(stream))
        return stream->kind == STREAM_SCRIPT ? "script run" : "beat";
    return stream->is_control ? "call" : "word";
}

char *run_describe_deadlock(const struct testbench *bench, const struct run_spec *spec,
                            const struct run_result *result)
{
    if (!run_has_outstanding(bench, spec, result))
        return mem_strdup("These words were not read even in a run of twice the frames. If they "
                          "are not meant to be read, send fewer with 'words' in [stream NAME].");
    struct strings missing = {0};
    uint64_t frames = bench->stimuli.items[spec->stimulus].frames;
    bool is_one_frame = false;
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *stream = &result->streams[i];
        if (stream_is_short(stream) && bench->port_map.streams[i].kind != STREAM_POLLS)
            strings_adopt(
                &missing,
                mem_format("%s had %s %s of %s %s%s", bench->port_map.streams[i].name,
                           bench->port_map.streams[i].is_source ? "sent" : "given",
                           number_grouped(stream->words).text, number_grouped(stream->total).text,
                           name_words(&bench->port_map.streams[i]), plural(stream->total)));
        is_one_frame |= frames > 1 && !bench->port_map.streams[i].is_source &&
                        !stream_is_bus(&bench->port_map.streams[i]) &&
                        stream->words * frames == stream->total && !spec->reference;
    }
    if (!missing.count)
        strings_add(&missing, spec->reference && spec->reference->ending == ENDED_FINISH
                                  ? "the design had not reached $finish"
                                  : "fewer words had passed than in the unbounded run");
    char *list = strings_summary(&missing, 4);
    char *text = mem_format(
        "By then %s.%s%s The run ended after %s cycle%s with no transfer; if a unit really takes "
        "longer than that, raise idle_cycles in [run].",
        list, is_one_frame ? " That is one frame: 'words' counts a frame, not the run." : "",
        calls_explain_deadlock(bench, result), number_grouped(bench->config->run.idle_cycles).text,
        plural(bench->config->run.idle_cycles));
    free(list);
    strings_free(&missing);
    return text;
}

bool run_report_fifo_failure(const struct testbench *bench, const struct run_spec *spec,
                             const struct run_result *result, struct report *report,
                             struct error *err)
{
    enum run_status status = run_status_of(bench, spec, result);
    if ((status != RUN_DEADLOCK && status != RUN_DROPPED) || !run_blames_fifos(bench, result))
        return true;
    struct fifo_set *set = run_fifo_set(bench, spec, result,
                                        spec->depths ? PHASE_BOUNDED : PHASE_UNBOUNDED, false, err);
    if (!set)
        return false;
    char *circumstance = run_describe_deadlock(bench, spec, result);
    if (status == RUN_DEADLOCK)
        deadlock_report(set, 0, circumstance, report);
    else
        observed_report_losses(set, report);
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
        if (stream->wrong_words && bench->port_map.streams[i].kind == STREAM_POLLS)
            continue;
        if (stream->wrong_words && bench->port_map.streams[i].kind == STREAM_WRITES)
            report_add_finding(report, "data_mismatch", SEVERITY_ERROR, name,
                               "It left %s in memory at 0x%" PRIx64
                               ", where the unbounded run left %s; %s byte%s in all. %s",
                               stream->got, stream->first_wrong, stream->expected,
                               number_grouped(stream->wrong_words).text,
                               stream->wrong_words == 1 ? " differs" : "s differ", depends);
        else if (stream->wrong_words)
            report_add_finding(
                report, "data_mismatch", SEVERITY_ERROR, name,
                "Word %" PRIu64 " of this output, in cycle %" PRIu64
                ", is %s where %s %s; %s differ%s in all. %s",
                stream->first_wrong, stream->first_wrong_cycle, stream->got,
                stream->wrong_against_reference ? "the unbounded run gave"
                : bench->stimuli.items[spec->stimulus].streams[i].word_file
                    ? "its expect file has"
                    : "its packet lengths have",
                stream->expected, number_grouped(stream->wrong_words).text,
                stream->wrong_words == 1 ? "s" : "",
                stream->wrong_against_reference
                    ? depends
                    : "Check the design, and that what is expected fits the stimulus.");
        else if (stream_surplus(bench, result, i))
            report_add_finding(report, "data_mismatch", SEVERITY_ERROR, name,
                               "This output had given %s word%s by the end of the run, and not the "
                               "%s expected. Look for a unit that writes a word twice; or correct "
                               "its 'words', which counts one frame.",
                               number_grouped(stream_surplus(bench, result, i)).text,
                               plural(stream_surplus(bench, result, i)),
                               number_grouped(stream->total).text);
        else if (!bench->port_map.streams[i].is_source &&
                 (stream_is_wrong(spec, result, i) || stream_is_short(stream)))
            report_add_finding(report, "data_mismatch", SEVERITY_ERROR, name,
                               "This output gave %s word%s, and not the %s expected. %s",
                               number_grouped(stream->words).text, plural(stream->words),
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
                !result->streams[i].words ? "That is its first word: if the design is still "
                                            "leaving reset, add settle_cycles in [run]."
                : spec->depths            ? "Deepen the FIFO that it feeds."
                               : "Put a FIFO right behind it, or slow it with 'interval' in its "
                                 "[stream] section.");
    report_set_headline(report, "The design stalled a source that cannot wait.");
}

/* The share of its demand that a sink got. From one miss to another, a supply that pauses now and
 * then has had whole periods. */
static double supplied_share(const struct stream_result *stream, uint64_t interval)
{
    const struct underruns *missed = &stream->underruns;
    uint64_t between = missed->due_by_last - missed->due_by_first;
    bool spans_much = between > missed->due / 4;
    double fed = (double)(spans_much ? between : missed->due) * (double)interval;
    return fed / (fed + (double)(missed->cycles - (spans_much ? missed->last_wait : 0)));
}

enum depth_use {
    DEPTH_IS_NO_USE,
    DEPTH_MAY_SET_MORE, /* such as how far a DMA reads ahead, which only a search tries */
    DEPTH_MAY_LACK,     /* some FIFO held its writer back, or may have */
};

static enum depth_use depth_use_of(const struct testbench *bench, const struct run_spec *spec,
                                   const struct run_result *result)
{
    enum depth_use use = DEPTH_IS_NO_USE;
    for (size_t i = 0; i < result->gauge_count; i++) {
        if (result->gauges[i].full_cycles || bench->gauges[i].may_wait_for_room)
            return DEPTH_MAY_LACK;
        if (bench->gauges[i].mode == FIFO_WATCHED && !spec->is_search)
            use = DEPTH_MAY_SET_MORE;
    }
    return use;
}

static void describe_underrun(const struct stream_result *stream,
                              const struct stream_stimulus *given, struct text *text)
{
    const struct underruns *missed = &stream->underruns;
    double demand = 1 / (double)given->settings.interval,
           share = supplied_share(stream, given->settings.interval);
    text_format(text,
                "This sink has stallable = false, but its word %s was due in cycle %s, and came %s "
                "cycle%s late; %s of its words came late in all. Within a frame it needs %#.3g "
                "words per cycle, and got %#.3g: %.3g%% of that.",
                number_grouped(missed->first_word).text, number_grouped(missed->first_cycle).text,
                number_grouped(missed->first_wait).text, plural(missed->first_wait),
                number_grouped(missed->count).text, demand, share * demand,
                fmin(100 * share, 99.9));
}

static const char *underrun_remedy(enum depth_use use, const struct run_spec *spec)
{
    if (use == DEPTH_IS_NO_USE)
        return "No FIFO was ever full, so more room alone does not help. Feed it faster, or hold "
               "back each frame's first word until enough are stored.";
    if (use == DEPTH_MAY_SET_MORE)
        return "No FIFO was ever full, but a depth may also set how many words are fetched ahead, "
               "or stored before the start: 'flowgauge minimize' tries larger ones.";
    return spec->is_search ? "That is with the deepest FIFOs that could be tried. Feed it faster, "
                             "or allow larger 'values'."
                           : "A FIFO may have held its writer back, so more depth may help: "
                             "'flowgauge minimize' finds how much.";
}

static void report_underruns(const struct testbench *bench, const struct run_spec *spec,
                             const struct run_result *result, struct report *report)
{
    enum depth_use use = depth_use_of(bench, spec, result);
    for (size_t i = result->stream_count; i-- > 0;) {
        const struct stream_result *stream = &result->streams[i];
        const struct stream_stimulus *given = &bench->stimuli.items[spec->stimulus].streams[i];
        const struct mapped_stream *mapped = &bench->port_map.streams[i];
        struct text text = {0};
        if (!stream->underruns.count)
            continue;
        describe_underrun(stream, given, &text);
        text_format(&text, " %s", underrun_remedy(use, spec));
        if (given->frame_words == SETTING_NOT_GIVEN && !mapped->last.width)
            text_append(&text, " With no 'words' and no tlast, all its words count as one frame.");
        report_add_finding(report, "underrun", SEVERITY_ERROR, mapped->name, "%s", text.data);
        report_set_headline(
            report, "The sink %s cannot wait, and gets only %.3g%% of the rate that it needs%s.",
            mapped->name, fmin(100 * supplied_share(stream, given->settings.interval), 99.9),
            use == DEPTH_IS_NO_USE ? ": no depth helps" : "");
        text_free(&text);
    }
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

static void report_printed_failure(const struct testbench *bench, const struct run_spec *spec,
                                   const struct run_result *result, struct report *report)
{
    struct text why = {0};
    run_printed_failure(bench, spec, result, &why);
    printed_report_failure(text_string(&why), text_string(&result->printed), report);
    text_free(&why);
}

static void report_no_output(const struct testbench *bench, const struct run_result *result,
                             struct report *report)
{
    uint64_t cycles = testbench_cycles(bench, result);
    if (cycles) {
        report_add_finding(
            report, "no_output", SEVERITY_ERROR, "design",
            "Its last word came out in cycle %s. The design went on taking input, and gave no more "
            "output even with twice the frames: a unit reads, but has stopped writing. If that is "
            "meant, make the run one frame and give the output its 'words'.",
            number_grouped(cycles - 1).text);
        report_set_headline(report, "The design's output stops for good at cycle %s.",
                            number_grouped(cycles - 1).text);
        return;
    }
    report_add_finding(report, "no_output", SEVERITY_ERROR, "design",
                       "No word came out in %s cycle%s. Check the reset's polarity and [ports], "
                       "and look for a unit that reads but never writes. If one takes longer than "
                       "that, raise idle_cycles in [run].",
                       number_grouped(result->cycles_run).text, plural(result->cycles_run));
    report_set_headline(report, "No word came out of the design.");
}

static bool holds_words(const struct run_result *result)
{
    for (size_t i = 0; i < result->gauge_count; i++)
        if (result->gauges[i].occupancy)
            return true;
    return false;
}

/* The stream of a script that the run left in the middle of a step, or INDEX_NONE. */
static size_t stuck_script(const struct testbench *bench, const struct run_result *result)
{
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct mapped_stream *stream = &bench->port_map.streams[i];
        if (stream->kind == STREAM_SCRIPT && stream_is_short(&result->streams[i]) &&
            result->buses[stream->bus].step.line &&
            result->buses[stream->bus].step.kind != STEP_WAIT)
            return i;
    }
    return INDEX_NONE;
}

bool run_blames_fifos(const struct testbench *bench, const struct run_result *result)
{
    return holds_words(result) || stuck_script(bench, result) == INDEX_NONE;
}

static bool lacks_output(enum run_status status)
{
    return status == RUN_DEADLOCK || status == RUN_NO_OUTPUT || status == RUN_NEVER_ENDS;
}

void run_report_bus_failure(const struct testbench *bench, const struct run_spec *spec,
                            const struct run_result *result, struct report *report)
{
    enum run_status status = run_status_of(bench, spec, result);
    struct bus_run run = run_buses(bench, spec, result);
    size_t stuck = stuck_script(bench, result);
    if (stuck != INDEX_NONE && lacks_output(status)) {
        const char *headline = report->headline;
        bus_report_stuck_step(&run, bench->port_map.streams[stuck].bus,
                              result->streams[stuck].words, report);
        if (status == RUN_DEADLOCK && holds_words(result) && headline)
            report_set_headline(report, "%s %s", report->headline, headline);
    }
    for (size_t i = 0; status != RUN_PASSED && i < result->stream_count; i++)
        if (bench->port_map.streams[i].kind == STREAM_POLLS && result->streams[i].wrong_words)
            bus_report_wrong_step(&run, bench->port_map.streams[i].bus,
                                  result->streams[i].wrong_words,
                                  result->streams[i].first_wrong_cycle, report);
    bus_report_violations(&run, report);
    if (lacks_output(status) && !run_output_words(bench, result))
        bus_lead_with_idle(&bench->port_map, report);
    if (status == RUN_PASSED)
        return;
    bus_lead_with_guess(&run, report);
    char *guessed =
        report->headline ? guessed_ties_name_numbers(&bench->port_map, &bench->netlist) : NULL;
    if (guessed)
        report_set_headline(report, "%s The cause may be the guess at %s: write your own value.",
                            report->headline, guessed);
    free(guessed);
}

bool run_report_failure(const struct testbench *bench, const struct run_spec *spec,
                        const struct run_result *result, struct report *report, struct error *err)
{
    enum run_status status = run_status_of(bench, spec, result);
    if (lacks_output(status))
        bus_report_idle(&bench->port_map, !run_output_words(bench, result), report);
    if (status == RUN_NEVER_ENDS && stuck_script(bench, result) == INDEX_NONE)
        return error_at(
            err, bench->config->path, 0,
            "the design was still moving after %s cycle%s%s; give each output its 'words' per "
            "frame in a [stream NAME] section, or allow more with max_cycles in [run]. If it "
            "should have ended, look for a valid or ready that is not connected",
            number_grouped(result->cycles_run).text, plural(result->cycles_run),
            result->ending == ENDED_ENDLESS ? ", and getting no closer to an end"
                                            : ", which is max_cycles");
    if (status == RUN_DEADLOCK && !calls_check_input(bench, spec, result, err))
        return false;
    if (status == RUN_WRONG_OUTPUT)
        report_wrong_output(bench, spec, result, report);
    else if (status == RUN_REFUSED)
        report_refusal(bench, spec, result, report);
    else if (status == RUN_UNDERRUN)
        report_underruns(bench, spec, result, report);
    else if (status == RUN_ASSERTION)
        report_assertion(result, report);
    else if (status == RUN_BENCH_FAILED)
        report_printed_failure(bench, spec, result, report);
    else if (status == RUN_NO_OUTPUT)
        report_no_output(bench, result, report);
    report->design_failed |= status != RUN_PASSED && status != RUN_LATE;
    return true;
}
