#include "results.h"

#include "fault.h"
#include "probe.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define PUT_NUMBERS(out, ...)                         \
    put_numbers(out, (const uint64_t[]){__VA_ARGS__}, \
                sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static void put_text(FILE *out, const char *text)
{
    fwrite(text, 1, strlen(text) + 1, out);
}

static void put_numbers(FILE *out, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%" PRIu64 "%c", numbers[i], '\0');
}

static void put_gauge(FILE *out, const struct gauge *gauge)
{
    put_text(out, "gauge");
    put_text(out, gauge->path);
    put_text(out, gauge->name);
    put_text(out, gauge->from);
    put_text(out, gauge->to);
    PUT_NUMBERS(out, gauge->width, gauge->settings.depth, gauge->settings.latency, gauge->cycle,
                gauge->earlier_in + gauge->words_in, gauge->earlier_out + gauge->words_out,
                gauge->peak > gauge->earlier_peak ? gauge->peak : gauge->earlier_peak,
                gauge->required_depth, gauge->fill, gauge->full_cycles, gauge->resets,
                gauge->moved_until, gauge->digest, gauge->offers_in_reset, gauge->refusing);
}

static void put_probe(FILE *out, const struct gauge *gauge)
{
    const struct probe *probe = gauge->probe;
    put_gauge(out, gauge);
    put_text(out, "probe");
    put_text(out, probe->section);
    PUT_NUMBERS(out, probe->declared_depth, gauge->full_cycles, probe->full_level,
                probe->stall_cycles, probe->longest_stall, probe->latency, probe->withheld_cycles,
                probe->wrong_words, probe->first_wrong_cycle, probe->overflows,
                probe->first_overflow_cycle);
}

static void put_stream(FILE *out, const struct stream *stream)
{
    put_text(out, "stream");
    put_text(out, stream->got);
    put_text(out, stream->expected);
    PUT_NUMBERS(out, stream->total, stream->words, stream->stalled_cycles, stream->moved_until,
                stream->wrong_words, stream->first_wrong, stream->first_wrong_cycle,
                stream->wrong_against_reference, stream->shifted_words, stream->first_shifted,
                stream->first_shifted_cycle, stream->first_shifted_from);
}

void results_write(const struct run *run, const char *detail)
{
    FILE *out = fopen(run->plan.results_path, "wbe");
    if (out) {
        put_text(out, "run");
        put_text(out, run->ending);
        put_text(out, detail);
        PUT_NUMBERS(out, run->cycle);
        for (size_t i = 0; i < flowgauge_gauges.count; i++)
            if (!flowgauge_gauges.all[i]->probe)
                put_gauge(out, flowgauge_gauges.all[i]);
        for (size_t i = 0; i < flowgauge_gauges.count; i++)
            if (flowgauge_gauges.all[i]->probe)
                put_probe(out, flowgauge_gauges.all[i]);
        for (size_t i = 0; i < run->plan.stream_count; i++)
            put_stream(out, &run->plan.streams[i]);
        put_text(out, "end");
    }
    if (!out || ferror(out) || fclose(out) != 0)
        flowgauge_fault(
            "%s: cannot write it: %s; free some space, or write to another disk with -o",
            run->plan.results_path, strerror(errno));
}
