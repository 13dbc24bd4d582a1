#include "simulate/run/calls.h"

#include "base/number.h"
#include "rtl/vitis.h"
#include "simulate/run/run_status.h"

#include <stdlib.h>

/* A script that waits for nothing may only set the design up, and make no call. */
static size_t control_stream(const struct testbench *bench)
{
    for (size_t i = 0; i < bench->port_map.stream_count; i++)
        if (bench->port_map.streams[i].is_control &&
            (bench->port_map.streams[i].kind != STREAM_SCRIPT ||
             bench->stimuli.items[0].streams[i + 1].frame_words))
            return i;
    return INDEX_NONE;
}

static bool lacks_length(const struct testbench *bench)
{
    for (size_t i = 0; i < bench->port_map.stream_count; i++)
        if (bench->stimuli.items[0].streams[i].is_default_length)
            return true;
    return false;
}

/* An input's registers take a few words ahead of their call, so only a difference tells. */
static bool set_length(struct testbench *bench, size_t stream, const struct run_result *one,
                       const struct run_result *three, struct error *err)
{
    uint64_t words = three->streams[stream].words - one->streams[stream].words;
    const char *name = bench->port_map.streams[stream].name;
    if (one->streams[stream].words >= MOST_WORDS_PER_CALL || words % 2)
        return error_at(err, bench->config->path, 0,
                        "the calls of %s take no fixed number of words from %s: one took %s, and "
                        "three %s; give a frame's 'words' or its 'data' in [stream %s]",
                        bench->config->design.top, name,
                        number_grouped(one->streams[stream].words).text,
                        number_grouped(three->streams[stream].words).text, name);
    for (size_t i = 0; i < bench->stimuli.count; i++) {
        struct stream_stimulus *stimulus = &bench->stimuli.items[i].streams[stream];
        stimulus->is_measured = stimulus->is_default_length;
        stimulus->frame_words = stimulus->is_measured ? words / 2 : stimulus->frame_words;
    }
    return true;
}

/* A design that does not get through its calls keeps the default, and its real run says why. */
bool calls_measure_inputs(struct testbench *bench, struct error *err)
{
    size_t control = control_stream(bench);
    if (control == INDEX_NONE || !lacks_length(bench))
        return true;
    struct run_result one = {0}, three = {0};
    progress_say(bench->progress, "Counting the words that a call takes");
    bool ok = run_simulator(bench, &(struct run_spec){.calls = 1, .is_search = true}, &one, err) &&
              run_simulator(bench, &(struct run_spec){.calls = 3, .is_search = true}, &three, err);
    for (size_t i = 0; ok && three.streams[control].words == 3 && i < three.stream_count; i++)
        if (bench->stimuli.items[0].streams[i].is_default_length)
            ok = set_length(bench, i, &one, &three, err);
    run_result_free(&one);
    run_result_free(&three);
    return ok;
}

void calls_report(const struct testbench *bench, struct report *report)
{
    struct strings lengths = {0};
    for (size_t i = 0; i < bench->port_map.stream_count; i++) {
        const struct stream_stimulus *stream = &bench->stimuli.items[0].streams[i];
        if (stream->is_measured)
            strings_adopt(&lengths, mem_format("%s of %s", number_grouped(stream->frame_words).text,
                                               bench->port_map.streams[i].name));
    }
    char *list = strings_summary(&lengths, 4);
    if (lengths.count)
        report_add_note(
            report, "Each frame is one call, with as many words as a call was seen to take: %s.",
            list);
    free(list);
    strings_free(&lengths);
}

bool calls_check_input(const struct testbench *bench, const struct run_spec *spec,
                       const struct run_result *result, struct error *err)
{
    size_t control = control_stream(bench), left = INDEX_NONE;
    if (control == INDEX_NONE || spec->reference || result->ending != ENDED_IDLE ||
        stream_is_short(&result->streams[control]))
        return true;
    for (size_t i = 0; i < result->gauge_count; i++)
        if (result->gauges[i].occupancy)
            return true;
    for (size_t i = 0; i < result->stream_count; i++)
        left =
            bench->port_map.streams[i].is_source && stream_is_short(&result->streams[i]) ? i : left;
    return left == INDEX_NONE ||
           error_at(err, bench->config->path, 0,
                    "the %s call%s took only %s of the %s word%s of %s; correct its 'words', which "
                    "count one call, or leave them out of [run] and [stream] to have them counted",
                    number_grouped(result->streams[control].words).text,
                    plural(result->streams[control].words),
                    number_grouped(result->streams[left].words).text,
                    number_grouped(result->streams[left].total).text,
                    plural(result->streams[left].total), bench->port_map.streams[left].name);
}

const char *calls_explain_deadlock(const struct testbench *bench, const struct run_result *result)
{
    size_t control = control_stream(bench), start = ports_find(&bench->ports, VITIS_START);
    for (size_t i = 0; i < result->stream_count; i++)
        if (i != control && bench->port_map.streams[i].is_source &&
            stream_is_short(&result->streams[i]))
            return "";
    if (control != INDEX_NONE && stream_is_short(&result->streams[control]))
        return " A call was still waiting when all input had been sent: if it takes more words "
               "than a frame has, correct 'words'.";
    if (start != INDEX_NONE && bench->port_map.tied[start])
        return " With " VITIS_START " tied high, the design may wait inside a call that gets no "
               "input. Take it out of [ports] to have one call made for each frame.";
    return "";
}
