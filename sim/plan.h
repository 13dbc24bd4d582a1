/* What one run is to do: the records that analyzer/simulate/run/plan.c writes. */
#ifndef SIM_PLAN_H
#define SIM_PLAN_H

#include "bus/bus.h"
#include "clocks.h"
#include "fifo/gauge.h"
#include "record.h"
#include "stream/stream.h"

struct reset {
    struct signal signal;
    bool active_level;
};

struct planned_gauge {
    const char *path;
    struct gauge_plan settings;
};

/* Where the reference was at one time: that sink had its first word, and so many whole frames. */
struct milestone {
    size_t stream;
    uint64_t frames, cycle;
};

struct plan {
    struct record source; /* at the start of its file */
    const char *results_path;
    bool only_describe;      /* list the gauges, and send nothing */
    bool finds_end_of_reset; /* while it does */
    bool drains;             /* go on after the last expected word, to see whether more come */
    bool stop_at_wrong_word;
    bool dumps; /* $dumpvars writes its file */
    uint64_t reset_cycles, idle_cycles;
    uint64_t max_cycles; /* 0: none */
    uint64_t deadline;   /* stop once the last output cannot come before this cycle; 0: none */
    uint64_t checkpoint_cycles; /* between two checkpoints; 0: none */

    struct milestone *milestones;
    size_t milestone_count;
    uint64_t milestone_overtime; /* for which a run waits to see how far it is behind */
    bool gives_up;               /* once it is behind */

    struct clock *clocks;
    size_t clock_count;
    uint64_t hertz; /* of the main one, which is the first; 0 if not known */
    struct reset *resets;
    size_t reset_count;
    struct stream *streams;
    size_t stream_count;
    bool has_strobes;
    struct address_space **spaces;
    size_t space_count;
    struct bus **buses;
    size_t bus_count;
    struct planned_gauge *gauges; /* sorted by path */
    size_t gauge_count;
};

/* Also enters the working folder and drives the tied ports, so the model must exist. */
void plan_read(struct plan *plan, const char *path);
/* Reads its file again, and hands over each gauge whose settings have changed. False as soon as
 * `change` is, or if anything else has changed. */
bool plan_read_changes(struct plan *plan, bool (*change)(const struct planned_gauge *gauge));
/* NULL if the plan does not name it. */
const struct gauge_plan *plan_gauge_settings(const struct plan *plan, const char *path);

#endif
