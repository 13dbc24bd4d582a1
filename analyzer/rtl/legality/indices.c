/* Indices that do not fit their arrays. Verilator cuts such an index short, or reads zeros, so a
 * run may show nothing. Only a pointer that counts past the end is reported. */
#include "rtl/legality/objections.h"

#include "base/number.h"
#include "rtl/netlist/hierarchy.h"
#include "rtl/netlist/names.h"
#include "rtl/netlist/types.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_HOPS = 16, MOST_STEPS = 2000 }; /* for one index */

/* An expression where it stands. As a condition, it may have another around it. */
struct expression {
    const struct ast_node *node;
    size_t scope;
    size_t condition; /* the innermost around it, or INDEX_NONE */
};

struct signal {
    struct expression *values; /* one with no node stands for a write to a part of it */
    size_t value_count;
    uint64_t *comparands; /* the constants that it is compared with */
    size_t comparand_count;
    bool is_open; /* its values are being followed */
};

struct survey {
    const struct netlist *netlist;
    struct signal *signals; /* for each variable */
    struct expression *conditions, *selects;
    size_t condition_count, select_count;
};

/* What is known of the register that an index comes from. */
struct pointer {
    struct survey *survey;
    size_t variable;
    uint64_t entries; /* of the array */
    uint64_t period;  /* it stays below this */
    bool is_stepped, is_fed_back;
    size_t steps;
};

static struct expression part(struct expression whole, const struct ast_node *node)
{
    whole.node = node;
    return whole;
}

static size_t variable_of(const struct survey *survey, struct expression at)
{
    const struct meaning *meaning =
        at.node && node_is(at.node, "varref")
            ? names_resolve(survey->netlist, at.scope, "", at.node->name)
            : NULL;
    return meaning ? meaning->variable : INDEX_NONE;
}

static uint64_t values_in(uint64_t bits)
{
    return UINT64_C(1) << MIN(bits, 63);
}

static bool is_extension(const struct ast_node *node)
{
    return node_is(node, "extend") || node_is(node, "extends");
}

/* Of an operation with one constant: the other operand. Otherwise NULL. */
static const struct ast_node *beside_constant(const struct ast_node *node, uint64_t *constant)
{
    return node_constant(node_child(node, 1), constant) ? node->first
           : node_constant(node->first, constant)       ? node_child(node, 1)
                                                        : NULL;
}

/* The operand of x[n:0], x % n, x & mask or an extension, which lowers `period`. Otherwise NULL. */
static const struct ast_node *unwrap(const struct tree *tree, const struct ast_node *node,
                                     uint64_t *period)
{
    uint64_t constant = 0;
    if (!node)
        return NULL;
    const struct ast_node *operand = beside_constant(node, &constant);
    if (node_is(node, "sel") && operand == node->first && !constant)
        constant = values_in(node_bits(tree, node));
    else if (node_is(node, "and") && operand && (constant & (constant + 1)) == 0)
        constant++;
    else if (!(node_is(node, "moddiv") || node_is(node, "moddivs")) || operand != node->first)
        return is_extension(node) ? node->first : NULL;
    *period = MIN(*period, constant);
    return operand;
}

static struct expression under(struct survey *survey, struct expression at,
                               const struct ast_node *condition)
{
    *ARRAY_PUSH(survey->conditions, survey->condition_count) = part(at, condition);
    at.condition = survey->condition_count - 1;
    return at;
}

static void note_write(struct survey *survey, const struct ast_node *target,
                       struct expression value)
{
    size_t variable = variable_of(survey, part(value, target));
    if (variable != INDEX_NONE) {
        struct signal *signal = &survey->signals[variable];
        *ARRAY_PUSH(signal->values, signal->value_count) = value;
    } else if (node_is(target, "concat")) {
        FOR_CHILDREN (piece, target)
            note_write(survey, piece,
                       part(value, node_is(value.node, "const") ? value.node : NULL));
    } else if (node_is(target, "sel")) {
        note_write(survey, target->first, part(value, NULL));
    }
}

static void note_comparison(struct survey *survey, struct expression at)
{
    uint64_t constant = 0, unused = 0;
    const struct ast_node *node = beside_constant(at.node, &constant);
    for (const struct ast_node *inner = node; inner;) {
        node = inner;
        inner = node_is(node, "add") || node_is(node, "sub")
                    ? beside_constant(node, &unused)
                    : unwrap(survey->netlist->tree, node, &unused);
    }
    size_t variable = variable_of(survey, part(at, node));
    struct signal *signal = variable == INDEX_NONE ? NULL : &survey->signals[variable];
    if (signal)
        *ARRAY_PUSH(signal->comparands, signal->comparand_count) = constant;
}

