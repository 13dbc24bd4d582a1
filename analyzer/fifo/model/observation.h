/* What a probe or a waveform shows of a real FIFO, beyond the words that moved. */
#ifndef FIFO_MODEL_OBSERVATION_H
#define FIFO_MODEL_OBSERVATION_H

#include <stdbool.h>
#include <stdint.h>

enum observation_kind { NOT_OBSERVED, OBSERVED_HANDSHAKES, OBSERVED_LEVEL };

/* Why a FIFO was watched and could not be measured. sim/fifo/probe.h has the same numbers. */
enum obstacle { OBSTACLE_NONE, OBSTACLE_UNEVEN_CLOCK, OBSTACLE_TWO_WIDTHS, OBSTACLE_NO_SIDES };

struct observation {
    enum obstacle obstacle; /* with one, nothing else is known */
    bool is_from_waveform;
    bool has_two_clocks, has_packets;
    bool has_read_strobe; /* a ready that is high while it is empty only waits; a read fails */
    enum observation_kind kind;
    uint64_t declared_depth; /* 0 when unknown */
    uint64_t full_cycles;    /* it held words and was not ready */
    uint64_t full_level;     /* the most that it held in those */
    uint64_t stall_cycles, longest_stall;
    uint64_t latency;         /* the least from entering it empty to being on offer; 0 if unseen */
    uint64_t withheld_cycles; /* at the end: words were inside, and none came or was on offer */
    uint64_t wrong_words, first_wrong_cycle;
    uint64_t overflows, first_overflow_cycle; /* written while not ready, and not written again */
    uint64_t early_refusals, early_until;     /* before it took a word; the cycle after the last */
    uint64_t withdrawn_words; /* refused and then withdrawn, and not known to be lost */
    uint64_t first_withdrawn_cycle;
    uint64_t empty_reads, first_empty_read_cycle;
    uint64_t packets_in, packets_out;
    uint64_t largest_packet; /* in words of the input */
    uint64_t lost_words;     /* taken and never given; set by fifo_apply_observation */
};

/* As a clause, with the remedy if there is one. */
const char *obstacle_reason(enum obstacle obstacle);

/* Across two clocks, the entries that may be free already while the writer still counts them. */
static inline uint64_t observation_unseen_entries(const struct observation *seen)
{
    return seen->has_two_clocks ? seen->latency + 1 : 0;
}

/* A FIFO's own depth parameter may count other things than words, so what was seen comes first. */
static inline uint64_t observation_capacity(const struct observation *seen, uint64_t peak)
{
    uint64_t most = seen->full_cycles && seen->full_level > peak ? seen->full_level : peak;
    bool fits =
        seen->declared_depth >= most &&
        (!seen->full_cycles || seen->declared_depth - most <= observation_unseen_entries(seen));
    return fits ? seen->declared_depth : seen->full_cycles ? most : 0;
}

/* Whether the words that it should hold at the end have gone unoffered for too long to be inside.
 */
static inline bool observation_has_lost_words(const struct observation *seen, uint64_t occupancy)
{
    enum { LONGEST_TRANSIT = 64 };
    uint64_t transit = 2 * seen->latency > LONGEST_TRANSIT ? 2 * seen->latency : LONGEST_TRANSIT;
    return occupancy && seen->withheld_cycles > (seen->wrong_words ? seen->latency : transit);
}

/* Of its overflows, those that came before it was ready, and not when it was full. */
static inline uint64_t observation_early_drops(const struct observation *seen)
{
    if (seen->kind == OBSERVED_HANDSHAKES && !seen->full_cycles)
        return seen->overflows;
    return seen->first_overflow_cycle >= seen->early_until ? 0
           : seen->early_refusals < seen->overflows        ? seen->early_refusals
                                                           : seen->overflows;
}

/* Those whose last words were among the lost. */
static inline uint64_t observation_packets_dropped(const struct observation *seen)
{
    return seen->lost_words && seen->packets_in > seen->packets_out
               ? seen->packets_in - seen->packets_out
               : 0;
}

#endif
