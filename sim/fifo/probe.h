/* The C half of fifo_probe.sv. A probe keeps its counts and its log in a gauge that holds no words.
 */
#ifndef SIM_PROBE_H
#define SIM_PROBE_H

#include "gauge.h"
#include "probe_parts.h"

/* As in analyzer/fifo/model/observation.h. */
enum obstacle { OBSTACLE_NONE, OBSTACLE_UNEVEN_CLOCK, OBSTACLE_TWO_WIDTHS };

/* The bits of `pins`. Above them is how many narrow words the wide word holds; 0 for all. */
enum {
    IN_VALID = 1,
    IN_READY = 2,
    OUT_VALID = 4,
    OUT_READY = 8,
    RESET = 16,
    FLUSH = 32,
    OUT_RESET = 64,
    IN_LAST = 128,
    OUT_LAST = 256,
    PARTS_SHIFT = 9,
};
enum { IN_EDGE = 1, OUT_EDGE = 2, BOTH_EDGES = 3 };
enum { RETURN_CYCLES = 2 }; /* of the input clock, through the usual synchroniser */

struct probe {
    char *section;
    uint64_t declared_depth, out_width;
    bool has_out_data, has_write_strobe, has_packets;
    uint64_t words_flushed;     /* over all resets */
    uint64_t *outgoing, *zeros; /* words, as limbs */
    uint64_t *waiting;          /* a ring of the digests of the words inside */
    size_t capacity, oldest;
    uint64_t stall_run, awaited_since, refused_word, packet_words;
    bool was_refused;
    uint64_t late_empty_reads, last_empty_read_cycle, read_until; /* since the last word out */

    /* Where the sides may differ. Edges wait here until their instant is over. */
    bool has_out_clock_port, has_two_clocks, has_uneven_clock;
    struct parts *parts; /* NULL unless one side is a whole multiple of the other in width */
    struct cadence out_clock;
    uint64_t out_cycle, earlier_out_edges, out_moved_until;
    sim_time instant;
    int edges, pins, resets_held;
    bool has_pushed;                          /* since the output's last edge */
    uint64_t words_at_reset;                  /* that had entered by the last one */
    uint64_t recent_frees[RETURN_CYCLES + 1]; /* in this cycle of the input, and in those before */

    /* analyzer/fifo/model/observation.h says what these mean. */
    uint64_t full_level, stall_cycles, longest_stall, latency, withheld_cycles;
    uint64_t wrong_words, first_wrong_cycle, overflows, first_overflow_cycle;
    uint64_t early_refusals, early_until, empty_reads, first_empty_read_cycle;
    uint64_t packets_in, packets_out, largest_packet;
};

/* Why the counts so far mean nothing, if so. */
enum obstacle flowgauge_probe_obstacle(const struct gauge *gauge);
/* Whether its widths differ by a whole factor, and yet each word in gave one word out. */
bool flowgauge_probe_seems_one_to_one(const struct gauge *gauge);
/* Without those of a reader that only waits, from its last word to the end of the run. */
uint64_t flowgauge_probe_empty_reads(const struct gauge *gauge);
/* Counts the edges that still wait. For a harness, between two instants. */
void flowgauge_probes_settle(void);
void flowgauge_probe_settle(struct gauge *gauge);
void flowgauge_probe_check_out_clock(struct gauge *gauge, sim_time now, uint64_t tolerance);

/* Imported by fifo_probe.sv. */
void *flowgauge_probe_attach(void *handle, const char *section, long long depth, long long out_data,
                             long long write_strobe, long long packets);
/* `parts` is the wider side's width over the narrower's, or 1. */
void flowgauge_probe_set_sides(void *handle, long long clocks, long long in_width,
                               long long out_width, long long parts);
void flowgauge_probe_put(void *handle, int limb, long long bits_in, long long bits_out);
void flowgauge_probe_edge(void *handle, int pins, long long limb_in, long long limb_out);
/* For sides that may differ. It gives the edges whose words flowgauge_probe_put_side now wants. */
int flowgauge_probe_side_edge(void *handle, int edges, int pins);
void flowgauge_probe_put_side(void *handle, int edges, int limb, long long bits_in,
                              long long bits_out);
/* Logs its last comments. It gives them too, for a module that writes the log itself. */
const char *flowgauge_probe_close(void *handle);

/* Imported by a stand-in, which closes its FIFO's input at the depth that the plan gives the probe.
 */
void *flowgauge_probe_find(const char *path);
int flowgauge_probe_has_room(void *handle);

#endif
