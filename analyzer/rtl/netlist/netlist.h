/* A design as Verilator elaborated it, with every instance spelled out. */
#ifndef RTL_NETLIST_NETLIST_H
#define RTL_NETLIST_NETLIST_H

#include "base/error.h"
#include "base/index.h"
#include "base/text.h"

/* The netlist owns every string and array below. Items refer to each other by their numbers, with
 * INDEX_NONE for none. */

struct source_place {
    const char *file;      /* absolute, with links resolved; "" if there is none */
    uint32_t line, column; /* from 1; the column is that of the line after macros are expanded */
};

enum module_kind { MODULE_PLAIN, MODULE_INTERFACE, MODULE_PACKAGE };

/* Instances with equal parameters share one. Verilator 5.006 leaves out a package that has only
 * parameters, once their values are folded into their uses. */
struct netlist_module {
    const char *name;          /* "fifo__D8" */
    const char *original_name; /* "fifo" */
    enum module_kind kind;
    struct source_place place;
    const struct ast_node *node;
};

enum signal_direction { DIRECTION_NONE, DIRECTION_INPUT, DIRECTION_OUTPUT, DIRECTION_INOUT };

/* A net, a variable or a parameter of one instance. Verilator does not list type parameters. */
struct netlist_variable {
    const char *name; /* "" for a result, such as a condition's, and for a call's own variables */
    const char *encoded_name; /* as in C++ */
    size_t instance, scope;
    struct source_place place; /* of the declared name */
    enum signal_direction direction;
    uint64_t width;    /* of one element */
    uint64_t elements; /* of all its unpacked dimensions together; otherwise 1 */
    uint64_t entries;  /* of an array, packed or not, or of a vector used as one; otherwise 0 */
    bool is_bits;      /* not a real, a string or a queue */
    bool is_clocked;   /* written at a clock's edge */
    bool is_delayed;   /* by <=, so that no statement of that edge sees the new value */
    bool is_clock;     /* a process waits for its edge, and does not test it */
    bool is_parameter, is_local, has_value;
    int64_t value; /* of a parameter that is an integer of up to 64 bits */
    const struct ast_node *type;
};

/* Some bits of a variable. An unpacked array's elements lie side by side, lowest index first. */
struct bit_span {
    size_t variable;
    uint64_t low, width;
};

/* An interface port has one for each member, such as "s_axis.tvalid" or "lanes[1].tvalid". */
struct netlist_port {
    char *name;
    enum signal_direction direction;
    size_t variable;
    bool is_member;
};

struct netlist_instance {
    const char *path;          /* as %m prints it: "top.lane[0].fifo" */
    const char *name;          /* below its parent: "lane[0].fifo" */
    size_t module, parent;     /* the top and the packages have no parent */
    size_t scope;              /* of the module's own declarations */
    struct source_place place; /* of the instance's name */
    size_t first_variable, variable_count;
    struct netlist_port *ports;
    size_t port_count;
};

/* An instance, or a generate block or named block in one. */
struct netlist_scope {
    char *path;
    size_t parent, instance;
    size_t *inner, inner_count; /* the scopes that it names, with those of its interface ports */
};

enum flow_kind {
    FLOW_COPY,      /* bit for bit, unchanged */
    FLOW_BITWISE,   /* each bit depends on the bit at the same offset */
    FLOW_MIXED,     /* each bit may depend on all */
    FLOW_CONDITION, /* it decides whether, where or what to write */
};

/* Kinds of computation, as bits of a set. Selecting and masking are none. */
enum operation {
    OPERATION_ADD = 1,
    OPERATION_SUBTRACT = 2,
    OPERATION_MULTIPLY = 4, /* or divide */
    OPERATION_MATCH = 8,    /* == or != */
    OPERATION_ORDER = 16,   /* < or > */
    OPERATION_REDUCE = 32,  /* whether all bits are 0, or all 1 */
    OPERATION_OTHER = 64,
    OPERATION_SMALL_REMAINDER = 128, /* by a constant of up to 128 */
    OPERATION_SHIFT = 256,
    OPERATION_COMPUTING = OPERATION_SHIFT - 1, /* all but that */
    OPERATION_TEST = OPERATION_MATCH | OPERATION_ORDER | OPERATION_REDUCE,
    OPERATION_ALTERING = OPERATION_COMPUTING & ~OPERATION_TEST,
};

