/* Follows the constants that some held levels give, through every statement of a design. */
#ifndef RTL_SIGNALS_FOLLOWER_H
#define RTL_SIGNALS_FOLLOWER_H

#include "rtl/signals/held_levels.h"

/* Each pass takes a level through one more register. The stages are a synchroniser's. */
enum { MOST_PASSES = 24, MOST_STAGES = 6 };

struct level {
    enum { VARIES, IS_CONSTANT, IS_KNOWN } kind; /* the second has no `value` */
    uint64_t value;
    uint64_t settled; /* of one that varies, the bits that do not: a reset shifts in one by one */
    /* It may also be a counter that is not 0, or that plus or minus a constant. */
    enum { COUNT_NONE, COUNT_RUNNING, COUNT_STEPPED } count;
};

struct follower {
    const struct netlist *netlist;
    struct level *levels, *next; /* for each variable, now and after the clock's edge */
    struct level *held;          /* for each, whatever is written to it */
    size_t scope;
    bool is_delayed; /* the assignment that is being followed */
    size_t calls;    /* of tasks, one within another */
    bool may_jump, has_jumped;
    struct changes *changes; /* of the branch that is being followed, if it may not be taken */
    /* These are optional, and for each variable too. */
    bool *is_loaded;   /* with what varies */
    bool *is_computed; /* by more than copying what registers hold */
};

struct follower follower_open(const struct netlist *netlist, const struct held_bit *held,
                              size_t held_count);
void follower_close(struct follower *follower);
/* Its own statements once, with no clock edge after them. */
void follower_follow_instance(struct follower *follower, size_t instance);
/* One cycle of `top` and all below it. Gives a measure of how much is known, which stops growing
 * once the levels have settled. */
uint64_t follower_take_pass(struct follower *follower, size_t top);
void follower_settle(struct follower *follower);

#endif