static void survey_children(struct survey *survey, struct expression parent)
{
    FOR_CHILDREN (node, parent.node) {
        struct expression at = part(parent, node);
        if (node_is(node, "begin"))
            at.scope = hierarchy_block(survey->netlist, at.scope, node);
        else if (node_is(node, "if") || node_is(node, "case"))
            at = under(survey, at, node->first);
        else if (string_starts_with(node->kind, "assign") || node_is(node, "contassign"))
            note_write(survey, node_child(node, 1), part(at, node->first));
        else if (node_is_comparison(node))
            note_comparison(survey, at);
        else if ((node_is(node, "arraysel") || node_is(node, "sel")) && node_child(node, 1) &&
                 !node_is(node_child(node, 1), "const"))
            *ARRAY_PUSH(survey->selects, survey->select_count) = at;
        if (!node_is(node, "func") && !node_is(node, "task"))
            survey_children(survey, at);
    }
}

/* Through wires, but not through other registers. True where it gives up. */
static bool reads_pointer(struct pointer *pointer, struct expression at)
{
    const struct survey *survey = pointer->survey;
    size_t variable = variable_of(survey, at);
    bool reads = !at.node || variable == pointer->variable || pointer->steps++ > MOST_STEPS;
    if (variable != INDEX_NONE && !survey->netlist->variables[variable].is_clocked)
        for (size_t i = 0; !reads && i < survey->signals[variable].value_count; i++)
            reads = reads_pointer(pointer, survey->signals[variable].values[i]);
    for (const struct ast_node *child = reads ? NULL : at.node->first; child && !reads;
         child = child->next)
        reads = reads_pointer(pointer, part(at, child));
    return reads;
}

/* Whether the condition compares the pointer with a constant beyond the array. */
static bool tests_beyond_array(struct pointer *pointer, struct expression condition)
{
    uint64_t constant = 0;
    const struct ast_node *operand =
        node_is_comparison(condition.node) ? beside_constant(condition.node, &constant) : NULL;
    if (operand && constant > pointer->entries &&
        reads_pointer(pointer, part(condition, operand))) {
        pointer->period = MIN(pointer->period - 1, constant) + 1;
        return true;
    }
    size_t variable = variable_of(pointer->survey, condition);
    const struct signal *wire =
        variable == INDEX_NONE || pointer->survey->netlist->variables[variable].is_clocked
            ? NULL
            : &pointer->survey->signals[variable];
    bool does = wire && wire->value_count == 1 && wire->values->node &&
                pointer->steps++ < MOST_STEPS && tests_beyond_array(pointer, *wire->values);
    for (const struct ast_node *child = operand ? NULL : condition.node->first; child && !does;
         child = child->next)
        does = tests_beyond_array(pointer, part(condition, child));
    return does;
}

/* Of a constant, or of another register. One that comes only beyond the array is no help. */
static bool may_wrap_in_time(struct pointer *pointer, struct expression value)
{
    const struct expression *conditions = pointer->survey->conditions;
    for (size_t i = value.condition; i != INDEX_NONE; i = conditions[i].condition)
        if (reads_pointer(pointer, conditions[i]) && !tests_beyond_array(pointer, conditions[i]))
            return true;
    return false;
}

/* Other logic may then stop or clear it, up to two cycles later. */
static bool is_tested_for_end(const struct signal *signal, uint64_t entries)
{
    bool is = false;
    for (size_t i = 0; i < signal->comparand_count; i++)
        is |= signal->comparands[i] <= entries && signal->comparands[i] + 2 >= entries &&
              (signal->comparands[i] || entries <= 2);
    return is;
}

/* 1, or a single bit. */
static bool is_step(const struct tree *tree, const struct ast_node *node)
{
    uint64_t constant;
    if (node_constant(node, &constant))
        return constant == 1;
    return node_bits(tree, is_extension(node) ? node->first : node) == 1;
}

static bool runs_freely(struct pointer *pointer, struct expression value, bool is_stepped);

static bool signal_runs_freely(struct pointer *pointer, size_t variable, bool is_stepped)
{
    struct signal *signal = &pointer->survey->signals[variable];
    if (signal->is_open)
        return true;
    bool runs = signal->value_count && !is_tested_for_end(signal, pointer->entries);
    pointer->period =
        MIN(pointer->period, values_in(pointer->survey->netlist->variables[variable].width));
    signal->is_open = true;
    for (size_t i = 0; runs && i < signal->value_count; i++)
        runs = runs_freely(pointer, signal->values[i], is_stepped);
    signal->is_open = false;
    return runs;
}

/* Whether a value of the pointer only holds it, steps it, resets it or rolls it back. */
static bool runs_freely(struct pointer *pointer, struct expression value, bool is_stepped)
{
    struct survey *survey = pointer->survey;
    const struct tree *tree = survey->netlist->tree;
    const struct ast_node *node = value.node, *inner = unwrap(tree, node, &pointer->period),
                          *second = node_child(node, 1);
    size_t variable = variable_of(survey, value);
    if (!node || pointer->steps++ > MOST_STEPS)
        return false;
    if (inner)
        return runs_freely(pointer, part(value, inner), is_stepped);
    if (node_is(node, "const"))
        return !may_wrap_in_time(pointer, value);
    if (node_is(node, "cond") && second) {
        value = under(survey, value, node->first);
        return runs_freely(pointer, part(value, second), is_stepped) &&
               runs_freely(pointer, part(value, second->next), is_stepped);
    }
    if (node_is(node, "add") && second && !is_stepped)
        return is_step(tree, node->first)
                   ? runs_freely(pointer, part(value, second), true)
                   : is_step(tree, second) && runs_freely(pointer, part(value, node->first), true);
    if (variable == INDEX_NONE)
        return false;
    pointer->is_stepped |= is_stepped && survey->signals[variable].is_open;
    pointer->is_fed_back |= variable == pointer->variable;
    if (variable != pointer->variable && survey->netlist->variables[variable].is_clocked)
        return !is_stepped && !may_wrap_in_time(pointer, value);
    return signal_runs_freely(pointer, variable, is_stepped);
}