/* One thing that an assignment or a pin reads, and what it writes with it. */
struct flow {
    struct bit_span from, to;
    enum flow_kind kind;
    bool is_clocked, is_pin;
    bool is_index;    /* it picks what is read or written */
    bool is_repeated; /* by a loop whose passes are not told apart */
    /* If it goes into or out of any entry of an array, each bit in its place: the entry's width,
     * and where in it the flow's other end lies. Otherwise 0. */
    uint32_t entry_width, entry_low;
    size_t scope;        /* of the statement; for a pin, that around the instance */
    size_t process;      /* the same for all flows of one always block, assignment or pin */
    size_t clock;        /* of a clocked one, the variable whose edge it waits for; or INDEX_NONE */
    unsigned operations; /* on the way from `from`, as far as the first test */
    const struct ast_node *test;    /* that one, or a case's item; or NULL */
    const struct ast_node *formula; /* the outermost of the other operations; or NULL */
};

/* By more than selecting, shifting and masking. */
static inline bool flow_is_computed(const struct flow *flow)
{
    return flow->operations & OPERATION_COMPUTING;
}

/* A constant above 1 that an assignment, a pin or a condition takes as a value or computes with. */
struct constant_load {
    struct bit_span to;
    const struct ast_node *constant;
    uint64_t value; /* the part of it that goes there */
    unsigned operations;
};

/* The flows of variable v are those numbered flows[starts[v]] up to flows[starts[v + 1]]. */
struct flow_lists {
    size_t *starts, *flows;
};

struct netlist {
    struct netlist_module *modules;
    struct netlist_instance *instances; /* the top is the first; a parent precedes its children */
    struct netlist_scope *scopes;
    struct netlist_variable *variables;
    struct flow *flows;
    struct constant_load *loads;
    size_t module_count, instance_count, scope_count, variable_count, flow_count, load_count;
    struct flow_lists readers, writers;
    struct strings files; /* all that Verilator read */

    struct tree *tree;
    struct index names;
    struct meaning *meanings;
};

/* Reads what --xml-only or --json-only wrote. JSON names its files in a second file, `path` with
 * NETLIST_FILES_SUFFIX. `folder` is where Verilator ran. Whatever happens, the caller frees it. */
#define NETLIST_FILES_SUFFIX ".files"
bool netlist_read(struct netlist *netlist, const char *path, const char *folder, struct error *err);
void netlist_free(struct netlist *netlist);

/* By its path, which may start with "TOP.". */
size_t netlist_find_instance(const struct netlist *netlist, const char *path);
/* Whether `instance` is `ancestor`, or at any depth inside it. */
bool netlist_is_within(const struct netlist *netlist, size_t instance, size_t ancestor);
/* The name that the instance's module has in the sources. */
const char *netlist_module_name(const struct netlist *netlist, size_t instance);
/* NULL if the instance, which may be a package, declares none of that name outside its blocks. */
const struct netlist_variable *netlist_find_parameter(const struct netlist *netlist,
                                                      size_t instance, const char *name);
/* Of a parameter that was given a string; NULL if there is none. The caller frees it. */
char *netlist_parameter_text(const struct netlist *netlist, size_t instance, const char *name);
/* `name` is as the instance would write it: "full", "s_axis.tvalid", "request.valid", "valid[2]".
 */
bool netlist_find_signal(const struct netlist *netlist, size_t instance, const char *name,
                         struct bit_span *span);
static inline bool netlist_is_written(const struct netlist *netlist, size_t variable)
{
    return netlist->writers.starts[variable] < netlist->writers.starts[variable + 1];
}
struct bit_span netlist_whole(const struct netlist *netlist, size_t variable);

/* Equal for two designs that build the same hardware. It leaves out places, the names of
 * specialised modules, the declarations of parameters, and what messages print. */
uint64_t netlist_digest(const struct netlist *netlist);
/* The same, without the instances that `skips` marks and all that is inside them. */
uint64_t netlist_digest_outside(const struct netlist *netlist, const bool *skips);
/* One for each module, without what its instances hold. The caller frees them. */
uint64_t *netlist_digest_modules(const struct netlist *netlist) NEVER_NULL;

/* The arrays that clocked logic writes in an instance and below it, but for a packed one that fits
 * in an entry of another. */
struct netlist_storage {
    uint64_t entries; /* of the longest */
    uint64_t bits;    /* of all */
    uint64_t widest_entry;
    size_t largest; /* the variable with the most bits, or INDEX_NONE */
};
struct netlist_storage netlist_storage_of(const struct netlist *netlist, size_t instance);

/* Whether an output of the instance, named as for netlist_find_signal, has any effect outside it:
 * on a register, an output of the top, or the instance's own inputs. True if the name is unknown.
 */
bool netlist_is_read(const struct netlist *netlist, size_t instance, const char *output);
/* The constant that it is compared with, or NULL. */
const struct ast_node *flow_comparand(const struct flow *flow);

#endif
