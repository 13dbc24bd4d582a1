#include "probe.h"

#include "fault.h"
#include "log_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { FIRST_CAPACITY = 16 };

void *flowgauge_probe_attach(void *handle, const char *section, long long depth, long long out_data,
                             long long write_strobe, long long packets)
{
    struct gauge *gauge = handle;
    gauge->probe = flowgauge_alloc(1, sizeof *gauge->probe);
    *gauge->probe = (struct probe){
        .section = flowgauge_strdup(section),
        .declared_depth = depth > 0 ? (uint64_t)depth : 0,
        .has_out_data = out_data != 0,
        .has_write_strobe = write_strobe != 0,
        .has_packets = packets != 0,
        .outgoing = flowgauge_alloc(gauge->limbs, sizeof(uint64_t)),
        .zeros = flowgauge_alloc(gauge->limbs, sizeof(uint64_t)),
        .waiting = flowgauge_alloc(FIRST_CAPACITY, sizeof(uint64_t)),
        .capacity = FIRST_CAPACITY,
    };
    return gauge;
}

void flowgauge_probe_put(void *handle, int limb, long long bits_in, long long bits_out)
{
    struct gauge *gauge = handle;
    gauge->incoming[limb] = (uint64_t)bits_in;
    gauge->probe->outgoing[limb] = (uint64_t)bits_out;
}

static uint64_t digest_of(const struct gauge *gauge, const uint64_t *word)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < gauge->limbs; i++)
        digest = probe_digest_step(digest, word[i]);
    return digest;
}

static void raise_to(uint64_t *most, uint64_t value)
{
    *most = value > *most ? value : *most;
}

static void log_comment(struct gauge *gauge, const char *words, uint64_t number)
{
    char line[64];
    if (!gauge->log || !gauge->settings.verbose)
        return;
    snprintf(line, sizeof line, "# %s %" PRIu64 "\n", words, number);
    log_file_write_text(gauge->log, line);
}

/* The narrow words in a wide one that has `most`: as keep says, or else `usual`. */
static uint64_t count_parts(struct gauge *gauge, int pins, uint64_t most, uint64_t usual)
{
    uint64_t kept = (uint64_t)pins >> PARTS_SHIFT, count = most == 1 ? 1 : kept ? kept : usual;
    if (count < most)
        log_comment(gauge, "parts of the next word:", count);
    return count;
}

ALWAYS_INLINE void push(struct gauge *gauge, struct probe *probe, int pins, struct parts *parts)
{
    if (parts) {
        flowgauge_parts_push(parts, gauge->incoming,
                             count_parts(gauge, pins, parts->per_in, parts->per_in),
                             pins & IN_LAST);
    } else {
        if (gauge->occupancy == probe->capacity) {
            probe->waiting =
                flowgauge_resize(probe->waiting, 2 * probe->capacity, sizeof(uint64_t));
            memcpy(probe->waiting + probe->capacity, probe->waiting,
                   probe->oldest * sizeof(uint64_t));
            probe->capacity *= 2;
        }
        probe->waiting[(probe->oldest + gauge->occupancy) & (probe->capacity - 1)] =
            digest_of(gauge, gauge->incoming);
    }
    raise_to(&gauge->required_depth, ++gauge->occupancy);
    gauge->words_in++;
    probe->packet_words++;
    if (pins & IN_LAST) {
        probe->packets_in++;
        raise_to(&probe->largest_packet, probe->packet_words);
        probe->packet_words = 0;
    }
    flowgauge_log_word(gauge, probe->has_out_data ? gauge->incoming : probe->zeros, 0);
}

/* `gauge->cycle` is that of the output meanwhile. */
ALWAYS_INLINE void pop(struct gauge *gauge, struct probe *probe, int pins, struct parts *parts)
{
    uint64_t oldest = probe->waiting[probe->oldest],
             word = probe->has_out_data ? digest_of(gauge, probe->outgoing) : oldest;
    bool is_wrong = !gauge->occupancy || word != oldest;
    if (parts) {
        uint64_t count =
            count_parts(gauge, pins, parts->per_out, flowgauge_parts_next_count(parts));
        gauge->occupancy -= flowgauge_parts_pop(parts, probe->has_out_data ? probe->outgoing : NULL,
                                                count, &is_wrong);
    } else if (gauge->occupancy) {
        probe->oldest = (probe->oldest + 1) & (probe->capacity - 1);
        gauge->occupancy--;
    }
    if (is_wrong && probe->wrong_words++ == 0)
        probe->first_wrong_cycle = gauge->cycle;
    gauge->digest = probe_digest_step(gauge->digest, word);
    gauge->words_out++;
    probe->packets_out += (pins & OUT_LAST) != 0;
    if (gauge->settings.verbose)
        flowgauge_log_word(gauge, probe->has_out_data ? probe->outgoing : probe->zeros, 1);
}

