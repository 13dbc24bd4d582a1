/* A search by rebuilding, for the files that carry it out and report it. */
#ifndef SIMULATE_RESIZE_RESIZING_H
#define SIMULATE_RESIZE_RESIZING_H

#include "simulate/minimize/minimize.h"
#include "simulate/resize/full_speed.h"

/* What a run showed of a FIFO. Each is 0 where it showed nothing. */
struct measured_fifo {
    uint64_t capacity, latency;
};

struct resizing {
    struct depth_settings *settings;
    const struct minimize_options *options;
    struct speed_sample *reference;
    bool quick;
    enum rebuild_kind trial_kind;
    const struct journal_entry *as_written; /* at any slack */

    uint64_t *values; /* the best so far, for the first slack */
    const struct journal_entry **answers;
    size_t answer_count;
    struct rebuild final;
    struct depth_reason *reasons;   /* for each setting */
    struct measured_fifo *measured; /* for each gauge */
    bool is_verified, is_minimal;
};

/* A journal's key is a value for each setting, and then the rebuild_kind. */
const struct journal_entry *resizing_find(const struct resizing *work, const uint64_t *values,
                                          enum rebuild_kind kind, double slack);
/* From the journal, or by rebuilding. NULL on failure. */
const struct journal_entry *resizing_try(struct resizing *work, const uint64_t *values,
                                         enum rebuild_kind kind, double slack, struct error *err);
/* Lowers `values`, which pass, until none can go down a step with the real FIFOs. */
bool resizing_search(struct resizing *work, uint64_t *values, double slack, struct error *err);
/* Runs it with its outputs held back, so that its FIFOs fill. */
bool resizing_measure(const struct resizing *work, const struct rebuild *rebuild,
                      struct measured_fifo *measured, struct error *err);

/* Adds a finding for each FIFO that was not sized, or could not be tried larger, and gives whether
 * there was one. */
bool resizing_report_obstacles(const struct resizing *work, struct report *report);
bool resizing_report(const struct resizing *work, struct report *report, struct error *err);

#endif
