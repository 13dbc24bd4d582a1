#include "simulate/run/run_frames.h"

#include "base/number.h"
#include "fifo/latency/frames_report.h"
#include "fifo/latency/latency.h"
#include "fifo/latency/path_report.h"
#include "simulate/run/run_status.h"

/* False, with a note, if that output's frames cannot be known. */
static bool check_frame_ends(const struct testbench *bench, const struct run_result *result,
                             size_t number, uint64_t total, struct report *report)
{
    const struct stream_result *stream = &result->streams[number];
    const char *name = bench->port_map.streams[number].name;
    if (stream->cut == CUT_NONE)
        report_add_note(report,
                        "There is no frame latency or interval, since it is not known how to "
                        "divide the %s word%s of %s among %s frame%s. Add its 'words' per frame to "
                        "[stream %s], or end each frame with a tlast.",
                        number_grouped(stream->words).text, plural(stream->words), name,
                        number_grouped(total).text, plural(total), name);
    else if (stream->cut == CUT_BY_LAST && total > 1)
        report_add_note(report, "The frames of %s are inferred from its tlast.", name);
    else if (stream->cut == CUT_EVENLY && total > 1)
        report_add_note(report,
                        "The frames of %s are assumed to be of equal length. If each has %s "
                        "word%s, confirm that with 'words' in [stream %s].",
                        name, number_grouped(stream->words / total).text,
                        plural(stream->words / total), name);
    return stream->cut != CUT_NONE;
}

static bool has_polls(const struct testbench *bench, const struct run_result *result)
{
    for (size_t i = 0; i < result->stream_count; i++)
        if (bench->port_map.streams[i].kind == STREAM_POLLS && result->streams[i].words)
            return true;
    return false;
}

/* A frame that a script starts and waits for lasts from the one to the other. Writes to memory have
 * no frames but where they divide evenly. */
static bool marks_frames(const struct testbench *bench, const struct run_result *result, size_t i)
{
    const struct mapped_stream *mapped = &bench->port_map.streams[i];
    if (mapped->kind == STREAM_SCRIPT)
        return result->streams[i + 1].words;
    if (mapped->kind == STREAM_WRITES)
        return result->streams[i].cut != CUT_NONE && !has_polls(bench, result);
    return result->streams[i].words && !mapped->is_control;
}

void run_frames_find(const struct testbench *bench, const struct run_spec *spec,
                     const struct run_result *result, struct frames *frames, struct report *report)
{
    if (run_status_of(bench, spec, result) != RUN_PASSED)
        return;
    struct report *unheard = report ? NULL : report_new("");
    report = report ? report : unheard;
    bool is_known = true, has_output = false;
    uint64_t factor = MAX(spec->frames_factor, 1);
    frames_start(frames, bench->stimuli.items[spec->stimulus].frames * factor);
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *stream = &result->streams[i];
        const struct packets *packets = &bench->stimuli.items[spec->stimulus].streams[i].packets;
        bool is_source = bench->port_map.streams[i].is_source;
        if (!marks_frames(bench, result, i))
            continue;
        has_output |= !is_source;
        /* A design may end the run itself, with $finish, before its last frame. */
        is_known &= (is_source || stream_is_bus(&bench->port_map.streams[i]) ||
                     check_frame_ends(bench, result, i, frames->total, report)) &&
                    stream->frame_count == frames->count &&
                    (!packets->count || packets->in_run * factor == frames->total);
        frames->is_inferred |= stream->cut != CUT_BY_COUNT && frames->total > 1;
        frames->is_mixed |= packets_differ_in_words(packets);
        frames->is_uneven |= stream->is_uneven || frames->is_mixed;
        for (size_t kept = 0; is_known && kept < frames->count; kept++)
            frames_note(frames, kept, is_source, stream->frames[kept]);
    }
    if (is_known && has_output && !frames_are_causal(frames)) {
        report_add_note(report, "There is no frame latency or interval, since a frame would come "
                                "out before it went in. Check each stream's 'words'.");
        is_known = false;
    }
    if (is_known && has_output && frames->is_mixed)
        report_add_note(report,
                        "Each frame is a packet, and their lengths differ. So the frame interval "
                        "and the rate are means, which hold for this mix of lengths.");
    frames->is_at_ports = true;
    frames->mhz = bench->stimuli.items[spec->stimulus].clocks.mhz;
    /* With no input, nothing says what a frame is but an output's own 'words'. */
    if (!is_known || !has_output || (frames->is_inferred && !frames->has_inputs))
        frames_free(frames);
    report_free(unheard);
}

/* Only of the outermost FIFOs: those inside may divide evenly by chance, and nothing needs them. */
static void learn_frame_words(struct testbench *bench, const struct run_result *result,
                              const struct frames *frames)
{
    for (size_t i = 0; frames->count && !frames->is_uneven && i < bench->gauge_count; i++) {
        const struct gauge_result *gauge = &result->gauges[i];
        struct link *link = &bench->graph.links[i];
        uint64_t words = gauge->words_in / frames->total;
        if ((link_is_input(&bench->graph, link) || link_is_output(&bench->graph, link)) &&
            !gauge->resets && !gauge->occupancy &&
            gauge->words_out == frames->total * link_frame_words_out(link, words) &&
            gauge->words_in == words * frames->total && words <= UINT32_MAX)
            link->frame_words = words;
    }
}

void run_frames_learn(struct testbench *bench, const struct run_spec *spec,
                      const struct run_result *result)
{
    if (!bench->port_map.stream_count)
        return;
    struct frames frames = {0};
    run_frames_find(bench, spec, result, &frames, NULL);
    learn_frame_words(bench, result, &frames);
    frames_free(&frames);
}

/* A gauge counts cycles from the end of its own reset, which the design may have delayed. False if
 * the gauges disagree on that, or the first frame came earlier. */
static bool move_to_log_cycles(const struct run_result *result, struct frames *frames)
{
    if (result->has_clocks)
        return frames->has_inputs; /* Their logs are placed in time. */
    uint64_t cycles = result->gauges[0].cycles, delay = result->cycles_run - cycles;
    for (size_t i = 0; i < result->gauge_count; i++)
        if (result->gauges[i].cycles != cycles || result->gauges[i].resets)
            return false;
    if (cycles > result->cycles_run || !frames->has_inputs || frames->kept[0].in.first < delay)
        return false;
    for (struct frame *frame = frames->kept; frame < frames->kept + frames->count; frame++) {
        frame->in.first -= delay;
        frame->out.last -= delay;
    }
    return true;
}

/* A design that drives itself has no ports to time, but its graph may have frame_words. */
static bool report_from_logs(const struct testbench *bench, struct fifo_set *set,
                             struct report *report, struct error *err)
{
    for (size_t i = 0; i < bench->gauge_count; i++)
        set->designs[0].graph.links[i].frame_words = bench->graph.links[i].frame_words;
    return latency_report(set, report, err);
}

bool run_frames_report(const struct testbench *bench, const struct run_spec *spec,
                       const struct run_result *result, struct fifo_set *set, struct report *report,
                       struct error *err)
{
    if (!bench->port_map.stream_count)
        return report_from_logs(bench, set, report, err);
    struct frames frames = {0};
    struct traffic traffic;
    run_frames_find(bench, spec, result, &frames, report);
    frames_report(&frames, report);
    if (!result->gauge_count || !move_to_log_cycles(result, &frames))
        frames_free(&frames);
    traffic_open(&traffic, set, 0);
    path_report(&traffic, &frames, report);
    traffic_close(&traffic);
    frames_free(&frames);
    return spool_check(&set->spool, err);
}
