/* What a search may change: each number that sets the depth of some FIFOs, and each gauge that has
 * no such number. */
#ifndef SIMULATE_RESIZE_DEPTH_SETTINGS_H
#define SIMULATE_RESIZE_DEPTH_SETTINGS_H

#include "config/ladder.h"
#include "report/report.h"
#include "rtl/source/origins.h"
#include "simulate/run/testbench.h"

/* A FIFO's entries at two values of its setting. */
struct setting_fifo {
    size_t gauge;
    uint64_t entries[2];
    int64_t extra; /* the words that it was seen to hold beyond those, as in output registers */
};

struct depth_setting {
    bool has_origin; /* if not, it is the depth of a gauge */
    struct origin origin;
    struct ladder ladder;
    struct setting_fifo *fifos;
    size_t fifo_count;
    uint64_t samples[2];
    bool is_logarithm;
    bool is_coupled; /* something outside its FIFOs changes with it, such as a credit limit */
    bool is_exact;   /* it is the depth of gauges and nothing else, so a trial needs no build */
    bool is_ladder_given;
    char *raise_obstacle; /* why it could not be made larger, or NULL */
};

struct depth_settings {
    struct testbench *bench; /* of the sources as they are */
    struct depth_setting *items;
    size_t count;
    struct source_files files;
    struct strings parameters, defines; /* those of [design] */
    struct strings left_out, reasons;   /* what should be sized and cannot be, and why */
    bool wants_own_fifos;
};

/* Whatever happens, the caller frees the settings. */
bool depth_settings_find(struct depth_settings *settings, struct testbench *bench,
                         struct error *err);
void depth_settings_free(struct depth_settings *settings);
/* The setting that sizes that gauge, or NULL. */
const struct depth_setting *depth_settings_of(const struct depth_settings *settings, size_t gauge,
                                              const struct setting_fifo **fifo);
/* "rtl/top.sv:12", or where in the configuration. The caller frees it. */
char *setting_describe(const struct depth_setting *setting) NEVER_NULL;
void setting_free(struct depth_setting *setting);

/* These two are estimates, which only choose what to try. */
uint64_t setting_capacity(const struct depth_setting *setting, const struct setting_fifo *fifo,
                          uint64_t value);
/* The smallest legal value at which the FIFO holds that many words, or else the largest. */
uint64_t setting_value_for(const struct depth_setting *setting, const struct setting_fifo *fifo,
                           uint64_t words);

#endif