/* Back through wires and ports that copy its low bits, as into a module of RAM. */
static void find_register(struct pointer *pointer)
{
    const struct netlist *netlist = pointer->survey->netlist;
    for (size_t hops = 0; hops < MOST_HOPS && !netlist->variables[pointer->variable].is_clocked;
         hops++) {
        const size_t *start = &netlist->writers.starts[pointer->variable];
        const struct flow *flow =
            start[1] == start[0] + 1 ? &netlist->flows[netlist->writers.flows[*start]] : NULL;
        if (!flow || flow->kind != FLOW_COPY || flow->from.low || flow->to.low)
            return;
        pointer->period = MIN(pointer->period, values_in(flow->to.width));
        pointer->variable = flow->from.variable;
    }
}

/* Verilator cuts an index to the bits that its array needs, and gives the cut the index's place. */
static const struct ast_node *as_written(const struct ast_node *index)
{
    bool is_cut = node_is(index, "sel") && index->first && index->line == index->first->line &&
                  index->column == index->first->column;
    return is_cut ? index->first : index;
}

/* Into a packed array or a vector, the index is multiplied by the bits of an entry. */
static const struct ast_node *without_stride(const struct ast_node *index, uint64_t bits)
{
    uint64_t constant = 0;
    while (is_extension(index) && index->first)
        index = as_written(index->first);
    const struct ast_node *operand = beside_constant(index, &constant);
    if (node_is(index, "shiftl"))
        constant = values_in(constant);
    else if (!node_is(index, "mul") && !node_is(index, "muls"))
        return bits == 1 ? index : NULL;
    return operand && constant == bits ? as_written(operand) : NULL;
}

static void check_select(struct objections *objections, struct survey *survey,
                         struct expression select)
{
    const struct netlist *netlist = survey->netlist;
    const struct ast_node *array = select.node->first, *index = as_written(array->next);
    uint64_t bits = MAX(node_bits(netlist->tree, select.node), 1),
             entries = node_bits(netlist->tree, array) / bits;
    struct pointer pointer = {survey, .entries = entries, .period = UINT64_MAX};
    if (node_is(select.node, "sel"))
        index = without_stride(index, bits);
    for (const struct ast_node *inner; (inner = unwrap(netlist->tree, index, &pointer.period));)
        index = inner;
    if ((pointer.variable = variable_of(survey, part(select, index))) == INDEX_NONE)
        return;
    find_register(&pointer);
    const struct netlist_variable *held_in = &netlist->variables[pointer.variable];
    if (!held_in->is_clocked)
        return;
    bool is_narrow = values_in(held_in->width) < entries;
    if (!is_narrow && !(signal_runs_freely(&pointer, pointer.variable, false) &&
                        pointer.is_stepped && pointer.is_fed_back && pointer.period > entries))
        return;
    /* Synthesis cuts a wide pointer too, so one may work as written, but only at a power of two. */
    const char *kind = is_narrow                                             ? "narrow"
                       : entries == number_round_up_to_power_of_two(entries) ? "wide"
                                                                             : "beyond";
    char *what = mem_format("%s[%s] %s", array->name, held_in->name, kind);
    objections_add(objections, netlist->scopes[select.scope].path, what,
                   tree_place(netlist->tree, select.node),
                   "the index %s %s %" PRIu64 ", and its array ends at %" PRIu64, held_in->name,
                   is_narrow ? "cannot go beyond" : "counts to",
                   (is_narrow ? values_in(held_in->width) : pointer.period) - 1, entries - 1);
    free(what);
}

void objections_from_indices(struct objections *objections, const struct netlist *netlist)
{
    struct survey survey = {netlist,
                            .signals = mem_alloc(netlist->variable_count, sizeof(struct signal))};
    for (size_t i = 0; i < netlist->instance_count; i++)
        survey_children(&survey,
                        (struct expression){netlist->modules[netlist->instances[i].module].node,
                                            netlist->instances[i].scope, INDEX_NONE});
    for (size_t i = 0; i < survey.select_count; i++)
        check_select(objections, &survey, survey.selects[i]);
    for (size_t i = 0; i < netlist->variable_count; i++) {
        free(survey.signals[i].values);
        free(survey.signals[i].comparands);
    }
    free(survey.signals);
    free(survey.conditions);
    free(survey.selects);
}