/* A writer that offers the same word again has only waited. */
static void check_overflow(const struct gauge *gauge, struct probe *probe, int pins)
{
    uint64_t word = digest_of(gauge, gauge->incoming);
    bool is_repeated = (pins & IN_VALID) && word == probe->refused_word;
    if (probe->was_refused && !is_repeated && probe->overflows++ == 0)
        probe->first_overflow_cycle = gauge->cycle - 1;
    probe->was_refused = gauge->refusing;
    probe->refused_word = word;
}

ALWAYS_INLINE void observe_input(struct gauge *gauge, struct probe *probe, int pins, bool pushes)
{
    gauge_note_offer(gauge, pins & IN_VALID, pushes, gauge->incoming[0]);
    if (probe->has_write_strobe)
        check_overflow(gauge, probe, pins);
    if (gauge->refusing && !gauge->words_in) {
        probe->early_refusals++;
        probe->early_until = gauge->cycle + 1;
    }
    if (gauge->occupancy && !(pins & IN_READY)) {
        gauge->full_cycles++;
        raise_to(&probe->full_level, gauge->occupancy);
    }
}

ALWAYS_INLINE void observe_read(struct probe *probe, bool offers, uint64_t cycle)
{
    if (offers) {
        probe->late_empty_reads = 0;
        probe->read_until = cycle + 1;
        return;
    }
    if (probe->empty_reads++ == 0)
        probe->first_empty_read_cycle = cycle;
    probe->late_empty_reads++;
    probe->last_empty_read_cycle = cycle;
}

/* `holds` is whether enough for a word out is inside. */
ALWAYS_INLINE void observe_output(struct probe *probe, int pins, uint64_t cycle, bool holds,
                                  bool has_pushed)
{
    bool offers = pins & OUT_VALID, is_stalled = holds && offers && !(pins & OUT_READY);
    if (pins & OUT_READY)
        observe_read(probe, offers, cycle);
    probe->stall_cycles += is_stalled;
    probe->stall_run = is_stalled ? probe->stall_run + 1 : 0;
    raise_to(&probe->longest_stall, probe->stall_run);
    probe->withheld_cycles = holds && !offers && !has_pushed ? probe->withheld_cycles + 1 : 0;
    if (probe->awaited_since && offers) {
        uint64_t latency = cycle + 1 - probe->awaited_since;
        if (!probe->latency || latency < probe->latency)
            probe->latency = latency ? latency : 1;
        probe->awaited_since = 0;
    }
}

static void empty(struct gauge *gauge, struct probe *probe)
{
    gauge->occupancy = probe->stall_run = probe->awaited_since = probe->packet_words = 0;
    gauge->refusing = probe->was_refused = false; /* An offer may be cancelled too. */
    if (probe->parts)
        probe->parts->count = 0;
}

static void flush_words(struct gauge *gauge, struct probe *probe)
{
    if (gauge->occupancy)
        log_comment(gauge, "flushed in cycle", gauge->cycle);
    gauge->words_flushed += gauge->occupancy;
    probe->words_flushed += gauge->occupancy;
    empty(gauge, probe);
}

/* Cycles count from 0 again. */
static void restart(struct gauge *gauge, struct probe *probe, int pins)
{
    flowgauge_reset(gauge, (pins & IN_VALID) && (pins & IN_READY));
    gauge->words_flushed = 0;
    empty(gauge, probe);
}

ALWAYS_INLINE void take_common_edge(struct gauge *gauge, struct probe *probe, int pins)
{
    bool pushes = (pins & IN_VALID) && (pins & IN_READY),
         pops = (pins & OUT_VALID) && (pins & OUT_READY);
    if (pins & (RESET | OUT_RESET)) {
        restart(gauge, probe, pins);
        return;
    }
    observe_input(gauge, probe, pins, pushes);
    if (pushes && !gauge->occupancy)
        probe->awaited_since = gauge->cycle + 1;
    observe_output(probe, pins, gauge->cycle, gauge->occupancy > 0, pushes);
    if (pushes)
        push(gauge, probe, pins, NULL);
    if (pops)
        pop(gauge, probe, pins, NULL);
    if (pins & FLUSH)
        flush_words(gauge, probe);
    gauge->cycle++;
    if (pushes || pops) {
        flowgauge_gauges.moved = true;
        gauge->moved_until = gauge->cycle;
        raise_to(&gauge->peak, gauge->occupancy);
    }
    if (gauge->unflushed)
        flowgauge_flush_if_due(gauge);
}

