/* A design as the driver knows it: its FIFOs, and the settings that give them their depths. A
 * setting is a number in the user's files, or else the depth of one gauge. */
#ifndef SIMULATE_DESIGN_DESIGN_H
#define SIMULATE_DESIGN_DESIGN_H

#include "config/ladder.h"
#include "fifo/graph/graph.h"
#include "fifo/sizing/depth_report.h"
#include "rtl/source/origins.h"
#include "simulate/design/edit.h"

/* The least cycles for which stress traffic pauses, where a setting reaches beyond its FIFOs. */
enum { PAUSE_FOR_TIMEOUTS = 1 << 17 };

struct design_fifo {
    struct sized_fifo described; /* all that is known before a run */
    uint64_t stored_width;       /* of an entry of its memory, which may hold sidebands too */
    uint64_t latency;
    uint64_t written_entries, written_bits; /* 0 for a gauge that was given no depth */
    bool is_own;                            /* the user's RTL, and not a gauge */
    bool is_vendor_model;                   /* our model runs in place of the vendor's module */
    bool is_ready_unread, is_floor_given;
    bool has_stand_in; /* one build of it can act out every lower depth */
};

/* A FIFO's entries at two values of its setting. */
struct setting_fifo {
    size_t number;
    uint64_t entries[2];
    int64_t extra; /* the words that it was seen to hold beyond those, as in output registers */
};

/* How a width follows from a setting: the bits that address `scale` times its value. */
struct width_rule {
    uint64_t scale, spare_bits;
    uint64_t unaddressed; /* words of that, which wait in registers */
    bool is_of_logarithm; /* the setting is one already */
    bool holds_depth;     /* the bits count up to the depth, and not only below it */
};

/* A number that moves with a setting, such as an address width. */
struct paired_width {
    struct origin origin;
    struct edit place; /* as a setting's */
    struct width_rule rule;
};

struct depth_setting {
    bool has_origin; /* if not, it is the depth of a gauge */
    struct origin origin;
    struct edit place; /* of a value from outside the sources: its digits in the configuration */
    uint64_t written;  /* its value as written or generated; 0 if it has none */
    struct ladder ladder;
    struct setting_fifo *fifos;
    size_t fifo_count;
    struct paired_width *widths;
    size_t width_count;
    uint64_t samples[2];
    uint64_t time_out; /* the cycles of its longest count that may be one, or 0 */
    bool is_logarithm;
    bool is_coupled; /* something outside its FIFOs changes with it, such as a credit limit */
    bool is_exact;   /* it is the depth of gauges and nothing else, so a trial needs no build */
    bool is_ladder_given, is_fixed;
    bool is_listed;       /* [parameter NAME] gives its values, which are then taken as safe */
    bool is_set_by_bench; /* so `place` is in a file of the user's bench */
    bool is_blind;     /* Verilator does not read it, so only the user's bench knows what it does */
    bool is_threshold; /* it costs no memory, and is wanted as low as it can be */
    uint64_t mirror; /* of one that is wanted high: all its values here are this less the number */
    bool has_zero;   /* all its values here are then the number plus 1, since 0 stands for none */
    bool seems_pow2; /* to the last search, which made its ladder so */
    bool only_grows; /* and only where its value as written costs cycles */
    char *raise_obstacle; /* why it could not be made larger, or NULL */
    char *why_left;       /* as written, in sentences, with the line that would free it; or NULL */
    char *timer;          /* the signal with its `time_out`, or NULL */
    char *also_sets;      /* what else hangs on it, in a few words; or NULL */
    char *other_hardware; /* a port of the top, a memory or a long time-out among that; or NULL */
};

/* A zeroed one is empty. */
struct design {
    const char *top, *config_path;
    const char *folder;        /* in which the patch applies, if it holds every file */
    const struct graph *graph; /* with a link for each FIFO; optional */
    struct design_fifo *fifos;
    size_t fifo_count;
    struct depth_setting *settings;
    size_t setting_count;
    struct strings left_out, reasons; /* what should be sized and cannot be, and why */
    const char *generate; /* the command that makes its sources from the patched files, or NULL */
    bool has_patched_gauges; /* so the patched sources are not what the trials of a search build */
    bool has_real_fifos;     /* the patched sources can be built with no gauge in place of one */
};

void design_free(struct design *design);
/* The setting that sizes that FIFO, or NULL. `found` is optional. */
const struct depth_setting *design_setting_of(const struct design *design, size_t fifo,
                                              const struct setting_fifo **found);
bool design_is_exact(const struct design *design);
bool design_sizes_own_fifos(const struct design *design);
bool design_has_only_thresholds(const struct design *design);
/* Whether bits can be counted. */
bool design_has_widths(const struct design *design);
/* Whether any setting has a value as written. */
bool design_is_written(const struct design *design);
/* That FIFO with its setting at that value. Its memory is an estimate. */
struct sized_fifo design_size_fifo(const struct design *design, const struct depth_setting *setting,
                                   const struct setting_fifo *fifo, uint64_t value);
/* What a gauge is rounded up to by the rules of its parameter; the value itself for the rest. */
uint64_t design_built_value(const struct design *design, const struct depth_setting *setting,
                            uint64_t value);
/* Of a gauge with a model: its latency at that depth, or for 0 the one that it has in every run.
 * Otherwise 0. */
uint64_t design_model_latency(const struct design *design, const struct depth_setting *setting,
                              uint64_t depth);
/* Whether its floor is where its model changes to a faster memory. */
bool design_keeps_memory(const struct design *design, const struct depth_setting *setting);
/* Its first FIFO's, or else its parameter's. */
const char *design_setting_name(const struct design *design, const struct depth_setting *setting);
/* Whether that number is a setting, or moves with one. */
bool design_moves(const struct design *design, const struct origin *origin);
/* Adds what gives the setting that value, and its widths theirs: nothing, if it has no origin or
 * has the value already. */
void design_edit(const struct design *design, const struct depth_setting *setting, uint64_t value,
                 struct edits *edits);

/* What stands in the file for that value. */
uint64_t setting_number(const struct depth_setting *setting, uint64_t value);
/* "DEPTH at top.sv:12", or where in the configuration. The caller frees it. */
char *setting_describe(const struct depth_setting *setting) NEVER_NULL;
/* Adds the number 0 to its values, and so moves all of those up by 1. */
void setting_allow_zero(struct depth_setting *setting);
/* Whether that value leaves its FIFOs no memory at all. */
bool setting_is_wire(const struct depth_setting *setting, uint64_t value);
/* Allows it only its value as written. It takes `why`. */
void setting_leave_as_written(struct depth_setting *setting, char *why);
/* The same, until [parameter NAME] gives its values. `cause` follows "It", and ends a clause. */
void setting_leave_until_listed(struct depth_setting *setting, const char *cause);
/* Among those, the one that is written there, or NULL. */
struct depth_setting *settings_find(struct depth_setting *settings, size_t count,
                                    const struct origin *origin);
bool setting_moves(const struct depth_setting *setting, const struct origin *origin);
uint64_t width_rule_apply(const struct width_rule *rule, uint64_t value);
void setting_free(struct depth_setting *setting);

/* These two are estimates, which only choose what to try. */
uint64_t setting_capacity(const struct depth_setting *setting, const struct setting_fifo *fifo,
                          uint64_t value);
/* The smallest legal value at which the FIFO holds that many words, or else the largest. */
uint64_t setting_value_for(const struct depth_setting *setting, const struct setting_fifo *fifo,
                           uint64_t words);

#endif
