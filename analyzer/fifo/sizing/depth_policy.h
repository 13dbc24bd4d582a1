/* Depths from logs, by a policy. */
#ifndef FIFO_SIZING_DEPTH_POLICY_H
#define FIFO_SIZING_DEPTH_POLICY_H

#include "fifo/model/fifo_set.h"
#include "fifo/sizing/depth_report.h"

enum policy { POLICY_EXACT, POLICY_POW2, POLICY_FINN };

struct size_options {
    enum policy policy;
    double margin_percent;
    uint64_t frames; /* in the run; 0 when unknown */
};

/* Drops the bounded phase's logs where the unbounded phase's are there too, since one name may mean
 * different FIFOs in the two. Call it before the logs are read. */
bool depth_policy_choose_phase(struct fifo_set *set, struct report *report, struct error *err);

/* Adds the findings that bear on the depths. The result borrows from the FIFO set; free its
 * `fifos`.
 */
struct sizing depth_policy_apply(const struct fifo_set *set, struct size_options options,
                                 struct report *report);
void depth_policy_set_headline(const struct sizing *sizing, struct report *report);

#endif
