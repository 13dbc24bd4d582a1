/* The C half of fifo_probe.sv. A probe keeps its counts and its log in a gauge that holds no words.
 */
#ifndef SIM_PROBE_H
#define SIM_PROBE_H

#include "gauge.h"

/* As in analyzer/fifo/model/observation.h. */
enum obstacle { OBSTACLE_NONE, OBSTACLE_TWO_CLOCKS, OBSTACLE_TWO_WIDTHS };

struct probe {
    char *section;
    uint64_t declared_depth;
    bool has_out_data, has_write_strobe;
    bool has_two_clocks, has_two_widths;
    uint64_t words_flushed;     /* over all resets */
    uint64_t *outgoing, *zeros; /* words, as limbs */

    uint64_t *waiting; /* a ring of the digests of the words inside */
    size_t capacity, oldest;

    uint64_t stall_run, awaited_since, refused_word;
    bool was_refused;

    /* analyzer/fifo/model/observation.h says what these mean. */
    uint64_t full_level, stall_cycles, longest_stall, latency, withheld_cycles;
    uint64_t wrong_words, first_wrong_cycle, overflows, first_overflow_cycle;
};

/* Why the counts so far mean nothing, if so. */
enum obstacle flowgauge_probe_obstacle(const struct gauge *gauge);

/* Imported by fifo_probe.sv. `pins` is {flush, rst, ordy, ovld, irdy, ivld}. */
void *flowgauge_probe_attach(void *handle, const char *section, long long depth, long long out_data,
                             long long write_strobe);
void flowgauge_probe_put(void *handle, int limb, long long bits_in, long long bits_out);
void flowgauge_probe_edge(void *handle, int pins, long long limb_in, long long limb_out);
void flowgauge_probe_note_sides(void *handle, long long two_clocks, long long two_widths);
/* Logs its obstacle. It gives that line, or "", for a module that writes the log itself. */
const char *flowgauge_probe_close(void *handle);
/* Imported by a stand-in, which closes its FIFO's input at the depth that the plan gives the probe.
 */
void *flowgauge_probe_find(const char *path);
int flowgauge_probe_has_room(void *handle);

#endif
