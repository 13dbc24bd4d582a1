/* Turns statements and pins into flows: statements.c walks them, with control.c for branches and
 * jumps, loops.c, and calls.c for functions and tasks. expressions.c follows their bits, and
 * constants.c works out indices. */
#ifndef RTL_NETLIST_TRACER_H
#define RTL_NETLIST_TRACER_H

#include "rtl/netlist/types.h"

/* The value of a loop's counter, in the pass that is being traced. */
struct counter {
    size_t variable;
    uint64_t value;
    const struct counter *outer;
};

/* What is done with the expression that is being traced; as in a flow. */
struct computation {
    unsigned operations;
    const struct ast_node *test, *formula;
};

/* Variables that decide whether a statement runs, or INDEX_NONE. */
struct control {
    size_t condition; /* for all the conditions around it */
    size_t jumps;     /* for those of each return, break, continue or disable before it */
    bool may_jump;    /* it is in a block that one of those may leave */
};
#define UNCONDITIONAL ((struct control){INDEX_NONE, INDEX_NONE, false})

struct tracer {
    struct netlist *netlist;
    size_t scope, process, clock;
    bool is_clocked, is_delayed, is_pin, is_repeated;
    struct computation computing;
    struct control control;
    const struct ast_node *selector; /* of the innermost case */
    const struct counter *counters;
    struct call *call; /* whose body is being traced, or NULL */
    uint64_t passes;   /* of the loops around the statement, multiplied */
    uint64_t steps;
};

enum { TRACER_MOST_STEPS = 200000000, TRACER_MOST_FLOWS = 50000000 };

/* Adds the flows of every instance. `path` is for messages. */
bool trace_design(struct netlist *netlist, const char *path, struct error *err);

void trace_statements(struct tracer *tracer, const struct ast_node *first);
/* NULL if the node, which may be NULL, is no loop. */
const struct ast_node *loop_test(const struct ast_node *loop);
/* False, with nothing traced, unless the statement starts a short loop, which follows it. */
bool trace_unrolled(struct tracer *tracer, const struct ast_node *start);
/* `before` is the statement before it, or NULL. */
void trace_loop(struct tracer *tracer, const struct ast_node *before, const struct ast_node *loop);
/* Of an if, a case, or one of its items. */
void trace_branches(struct tracer *tracer, const struct ast_node *node);
void trace_jump(struct tracer *tracer);
void trace_jump_block(struct tracer *tracer, const struct ast_node *block);
/* What decides whether the statement runs goes to `to`. */
void tracer_add_control(struct tracer *tracer, struct bit_span to);

/* Counts a step. False beyond the limits. */
bool tracer_step(struct tracer *tracer);
void tracer_add_flow(struct tracer *tracer, struct bit_span from, struct bit_span to,
                     enum flow_kind kind);
/* A variable without a name. */
struct bit_span tracer_add_result(struct tracer *tracer, uint64_t width);
/* The variable that a varref or a varxref names, or INDEX_NONE. */
size_t tracer_variable(const struct tracer *tracer, const struct ast_node *reference);
bool tracer_evaluate(const struct tracer *tracer, const struct ast_node *expression,
                     uint64_t *value);

/* A number that is `offset` plus some multiple of `step`. With a step, the offset is below it. */
struct stride {
    int64_t step, offset;
};
/* Of an index that stays in range, such as 9 * slot + 8. */
struct stride tracer_stride(const struct tracer *tracer, const struct ast_node *index);
struct stride stride_add(struct stride a, struct stride b);

/* The bits of `expression` from `low` up go to `to`. */
void trace_value(struct tracer *tracer, const struct ast_node *expression, uint64_t low,
                 struct bit_span to, enum flow_kind kind);
/* All that `expression` reads goes to `to`. */
void trace_reads(struct tracer *tracer, const struct ast_node *expression, struct bit_span to,
                 enum flow_kind kind);

/* One of enum operation, or 0. */
unsigned operation_of(const struct ast_node *node);

/* What is written: an expression, or else some bits of a variable. */
struct source {
    const struct ast_node *expression;
    struct bit_span span;
    enum flow_kind kind;
};

/* The source goes to the bits of `target` from `low` up to `low + width`. */
void trace_write(struct tracer *tracer, const struct ast_node *target, uint64_t low, uint64_t width,
                 struct source source);

/* Gives the bits of a function's value. */
struct bit_span trace_call(struct tracer *tracer, const struct ast_node *node, bool is_statement);
/* Of the call that is being traced, with the block's own variables. */
void call_trace_block(struct tracer *tracer, const struct ast_node *begin);

#endif