void flowgauge_probe_edge(void *handle, int pins, long long limb_in, long long limb_out)
{
    struct gauge *gauge = handle;
    gauge_note_edge(gauge);
    flowgauge_probe_put(gauge, 0, limb_in, limb_out);
    take_common_edge(gauge, gauge->probe, pins);
}

/* With two sides, only the first reset comes before cycle 0. A later one empties the FIFO, and its
 * cycles count. Gives the edges that are out of reset. */
static int take_resets(struct gauge *gauge, struct probe *probe, int edges, int pins)
{
    int held = (pins & RESET ? IN_EDGE : 0) | (pins & OUT_RESET ? OUT_EDGE : 0);
    held = (probe->has_two_clocks || !held ? held : BOTH_EDGES) & edges;
    int starts = held & (probe->out_cycle ? IN_EDGE | ~probe->resets_held : IN_EDGE);
    probe->resets_held = (probe->resets_held & ~edges) | held;
    if (starts && gauge->words_in > probe->words_at_reset) {
        log_comment(gauge, starts & IN_EDGE ? "reset in cycle" : "reset in output cycle",
                    starts & IN_EDGE ? gauge->cycle : probe->out_cycle);
        gauge->resets++;
        probe->words_at_reset = gauge->words_in;
        empty(gauge, probe);
    }
    if (held & IN_EDGE) {
        gauge->offers_in_reset += (pins & IN_VALID) && (pins & IN_READY);
        ++*(gauge->cycle ? &gauge->cycle : &gauge->earlier_edges);
    }
    if (held & OUT_EDGE)
        ++*(probe->out_cycle ? &probe->out_cycle : &probe->earlier_out_edges);
    return edges & ~held;
}

static void pop_in_output_cycle(struct gauge *gauge, struct probe *probe, int pins)
{
    uint64_t cycle = gauge->cycle, occupancy = gauge->occupancy;
    gauge->cycle = probe->out_cycle;
    pop(gauge, probe, pins, probe->parts);
    gauge->cycle = cycle;
    probe->out_moved_until = probe->out_cycle + 1;
    probe->recent_frees[0] += occupancy - gauge->occupancy;
}

static void take_sided_instant(struct gauge *gauge, struct probe *probe, int edges, int pins)
{
    edges = take_resets(gauge, probe, edges, pins);
    bool pushes = (edges & IN_EDGE) && (pins & IN_VALID) && (pins & IN_READY),
         pops = (edges & OUT_EDGE) && (pins & OUT_VALID) && (pins & OUT_READY);
    uint64_t held = probe->parts ? probe->parts->count : gauge->occupancy,
             whole = probe->parts ? probe->parts->per_out : 1;
    if (edges & IN_EDGE)
        observe_input(gauge, probe, pins, pushes);
    if (pushes && held + 1 == whole)
        probe->awaited_since = probe->out_cycle + ((edges & OUT_EDGE) != 0);
    probe->has_pushed |= pushes;
    if (edges & OUT_EDGE) {
        observe_output(probe, pins, probe->out_cycle, held >= (pins & OUT_VALID ? 1 : whole),
                       probe->has_pushed);
        probe->has_pushed = false;
    }
    if (pushes) {
        push(gauge, probe, pins, probe->parts);
        gauge->moved_until = gauge->cycle + 1;
    }
    if (pops)
        pop_in_output_cycle(gauge, probe, pins);
    if (edges & IN_EDGE) {
        if (pins & FLUSH)
            flush_words(gauge, probe);
        memmove(probe->recent_frees + 1, probe->recent_frees, RETURN_CYCLES * sizeof(uint64_t));
        probe->recent_frees[0] = 0;
        gauge->cycle++;
        flowgauge_flush_if_due(gauge);
    }
    probe->out_cycle += (edges & OUT_EDGE) != 0;
    raise_to(&gauge->peak, gauge->occupancy);
}

/* Two clock ports carry one clock until an edge shows otherwise, and one that has not yet risen may
 * be unused. Gives the edges that count. */
