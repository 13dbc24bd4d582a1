#include "results.h"

#include "design_inputs.h"
#include "fault.h"
#include "fifo/probe.h"
#include "record.h"

#include <errno.h>
#include <string.h>

/* A member, as the field of the same name. */
#define PUT(owner, member) record_put_number(out, #member, (owner)->member)
#define PUT_TEXT(owner, member) record_put_text(out, #member, (owner)->member)

/* `start` is from the end of the main clock's cycle 0 to the end of this one's. */
static void put_clock(FILE *out, const char *side, const struct run *run, sim_time first,
                      uint64_t period, uint64_t earlier_edges)
{
    __extension__ __int128 start =
        (__int128)(first + (sim_time)earlier_edges * period - run->origin);
    char name[sizeof "out_period"];
    snprintf(name, sizeof name, "%speriod", side);
    record_put_number(out, name, period);
    snprintf(name, sizeof name, "%sstart", side);
    record_put_number(out, name, (uint64_t)(start > INT64_MAX / 2 ? INT64_MAX / 2 : start));
}

static void put_gauge(FILE *out, const struct run *run, const struct gauge *gauge)
{
    record_put_keyword(out, "gauge");
    PUT_TEXT(gauge, path);
    PUT_TEXT(gauge, name);
    PUT_TEXT(gauge, from);
    PUT_TEXT(gauge, to);
    PUT(&gauge->settings, depth);
    PUT(&gauge->settings, latency);
    put_clock(out, "", run, gauge->clock.first, gauge->clock.period, gauge->earlier_edges);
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
static void put_probe(FILE *out, const struct run *run, const struct gauge *gauge)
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
    PUT(probe, early_refusals);
    PUT(probe, early_until);
    PUT(&gauge->settings, has_read_strobe);
    record_put_number(out, "empty_reads", flowgauge_probe_empty_reads(gauge));
    PUT(probe, first_empty_read_cycle);
    PUT(probe, words_flushed);
    PUT(probe, has_packets);
    PUT(probe, packets_in);
    PUT(probe, packets_out);
    PUT(probe, largest_packet);
    PUT(probe, has_out_clock_port);
    PUT(probe, has_two_clocks);
    record_put_number(out, "out_clock_runs", probe->out_clock.has_ticked);
    PUT(probe, out_cycle);
    PUT(probe, out_moved_until);
    put_clock(out, "out_", run, probe->out_clock.first, probe->out_clock.period,
              probe->earlier_out_edges);
    record_put_number(out, "out_width", probe->parts ? probe->out_width : 0);
    record_put_number(out, "seems_one_to_one", flowgauge_probe_seems_one_to_one(gauge));
    record_put_number(out, "obstacle", flowgauge_probe_obstacle(gauge));
}

/* More about the stream above it. */
static void put_underruns(FILE *out, const struct underruns *underruns)
{
    record_put_keyword(out, "underruns");
    PUT(underruns, count);
    PUT(underruns, cycles);
    PUT(underruns, first_word);
    PUT(underruns, first_cycle);
    PUT(underruns, first_wait);
    PUT(underruns, due);
    PUT(underruns, due_by_first);
    PUT(underruns, due_by_last);
    PUT(underruns, last_wait);
}

static void put_stream(FILE *out, const struct run *run, const struct stream *stream)
{
    const struct clock *clock = &run->plan.clocks[stream->clock];
    uint64_t period = stream->clock ? clock->period : run->period;
    record_put_keyword(out, "stream");
    PUT_TEXT(stream, got);
    PUT_TEXT(stream, expected);
    put_clock(out, "", run, stream->clock ? clock->first : run->origin, period, 0);
    PUT(stream, total);
    PUT(stream, words);
    PUT(stream, stalled_cycles);
    PUT(stream, moved_until);
    PUT(stream, first_cycle);
    PUT(stream, order_digest);
    PUT(stream, packets_digest);
    PUT(stream, words_digest);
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
    if (stream->underruns.count)
        put_underruns(out, &stream->underruns);
    for (size_t i = 0; i < stream->marks.kept_count; i++) {
        record_put_keyword(out, "frame");
        PUT(&stream->marks.kept[i], first);
        PUT(&stream->marks.kept[i], last);
        PUT(&stream->marks.kept[i], previous_last);
    }
}

static void put_counts(FILE *out, const char *keyword, const struct bus_counts *counts)
{
    record_put_keyword(out, keyword);
    PUT(counts, bursts);
    PUT(counts, beats);
    PUT(counts, bytes);
    PUT(counts, most_in_flight);
}

static void put_step(FILE *out, const char *keyword, const struct step *step)
{
    record_put_keyword(out, keyword);
    PUT(step, kind);
    PUT(step, line);
    PUT(step, address);
    PUT(step, mask);
    PUT(step, value);
}

static void put_bus(FILE *out, const struct bus *bus)
{
    record_put_keyword(out, "bus");
    PUT(bus, stalled_cycles);
    PUT(bus, unfinished_writes);
    PUT(bus, step_cycle);
    PUT(bus, answers);
    PUT(bus, value);
    PUT(bus, wrong_value);
    PUT(bus, wrong_response);
    put_counts(out, "bus_reads", &bus->reads);
    put_counts(out, "bus_writes", &bus->writes);
    put_step(out, "bus_step", &bus->step);
    put_step(out, "bus_wrong_step", &bus->wrong_step);
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        if (!bus->violations[rule].count)
            continue;
        record_put_keyword(out, "bus_violation");
        record_put_number(out, "rule", rule);
        PUT(&bus->violations[rule], count);
        PUT(&bus->violations[rule], cycle);
        PUT(&bus->violations[rule], channel);
        PUT(&bus->violations[rule], address);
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
        PUT(run, resumed_at);
        PUT(run, cycles_behind);
        PUT(run, reset_until);
        PUT(run, period);
        record_put_number(out, "has_clocks", run->plan.clock_count > 1);
        /* Tables list the gauges ahead of the probes. */
        for (size_t i = 0; i < flowgauge_gauges.count; i++)
            if (!flowgauge_gauges.all[i]->probe)
                put_gauge(out, run, flowgauge_gauges.all[i]);
        for (size_t i = 0; i < flowgauge_gauges.count; i++) {
            if (flowgauge_gauges.all[i]->probe) {
                put_gauge(out, run, flowgauge_gauges.all[i]);
                put_probe(out, run, flowgauge_gauges.all[i]);
            }
        }
        for (size_t i = 0; i < run->plan.stream_count; i++)
            put_stream(out, run, &run->plan.streams[i]);
        for (size_t i = 0; i < run->plan.bus_count; i++)
            put_bus(out, run->plan.buses[i]);
        design_inputs_put(out);
        record_put_keyword(out, "end");
    }
    if (!out || ferror(out) || fclose(out) != 0)
        flowgauge_fault(
            "%s: cannot write it: %s; free some space, or write to another disk with -o",
            run->plan.results_path, strerror(errno));
}
