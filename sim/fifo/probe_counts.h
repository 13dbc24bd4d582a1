/* What a probe counts at a clock's edge. It is inline, since a run spends much of its time here. */
#ifndef SIM_PROBE_COUNTS_H
#define SIM_PROBE_COUNTS_H

#include "../fault.h"
#include "log_file.h"
#include "probe.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

static inline uint64_t digest_of(const struct gauge *gauge, const uint64_t *word)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < gauge->limbs; i++)
        digest = probe_digest_step(digest, word[i]);
    return digest;
}

static inline void raise_to(uint64_t *most, uint64_t value)
{
    *most = value > *most ? value : *most;
}

static inline void log_comment(struct gauge *gauge, const char *words, uint64_t number)
{
    char line[64];
    if (!gauge->log || !gauge->settings.verbose)
        return;
    snprintf(line, sizeof line, "# %s %" PRIu64 "\n", words, number);
    log_file_write_text(gauge->log, line);
}

/* The narrow words in a wide one that has `most`: as keep says, or else `usual`. */
static inline uint64_t count_parts(struct gauge *gauge, int pins, uint64_t most, uint64_t usual)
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
static inline void check_overflow(const struct gauge *gauge, struct probe *probe, int pins)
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

static inline void empty(struct gauge *gauge, struct probe *probe)
{
    gauge->occupancy = probe->stall_run = probe->awaited_since = probe->packet_words = 0;
    gauge->refusing = probe->was_refused = false; /* An offer may be cancelled too. */
    if (probe->parts)
        probe->parts->count = 0;
}

static inline void flush_words(struct gauge *gauge, struct probe *probe)
{
    if (gauge->occupancy)
        log_comment(gauge, "flushed in cycle", gauge->cycle);
    gauge->words_flushed += gauge->occupancy;
    probe->words_flushed += gauge->occupancy;
    empty(gauge, probe);
}

/* Cycles count from 0 again. */
static inline void restart(struct gauge *gauge, struct probe *probe, int pins)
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

#endif