static int sort_out_clocks(struct gauge *gauge, struct probe *probe)
{
    bool is_first_out_edge = (probe->edges & OUT_EDGE) && probe->out_clock.first == probe->instant,
         is_late = is_first_out_edge && gauge->earlier_edges + gauge->cycle > 0;
    if (probe->has_two_clocks)
        return probe->edges;
    if (!probe->out_clock.has_ticked || (probe->edges == BOTH_EDGES && !is_late))
        return BOTH_EDGES;
    probe->has_two_clocks = true;
    probe->out_cycle = is_first_out_edge ? 0 : gauge->cycle;
    probe->earlier_out_edges = is_first_out_edge ? 0 : gauge->earlier_edges;
    if (gauge->log)
        log_file_write_text(gauge->log, "# two clocks\n");
    return probe->edges;
}

static void settle(struct gauge *gauge, struct probe *probe)
{
    if (!probe->edges)
        return;
    int edges = sort_out_clocks(gauge, probe);
    probe->edges = 0;
    if (probe->has_two_clocks || probe->parts)
        take_sided_instant(gauge, probe, edges, probe->pins);
    else
        take_common_edge(gauge, probe, probe->pins);
}

void flowgauge_probes_settle(void)
{
    for (size_t i = 0; i < flowgauge_gauges.count; i++)
        if (flowgauge_gauges.all[i]->probe)
            settle(flowgauge_gauges.all[i], flowgauge_gauges.all[i]->probe);
}

int flowgauge_probe_side_edge(void *handle, int edges, int pins)
{
    enum {
        OF_OUTPUT = OUT_VALID | OUT_READY | OUT_RESET | OUT_LAST,
        OF_PARTS = -(1 << PARTS_SHIFT)
    };
    struct gauge *gauge = handle;
    struct probe *probe = gauge->probe;
    sim_time now = flowgauge_gauges.now();
    if (now != probe->instant || probe->edges & edges)
        settle(gauge, probe);
    probe->instant = now;
    probe->edges |= edges;
    cadence_note_edge(edges == IN_EDGE ? &gauge->clock : &probe->out_clock, now);
    edges = probe->out_clock.has_ticked ? edges : BOTH_EDGES;

    int of_output = OF_OUTPUT | (probe->parts && probe->parts->per_out > 1 ? OF_PARTS : 0),
        taken = (edges & IN_EDGE ? ~of_output : 0) | (edges & OUT_EDGE ? of_output : 0);
    probe->pins = (probe->pins & ~taken) | (pins & taken);
    pins &= taken;
    bool pops = (pins & OUT_VALID) && (pins & OUT_READY);
    if (pops || ((pins & IN_VALID) && (pins & IN_READY)))
        flowgauge_gauges.moved |= !(pins & (RESET | OUT_RESET));
    return (pins & IN_VALID ? IN_EDGE : 0) | (pops ? OUT_EDGE : 0);
}

void flowgauge_probe_put_side(void *handle, int edges, int limb, long long bits_in,
                              long long bits_out)
{
    struct gauge *gauge = handle;
    if (edges & IN_EDGE)
        gauge->incoming[limb] = (uint64_t)bits_in;
    if (edges & OUT_EDGE)
        gauge->probe->outgoing[limb] = (uint64_t)bits_out;
}

void flowgauge_probe_set_sides(void *handle, long long clocks, long long in_width,
                               long long out_width, long long parts)
{
    struct gauge *gauge = handle;
    struct probe *probe = gauge->probe;
    if (!flowgauge_gauges.now && (clocks > 1 || parts > 1))
        flowgauge_fault("%s: only 'flowgauge sim' can probe two clocks or two widths; in a test "
                        "bench of your own, dump a waveform",
                        gauge->path);
    gauge->width = (uint64_t)in_width;
    probe->out_width = (uint64_t)out_width;
    probe->has_out_clock_port = clocks > 1;
    if (parts > 1 && gauge->settings.is_one_to_one) {
        probe->has_out_data = false;
    } else if (parts > 1) {
        probe->parts = flowgauge_parts_new(gauge->width, probe->out_width);
        if (gauge->log)
            log_file_write_text(gauge->log, "# two widths\n");
    }
}

void flowgauge_probe_check_out_clock(struct gauge *gauge, sim_time now, uint64_t tolerance)
{
    struct probe *probe = gauge->probe;
    probe->has_uneven_clock |=
        probe->has_two_clocks &&
        !cadence_is_kept(&probe->out_clock, probe->earlier_out_edges + probe->out_cycle, now,
                         tolerance);
}

