/* The C half of fifo_gauge.sv: its words, its counts and its log. As libflowgauge_writer it
 * links into any Verilator test bench, where the module's parameters then hold. */
#ifndef SIM_GAUGE_H
#define SIM_GAUGE_H

#include "read_stages.h"

#include "../cadence.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct gauge_plan {
    uint64_t depth, latency;
    bool has_read_stages;
    uint64_t memory_words, queue_words; /* for read_stages.h */
    const char *log_path;               /* "" for none */
    bool verbose;
    bool by_fwrite; /* the module writes the log itself */
    bool digest;    /* keep a digest of the words that leave */
    uint64_t flush_lines, flush_cycles;
    bool is_one_to_one;    /* a probe's word in is one word out, whatever their widths */
    bool logs_observation; /* a probe ends its log with what the words do not show, */
    bool may_follow_depth, may_wait_for_room; /* such as these */
    bool has_read_strobe; /* a probe's ready is a read, which fails while its FIFO is empty */
};

/* A ring of slots. A slot is a word's limbs and, at a latency above 1, the cycle when it is due. */
struct gauge_queue {
    uint64_t *slots;
    size_t capacity, stride; /* in slots, a power of two; in limbs */
    size_t oldest;
};

struct gauge {
    uint64_t occupancy;
    bool has_room, offering;
    bool refusing;           /* it was offered a word at the last edge, and was full */
    uint64_t fast_occupancy; /* below it, and up to `peak`, an edge can take the fast path */
    size_t limbs;
    struct gauge_queue queue;
    struct read_stages stages;
    struct log_file *log;
    uint64_t unflushed;
    struct gauge_plan settings;

    /* Since the last reset. */
    uint64_t cycle, words_in, words_out, peak;
    uint64_t words_flushed; /* only a probe has any */
    uint64_t moved_until;   /* the cycle of the last transfer, plus 1 */

    /* Over all resets. */
    uint64_t earlier_edges, earlier_in, earlier_out, earlier_peak, resets;
    uint64_t required_depth, full_cycles, digest;
    uint64_t offers_in_reset;
    uint64_t refused_cycles, first_refused_cycle, refused_until;
    uint64_t abandoned_offers, refused_word; /* a refused word that the next cycle did not offer */
    bool misses_word;                        /* one of those has not been taken since */
    uint64_t missing_word, words_past_missing;

    uint64_t width;
    int count_width; /* of the module's count port; 0 once there is no overflow left to report */
    char *path, *name, *from, *to;
    struct cadence clock;
    uint64_t *incoming;  /* the limbs of a wide word, gathered before its edge */
    struct probe *probe; /* NULL unless it only watches */
};

static inline void gauge_note_offer(struct gauge *gauge, bool is_offered, bool is_taken,
                                    uint64_t word)
{
    bool abandons = gauge->refusing && (!is_offered || word != gauge->refused_word);
    gauge->abandoned_offers += abandons;
    if (abandons && !gauge->misses_word) {
        gauge->misses_word = true;
        gauge->missing_word = gauge->refused_word;
        gauge->words_past_missing = 0;
    }
    if (is_taken && gauge->misses_word) {
        gauge->misses_word = word != gauge->missing_word;
        gauge->words_past_missing++;
    }
    gauge->refusing = is_offered && !is_taken;
    gauge->refused_word = word;
    if (gauge->refusing) {
        gauge->refused_until = gauge->cycle + 1;
        if (gauge->refused_cycles++ == 0)
            gauge->first_refused_cycle = gauge->cycle;
    }
}

struct gauges {
    struct gauge **all;
    size_t count;
    bool moved; /* set at every transfer; whoever watches for idleness clears it */

    /* A harness sets these before the model starts. The first may change any setting. */
    void (*configure)(const char *path, struct gauge_plan *settings);
    void (*on_fwrite_opened)(const char *log_path, int descriptor);
    sim_time (*now)(void);
};

extern struct gauges flowgauge_gauges;

/* NULL if there is none. */
struct gauge *flowgauge_gauge_at(const char *path);

static inline void gauge_note_edge(struct gauge *gauge)
{
    if (__builtin_expect(gauge->clock.period != 0, 1))
        return;
    if (flowgauge_gauges.now)
        cadence_note_edge(&gauge->clock, flowgauge_gauges.now());
    else
        gauge->clock.period = 1;
}

/* Imported by fifo_gauge.sv. `pins` is {rst, ordy, ivld}; the result is {is a new peak, count,
 * irdy, ovld}. */
void *flowgauge_open(const char *path, const char *name, const char *from, const char *to,
                     const char *log_file, long long width, long long depth, long long latency,
                     long long verbose, long long flush, long long flush_cycles);
void flowgauge_count_width(void *handle, int bits);
void flowgauge_put(void *handle, int limb, long long bits);
long long flowgauge_get(void *handle, int limb);
long long flowgauge_edge(void *handle, int pins, long long limb_in, long long *limb_out);
void flowgauge_close(void *handle, long long now);
const char *flowgauge_fwrite_settings(const char *path, long long *verbose, long long *flush,
                                      long long *flush_cycles);
void flowgauge_fwrite_opened(const char *path, int descriptor);

/* For the probes. */
void flowgauge_log_word(struct gauge *gauge, const uint64_t *word, unsigned direction);
void flowgauge_flush_if_due(struct gauge *gauge);
void flowgauge_reset(struct gauge *gauge, bool is_offered_word);

#endif
