/* A source or a sink that cannot wait, and had to. */
#include "simulate/failure/causes.h"

#include "base/number.h"

#include <inttypes.h>
#include <math.h>

void report_refusal(const struct testbench *bench, const struct run_spec *spec,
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

void report_underruns(const struct testbench *bench, const struct run_spec *spec,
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
