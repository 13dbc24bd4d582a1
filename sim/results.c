#include "results.h"

#include "design_inputs.h"
#include "fault.h"
#include "probe.h"
#include "record.h"

#include <errno.h>
#include <string.h>

/* A member, as the field of the same name. */
#define PUT(owner, member) record_put_number(out, #member, (owner)->member)
#define PUT_TEXT(owner, member) record_put_text(out, #member, (owner)->member)

static void put_gauge(FILE *out, const struct gauge *gauge)
{
    record_put_keyword(out, "gauge");
    PUT_TEXT(gauge, path);
    PUT_TEXT(gauge, name);
    PUT_TEXT(gauge, from);
    PUT_TEXT(gauge, to);
    PUT(&gauge->settings, depth);
    PUT(&gauge->settings, latency);
    PUT(gauge, width);
    PUT(gauge, required_depth);
    PUT(gauge, occupancy);
    PUT(gauge, full_cycles);
    PUT(gauge, resets);
    PUT(gauge, moved_until);
    PUT(gauge, digest);
    PUT(gauge, offers_in_reset);
    PUT(gauge, refusing);
    PUT(gauge, refused_cycles);
    PUT(gauge, first_refused_cycle);
    PUT(gauge, refused_until);
    PUT(gauge, abandoned_offers);
    PUT(gauge, misses_word);
    PUT(gauge, words_past_missing);
    record_put_number(out, "cycles", gauge->cycle);
    record_put_number(out, "words_in", gauge->earlier_in + gauge->words_in);
    record_put_number(out, "words_out", gauge->earlier_out + gauge->words_out);
    record_put_number(out, "peak",
                      gauge->peak > gauge->earlier_peak ? gauge->peak : gauge->earlier_peak);
}

/* More about the gauge above it. */
static void put_probe(FILE *out, const struct gauge *gauge)
{
    const struct probe *probe = gauge->probe;
    record_put_keyword(out, "probe");
    PUT_TEXT(probe, section);
    PUT(probe, declared_depth);
    PUT(probe, full_level);
    PUT(probe, stall_cycles);
    PUT(probe, longest_stall);
    PUT(probe, latency);
    PUT(probe, withheld_cycles);
    PUT(probe, wrong_words);
    PUT(probe, first_wrong_cycle);
    PUT(probe, overflows);
    PUT(probe, first_overflow_cycle);
    PUT(probe, words_flushed);
    record_put_number(out, "obstacle", flowgauge_probe_obstacle(gauge));
}

static void put_stream(FILE *out, const struct stream *stream)
{
    record_put_keyword(out, "stream");
    PUT_TEXT(stream, got);
    PUT_TEXT(stream, expected);
    PUT(stream, total);
    PUT(stream, words);
    PUT(stream, stalled_cycles);
    PUT(stream, moved_until);
    PUT(stream, wrong_words);
    PUT(stream, first_wrong);
    PUT(stream, first_wrong_cycle);
    PUT(stream, wrong_against_reference);
    PUT(stream, shifted_words);
    PUT(stream, first_shifted);
    PUT(stream, first_shifted_cycle);
    PUT(stream, first_shifted_from);
    PUT(&stream->marks, cut);
    PUT(&stream->marks, is_uneven);
    for (size_t i = 0; i < stream->marks.kept_count; i++) {
        record_put_keyword(out, "frame");
        PUT(&stream->marks.kept[i], first);
        PUT(&stream->marks.kept[i], last);
        PUT(&stream->marks.kept[i], previous_last);
    }
}

void results_write(const struct run *run, const char *detail)
{
    FILE *out = fopen(run->plan.results_path, "wbe");
    if (out) {
        record_put_keyword(out, "run");
        PUT_TEXT(run, ending);
        record_put_text(out, "detail", detail);
        record_put_number(out, "cycles_run", run->cycle);
        PUT(run, reset_until);
        /* Tables list the gauges ahead of the probes. */
        for (size_t i = 0; i < flowgauge_gauges.count; i++)
            if (!flowgauge_gauges.all[i]->probe)
                put_gauge(out, flowgauge_gauges.all[i]);
        for (size_t i = 0; i < flowgauge_gauges.count; i++) {
            if (flowgauge_gauges.all[i]->probe) {
                put_gauge(out, flowgauge_gauges.all[i]);
                put_probe(out, flowgauge_gauges.all[i]);
            }
        }
        for (size_t i = 0; i < run->plan.stream_count; i++)
            put_stream(out, &run->plan.streams[i]);
        design_inputs_put(out);
        record_put_keyword(out, "end");
    }
    if (!out || ferror(out) || fclose(out) != 0)
        flowgauge_fault(
            "%s: cannot write it: %s; free some space, or write to another disk with -o",
            run->plan.results_path, strerror(errno));
}