uint64_t flowgauge_probe_empty_reads(const struct gauge *gauge)
{
    const struct probe *probe = gauge->probe;
    uint64_t end = probe->has_two_clocks || probe->parts ? probe->out_cycle : gauge->cycle;
    bool only_waits = 2 * probe->last_empty_read_cycle + 2 >= probe->read_until + end;
    return !gauge->settings.has_read_strobe ? 0
           : only_waits                     ? probe->empty_reads - probe->late_empty_reads
                                            : probe->empty_reads;
}

bool flowgauge_probe_seems_one_to_one(const struct gauge *gauge)
{
    return gauge->probe->parts && gauge->words_out && gauge->words_out == gauge->words_in &&
           (gauge->occupancy || gauge->probe->wrong_words);
}

/* Any two widths do no harm where each word in gave one word out, as with a flag that is added. */
enum obstacle flowgauge_probe_obstacle(const struct gauge *gauge)
{
    const struct probe *probe = gauge->probe;
    if (probe->has_uneven_clock)
        return OBSTACLE_UNEVEN_CLOCK;
    bool has_odd_widths =
        probe->out_width != gauge->width && !probe->parts && !gauge->settings.is_one_to_one;
    return has_odd_widths && (gauge->occupancy || probe->wrong_words) ? OBSTACLE_TWO_WIDTHS
                                                                      : OBSTACLE_NONE;
}

/* As analyzer/fifo/log/log_comments.c reads it. */
static void describe_observation(const struct gauge *gauge, char *line, size_t size)
{
#define FIELD(owner, member)     \
    {                            \
#member, (owner)->member \
    }
    const struct probe *probe = gauge->probe;
    const struct {
        const char *name;
        uint64_t value;
    } fields[] = {FIELD(gauge, occupancy),
                  FIELD(gauge, required_depth),
                  FIELD(gauge, resets),
                  FIELD(gauge, full_cycles),
                  FIELD(probe, out_cycle),
                  FIELD(probe, declared_depth),
                  FIELD(probe, full_level),
                  FIELD(probe, stall_cycles),
                  FIELD(probe, longest_stall),
                  FIELD(probe, latency),
                  FIELD(probe, withheld_cycles),
                  FIELD(probe, wrong_words),
                  FIELD(probe, first_wrong_cycle),
                  FIELD(probe, overflows),
                  FIELD(probe, first_overflow_cycle),
                  FIELD(&gauge->settings, may_follow_depth),
                  FIELD(probe, has_packets),
                  FIELD(probe, packets_in),
                  FIELD(probe, packets_out),
                  FIELD(probe, largest_packet),
                  FIELD(probe, early_refusals),
                  FIELD(probe, early_until),
                  FIELD(&gauge->settings, may_wait_for_room),
                  FIELD(&gauge->settings, has_read_strobe),
                  {"empty_reads", flowgauge_probe_empty_reads(gauge)},
                  FIELD(probe, first_empty_read_cycle)};
    size_t length = (size_t)snprintf(line, size, "# observed:");
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        length += (size_t)snprintf(line + length, size - length, " %s=%" PRIu64, fields[i].name,
                                   fields[i].value);
    snprintf(line + length, size - length, "\n");
}

const char *flowgauge_probe_close(void *handle)
{
    static const char *const obstacles[] = {"", "# not measured: uneven clock\n",
                                            "# not measured: two widths\n"};
    static char observation[1024];
    struct gauge *gauge = handle;
    struct probe *probe = gauge->probe;
    settle(gauge, probe);
    const char *line = obstacles[flowgauge_probe_obstacle(gauge)];
    if (!line[0] && (gauge->settings.logs_observation || probe->has_two_clocks || probe->parts)) {
        describe_observation(gauge, observation, sizeof observation);
        line = observation;
    }
    if (line[0] && gauge->log)
        log_file_write_text(gauge->log, line);
    return line;
}

void *flowgauge_probe_find(const char *path)
{
    struct gauge *gauge = flowgauge_gauge_at(path);
    if (gauge)
        return gauge;
    flowgauge_fault("the FIFO that emulates smaller depths has no probe %s; report this as a fault "
                    "of flowgauge",
                    path);
}

/* Across two clocks, the writer learns of a read only some cycles later. */
int flowgauge_probe_has_room(void *handle)
{
    struct gauge *gauge = handle;
    struct probe *probe = gauge->probe;
    if (probe->edges && probe->instant != flowgauge_gauges.now())
        settle(gauge, probe);
    uint64_t level = gauge->occupancy;
    for (size_t i = 0; probe->has_two_clocks && i < RETURN_CYCLES; i++)
        level += probe->recent_frees[i];
    return !gauge->settings.depth || level < gauge->settings.depth;
}
