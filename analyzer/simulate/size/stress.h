/* Stress traffic: whatever the RTL as written gets right in it, the answer must get right.
 *
 * Nothing says what the right words are, so each run is graded against its twin: the same words,
 * sent calmly through the RTL as written. The answer's grade may be no worse than that RTL's own.
 */
#ifndef SIMULATE_SIZE_STRESS_H
#define SIMULATE_SIZE_STRESS_H

#include "simulate/size/sizer.h"

enum { HEAVY_PERCENT = 50, LIGHT_PERCENT = 25 };

static inline struct scenario with_packets(struct scenario scenario, uint64_t inputs,
                                           uint64_t shortest, uint64_t longest)
{
    if (inputs && longest) {
        scenario.words.inputs = inputs;
        scenario.words.shortest = shortest;
        scenario.words.longest = longest;
    }
    return scenario;
}

/* Held from the start, it also shows whether the other outputs go on without it. */
static inline struct scenario with_pause(struct scenario scenario, uint64_t outputs, uint64_t pause,
                                         bool from_start)
{
    if (outputs) {
        scenario.timing.paused = outputs;
        scenario.timing.pause = pause;
        scenario.timing.pause_after = !from_start;
    }
    return scenario;
}

static inline struct scenario with_stalls(struct scenario scenario, uint64_t outputs,
                                          uint64_t stall_percent, uint64_t gap_percent)
{
    scenario.timing.gap_percent = gap_percent;
    scenario.timing.stalled = outputs;
    scenario.timing.stall_percent = outputs ? stall_percent : 0;
    return scenario;
}

/* Only this fills what lies before a slow unit, or before a time-out, again and again. */
static inline struct scenario with_stops(struct scenario scenario, uint64_t outputs,
                                         uint64_t longest_stop)
{
    scenario.timing.stalled = outputs;
    scenario.timing.longest_stop = outputs ? longest_stop : 0;
    return scenario;
}

static inline struct scenario with_strict_memory(struct scenario scenario, uint64_t strictness,
                                                 uint64_t most_in_flight)
{
    scenario.timing.strictness = strictness;
    scenario.timing.most_in_flight = most_in_flight;
    return scenario;
}

/* Traffic of this much fills every FIFO twice over. */
struct stress_scale {
    uint64_t frames_factor, pause, packet_words;
    bool is_capped; /* it would have taken too long, so some FIFO may not fill */
    size_t stimulus;
    uint64_t longest_stop;  /* in which several words would have come out */
    uint64_t flipped;       /* as in the scenario */
    uint64_t filling_pause; /* `pause`, but for what it adds to show time-outs */
};

/* The design at some values. */
struct stressed {
    const uint64_t *values;
    enum fifo_kind fifos;
};

struct stress {
    struct sizer *sizer;
    uint64_t *baseline_values, *largest; /* the latter of those and the first answer */
    size_t stimulus;           /* that is being varied; in the end, the first that showed a flaw */
    uint64_t flipped;          /* likewise */
    struct stressed baseline;  /* as written; where that fails its stimuli, grown until it passes */
    struct stress_scale scale; /* for it and the first answer */
    uint64_t inputs, outputs;  /* those that can vary */
    uint64_t stated;           /* of those */
    uint64_t sources;          /* the inputs that can pause */
    uint64_t limited_gap;      /* a pause of those that may be too long for an answer, or 0 */
    uint64_t buses;            /* the streams that are parts of those */
    bool has_gauges;           /* with no depth as written */
    struct stress_scale flawless_scale; /* at which the first stimulus was found so */
    bool is_flawless;    /* the values that were checked last, in the combined runs */
    enum agreement best; /* that a correct design must keep */

    struct index by_key;
    struct outcome **runs; /* each that was made */
};

/* stress_runs.c */
struct stress *stress_open(struct sizer *sizer, const uint64_t *values) NEVER_NULL;
/* Of the stimulus that is being varied. */
const struct outcome *stress_reference(const struct stress *stress);
struct stress_scale stress_scale_for(const struct stress *stress, const uint64_t *values);
/* The pause of the sources that would show a time-out which those values shorten, or 0. */
uint64_t stress_gap_for(const struct stress *stress, const uint64_t *values);
/* All sources pause: after the first word, before the first frame's last, or after that. */
enum { GAP_PLACES = 3 };
struct scenario stress_gap_scenario(const struct stress *stress, size_t place, uint64_t gap);
/* The configured words, calmly. */
struct scenario stress_scenario(const struct stress_scale *scale);
/* These three keep their runs. The first two give NULL on failure. */
const struct outcome *stress_run(struct stress *stress, struct stressed design,
                                 struct scenario scenario, const struct outcome *twin,
                                 struct error *err);
const struct outcome *stress_twin(struct stress *stress, struct scenario scenario,
                                  struct error *err);
bool stress_grade(struct stress *stress, struct stressed design, struct scenario scenario,
                  struct grade *grade, struct error *err);
bool stress_is_perfect(const struct stress *stress, struct grade grade);
bool grade_meets(struct grade grade, struct grade demand);

/* The same traffic with that pause, or with packets of that length; for 0, of those configured. */
struct scenario scenario_eased(struct scenario scenario, enum limit_kind kind, uint64_t severity);
uint64_t scenario_severity(const struct scenario *scenario, enum limit_kind kind);
/* The greatest severity, up to the scenario's own, at which the design meets the demand: NO_LIMIT
 * if it does at that. It is known to at `mildest`. */
bool stress_find_limit(struct stress *stress, struct stressed design, struct scenario scenario,
                       enum limit_kind kind, uint64_t mildest, struct grade demand, uint64_t *limit,
                       struct error *err);
/* The longest that the stimulus sends there. */
uint64_t stress_packet_words(const struct stress *stress, uint64_t inputs);

/* tolerance.c: as stress_find_limit, for losing no word. */
bool stress_measure_limit(struct stress *stress, struct stressed design, struct scenario scenario,
                          enum limit_kind kind, bool passes_stimuli, uint64_t *limit,
                          struct error *err);

/* unseen_time_outs.c: leaves as written each lowered setting whose time-out no pause shows. */
bool stress_leave_unseen_time_outs(struct stress *stress, const uint64_t *values,
                                   struct error *err);

/* stress_names.c. The caller frees what they give. */
/* "packets of 1 to 32 words and random stalls" */
char *stress_describe(const struct backend *backend, const struct scenario *scenario) NEVER_NULL;
/* "s_axis and t_axis" */
char *stress_name_streams(const struct backend *backend, uint64_t streams) NEVER_NULL;

#endif
