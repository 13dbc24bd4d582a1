#include "rtl/signals/follower.h"

#include "rtl/netlist/hierarchy.h"
#include "rtl/netlist/names.h"
#include "rtl/netlist/routines.h"
#include "rtl/netlist/tracer.h"

#include <stdlib.h>

enum { MOST_NESTING = 16, MOST_CALLS = 4 };

struct change {
    struct level *place, before, after;
};

struct changes {
    struct change *items;
    size_t count;
};

static struct level known(uint64_t value)
{
    return (struct level){IS_KNOWN, .value = value};
}

static bool is(struct level level, uint64_t value)
{
    return level.kind == IS_KNOWN && level.value == value;
}

static uint64_t low_bits(uint64_t count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static uint64_t settled_bits(struct level level)
{
    return level.kind == IS_KNOWN ? UINT64_MAX : level.settled;
}

static struct level of_bits(uint64_t value, uint64_t settled, uint64_t width)
{
    settled &= low_bits(width);
    return settled == low_bits(width) ? known(value & settled)
                                      : (struct level){VARIES, value & settled, .settled = settled};
}

/* With `width` bits of `whole`, from bit `first` on, replaced by `part`. */
static struct level insert(struct level whole, uint64_t whole_width, struct level part,
                           uint64_t first, uint64_t width)
{
    uint64_t place = low_bits(width) << first;
    return of_bits((whole.value & ~place) | (part.value << first & place),
                   (settled_bits(whole) & ~place) | (settled_bits(part) << first & place),
                   whole_width);
}

/* Verilator puts the constant of a test or a sum on either side. */
static struct level combine_with_count(const struct ast_node *node, struct level count,
                                       struct level other, bool is_count_first)
{
    bool is_beside_zero = count.count == COUNT_RUNNING && is(other, 0);
    if (is_beside_zero && (node_is(node, "neq") || node_is(node, is_count_first ? "gt" : "lt")))
        return known(1);
    if (is_beside_zero && node_is(node, "eq"))
        return known(0);
    bool is_step = (operation_of(node) & (OPERATION_ADD | OPERATION_SUBTRACT)) && other.value,
         is_cut = node_is(node, "sel") && count.count == COUNT_STEPPED && !other.value;
    return (struct level){.count = other.kind == IS_KNOWN && (is_step || is_cut) ? COUNT_STEPPED
                                                                                 : COUNT_NONE};
}

static struct level combine(const struct ast_node *node, struct level a, struct level b,
                            bool is_bit)
{
    bool is_and = node_is(node, "and") || node_is(node, "logand"),
         is_or = node_is(node, "or") || node_is(node, "logor");
    if (is_and && (is(a, 0) || is(b, 0)))
        return known(0);
    if (is_or && is_bit && (is(a, 1) || is(b, 1)))
        return known(1);
    if (a.count || b.count)
        return a.count ? combine_with_count(node, a, b, true)
                       : combine_with_count(node, b, a, false);
    if (a.kind != IS_KNOWN || b.kind != IS_KNOWN)
        return (struct level){.kind = VARIES};
    if (is_and || is_or)
        return known(is_and ? a.value & b.value : a.value | b.value);
    if (node_is(node, "eq") || node_is(node, "eqcase"))
        return known(a.value == b.value);
    if (node_is(node, "neq") || node_is(node, "neqcase") || (is_bit && node_is(node, "xor")))
        return known(a.value != b.value);
    return (struct level){.kind = IS_CONSTANT};
}

static uint64_t width_of(const struct follower *follower, const struct ast_node *node)
{
    return node_bits(follower->netlist->tree, node);
}

static struct level evaluate_pair(const struct follower *follower, const struct ast_node *node,
                                  struct level a, struct level b)
{
    uint64_t width = width_of(follower, node), low = width_of(follower, node->first->next);
    if (node_is(node, "sel") && b.kind == IS_KNOWN && settled_bits(a) && b.value + width <= 64 &&
        b.value < 64)
        return of_bits(a.value >> b.value, settled_bits(a) >> b.value, width);
    if (node_is(node, "concat") && low < width && width <= 64)
        return insert(b, width, a, low, width - low);
    return combine(node, a, b, width == 1);
}

static struct level level_of(const struct follower *follower, size_t variable)
{
    struct level own = follower->levels[variable];
    uint64_t held = settled_bits(follower->held[variable]);
    return held
               ? of_bits((own.value & ~held) | (follower->held[variable].value & held),
                         settled_bits(own) | held, netlist_whole(follower->netlist, variable).width)
               : own;
}

static struct level evaluate(const struct follower *follower, const struct ast_node *node,
                             size_t nesting)
{
    uint64_t value;
    size_t variable = names_variable(follower->netlist, follower->scope, node);
    if (variable != INDEX_NONE)
        return level_of(follower, variable);
    if (node_is(node, "const"))
        return node_constant(node, &value) ? known(value) : (struct level){.kind = IS_CONSTANT};
    if (!node || !node->first || nesting == MOST_NESTING)
        return (struct level){.kind = VARIES};
    struct level first = evaluate(follower, node->first, nesting + 1);
    bool is_bit = node_bits(follower->netlist->tree, node) == 1;
    if (node_is(node, "cond"))
        return first.kind == IS_KNOWN
                   ? evaluate(follower, node_child(node, first.value ? 1 : 2), nesting + 1)
                   : (struct level){.kind = VARIES};
    if (node->first->next)
        return evaluate_pair(follower, node, first,
                             evaluate(follower, node->first->next, nesting + 1));
    if (first.kind == IS_KNOWN && is_bit && (node_is(node, "not") || node_is(node, "lognot")))
        return known(!first.value);
    if (first.count == COUNT_RUNNING && node_is(node, "redor"))
        return known(1);
    return node_is(node, "extend") ? first : (struct level){.kind = MIN(first.kind, IS_CONSTANT)};
}

static void change(struct follower *follower, struct level *place, struct level level)
{
    if (follower->changes)
        *ARRAY_PUSH(follower->changes->items, follower->changes->count) =
            (struct change){place, .before = *place};
    *place = level;
}

static void set_level(struct follower *follower, size_t variable, struct level level)
{
    change(follower, &follower->next[variable], level);
    if (!follower->is_delayed)
        change(follower, &follower->levels[variable], level);
}

/* A synchroniser may be written stage by stage, as bits of one register. */
static bool assign_bit(struct follower *follower, const struct ast_node *target, struct level level)
{
    uint64_t bit;
    size_t variable = node_is(target, "sel")
                          ? names_variable(follower->netlist, follower->scope, target->first)
                          : INDEX_NONE;
    if (variable == INDEX_NONE || width_of(follower, target) != 1 ||
        width_of(follower, target->first) > MOST_STAGES ||
        !node_is(node_child(target, 1), "const") || !node_constant(node_child(target, 1), &bit) ||
        bit >= MOST_STAGES)
        return false;
    set_level(follower, variable,
              insert(follower->next[variable], width_of(follower, target->first), level, bit, 1));
    return true;
}

/* Any other part of a variable stands for all of it, but gives it no value. */
static void assign(struct follower *follower, const struct ast_node *target, struct level level)
{
    size_t variable = names_variable(follower->netlist, follower->scope, target);
    struct level part = {.kind = MIN(level.kind, IS_CONSTANT)};
    if (variable != INDEX_NONE)
        set_level(follower, variable, level);
    else if (target && target->first && !assign_bit(follower, target, level))
        assign(follower, target->first, part);
    if (node_is(target, "concat"))
        assign(follower, node_child(target, 1), part);
}

static void mark(const struct follower *follower, const struct ast_node *target, bool *marks)
{
    size_t variable = names_variable(follower->netlist, follower->scope, target);
    if (!marks)
        return;
    if (variable != INDEX_NONE)
        marks[variable] = true;
    else if (target && target->first)
        mark(follower, target->first, marks);
    if (node_is(target, "concat"))
        mark(follower, node_child(target, 1), marks);
}

static bool is_computed(const struct follower *follower, size_t variable)
{
    return follower->is_computed && follower->is_computed[variable] &&
           !follower->netlist->variables[variable].is_delayed;
}

static bool computes(const struct follower *follower, const struct ast_node *node, size_t nesting)
{
    size_t variable = names_variable(follower->netlist, follower->scope, node);
    if (variable != INDEX_NONE)
        return is_computed(follower, variable);
    if (!follower->is_computed || !node || !node->first || nesting == MOST_NESTING)
        return follower->is_computed && nesting == MOST_NESTING;
    const struct ast_node *first = node->first, *second = first->next;
    unsigned operation = operation_of(node);
    if ((operation & OPERATION_TEST) || evaluate(follower, node, 0).kind != VARIES)
        return false;
    if (node_is(node, "cond")) {
        struct level test = evaluate(follower, first, 0);
        return (!is(test, 0) && computes(follower, second, nesting + 1)) ||
               (!is(test, 1) && computes(follower, node_child(node, 2), nesting + 1));
    }
    bool adds_nothing =
        (operation & (OPERATION_ADD | OPERATION_SUBTRACT)) &&
        (is(evaluate(follower, first, 0), 0) || is(evaluate(follower, second, 0), 0));
    return (operation && !adds_nothing) || computes(follower, first, nesting + 1) ||
           (!node_is_selection(node) && computes(follower, second, nesting + 1));
}

/* What gives a held bit is held too: with ready = !full, the logic may well look at full. */
static void hold_source(struct follower *follower, const struct ast_node *source, struct level held)
{
    size_t variable = names_variable(follower->netlist, follower->scope, source);
    if (held.kind != IS_KNOWN || width_of(follower, source) != 1)
        return;
    if (variable != INDEX_NONE && follower->held[variable].kind != IS_KNOWN)
        follower->held[variable] = held;
    else if (node_is(source, "not") || node_is(source, "lognot"))
        hold_source(follower, source->first, known(!held.value));
}

static void follow_pin(struct follower *follower, const struct ast_node *outer, size_t inner,
                       bool is_input)
{
    if (is_input) {
        set_level(follower, inner, evaluate(follower, outer, 0));
        if (computes(follower, outer, 0))
            follower->is_computed[inner] = true;
        hold_source(follower, outer, follower->held[inner]);
    } else {
        assign(follower, outer, level_of(follower, inner));
        if (is_computed(follower, inner))
            mark(follower, outer, follower->is_computed);
    }
}

static void follow_cell(struct follower *follower, const struct ast_node *cell)
{
    const struct netlist *netlist = follower->netlist;
    size_t instance = hierarchy_instance(netlist, follower->scope, cell, 0);
    FOR_CHILDREN (pin, cell) {
        const struct ast_node *port = instance != INDEX_NONE && node_is(pin, "port") && pin->first
                                          ? hierarchy_port(netlist, instance, pin)
                                          : NULL;
        const struct meaning *inner =
            port ? names_find(netlist, netlist->instances[instance].scope, port->name) : NULL;
        if (inner && inner->variable != INDEX_NONE)
            follow_pin(follower, pin->first, inner->variable, port->direction == DIRECTION_INPUT);
    }
}

static void follow_assignment(struct follower *follower, const struct ast_node *node)
{
    const struct ast_node *target = node_child(node, 1);
    size_t variable = names_variable(follower->netlist, follower->scope, target);
    struct level level =
        follower->has_jumped ? (struct level){.kind = VARIES} : evaluate(follower, node->first, 0);
    if (level.kind == VARIES)
        mark(follower, target, follower->is_loaded);
    if (computes(follower, node->first, 0))
        mark(follower, target, follower->is_computed);
    if (variable != INDEX_NONE && node_is(node, "contassign"))
        hold_source(follower, node->first, follower->held[variable]);
    follower->is_delayed = node_is(node, "assigndly");
    assign(follower, target, level);
    follower->is_delayed = false;
}

static void follow(struct follower *follower, const struct ast_node *node);

/* Of an if, XML has a block for each branch, and JSON their statements in two lists. The item of a
 * case has only the first. */
static void follow_branch(struct follower *follower, const struct ast_node *node, bool is_else)
{
    bool is_if = node_is(node, "if");
    const struct ast_node *first = node_child(node, is_if);
    for (const struct ast_node *body = first; body; body = body->next)
        if (is_else == (is_if && (first->slot ? body->slot != first->slot : body != first)))
            follow(follower, body);
}

/* Its own variables have no levels, so it may give anything, computed in any way. */
static void follow_routine(struct follower *follower, const struct ast_node *call,
                           struct routine routine)
{
    const struct ast_node *formal = NULL;
    size_t scope = follower->scope;
    follower->calls++;
    follower->scope = routine.scope;
    FOR_CHILDREN (node, routine.node)
        follow(follower, node);
    follower->scope = scope;
    follower->calls--;
    FOR_CHILDREN (argument, call) {
        if (!node_is(argument, "arg") ||
            (formal = routine_next_formal(routine.node, formal))->direction == DIRECTION_INPUT)
            continue;
        assign(follower, argument->first, (struct level){.kind = VARIES});
        mark(follower, argument->first, follower->is_loaded);
        mark(follower, argument->first, follower->is_computed);
    }
}

static void follow_call(struct follower *follower, const struct ast_node *call)
{
    struct routines routines = routines_of_call(follower->netlist, follower->scope, call);
    for (size_t i = 0; i < routines.count && follower->calls < MOST_CALLS; i++)
        follow_routine(follower, call, routines.items[i]);
    free(routines.items);
}

/* What comes after a return or a break may not run, as far as the end of the outermost block. */
static void follow_jump_block(struct follower *follower, const struct ast_node *block)
{
    follower->may_jump = true;
    follow(follower, block);
    follower->may_jump = follower->has_jumped = false;
}

static struct level join(struct level one, struct level other)
{
    return one.kind == IS_KNOWN && is(other, one.value) ? one : (struct level){.kind = VARIES};
}

static void take_back(struct changes changes)
{
    for (size_t i = 0; i < changes.count; i++)
        changes.items[i].after = *changes.items[i].place;
    for (size_t i = changes.count; i-- > 0;)
        *changes.items[i].place = changes.items[i].before;
}

/* What both give stays known. */
static void follow_either_branch(struct follower *follower, const struct ast_node *node)
{
    struct changes *outer = follower->changes, first = {0}, second = {0};
    follower->changes = &first;
    follow_branch(follower, node, false);
    take_back(first);
    follower->changes = &second;
    follow_branch(follower, node, true);
    for (size_t i = 0; i < first.count; i++)
        first.items[i].after = join(first.items[i].after, *first.items[i].place);
    take_back(second);
    follower->changes = outer;
    for (size_t i = 0; i < first.count; i++)
        change(follower, first.items[i].place, first.items[i].after);
    for (size_t i = 0; i < second.count; i++)
        change(follower, second.items[i].place,
               join(second.items[i].after, *second.items[i].place));
    free(first.items);
    free(second.items);
}

static void follow(struct follower *follower, const struct ast_node *node)
{
    size_t scope = follower->scope;
    struct level test =
        node_is(node, "if") ? evaluate(follower, node->first, 0) : (struct level){0};
    if (node_is_assignment(node)) {
        follow_assignment(follower, node);
    } else if (node_is(node, "instance")) {
        follow_cell(follower, node);
    } else if (node_is_call(node)) {
        follow_call(follower, node);
    } else if (node_is(node, "jumpgo")) {
        follower->has_jumped = true;
    } else if (node_is(node, "jumpblock") && !follower->may_jump) {
        follow_jump_block(follower, node);
    } else if (test.kind == IS_KNOWN) {
        follow_branch(follower, node, !test.value);
    } else if (node_is(node, "if") || node_is(node, "caseitem")) {
        follow_either_branch(follower, node);
    } else if (!node->type[0] && !string_starts_with(node->kind, "initial") &&
               !node_is(node, "func") && !node_is(node, "task")) {
        if (node_is(node, "begin"))
            follower->scope = hierarchy_block(follower->netlist, scope, node);
        /* The second time, a loop's counter stands for any of its values. */
        for (int rounds = loop_test(node) ? 2 : 1; rounds > 0; rounds--)
            FOR_CHILDREN (child, node)
                follow(follower, child);
        follower->scope = scope;
    }
}

void follower_follow_instance(struct follower *follower, size_t instance)
{
    const struct netlist *netlist = follower->netlist;
    follower->scope = netlist->instances[instance].scope;
    FOR_CHILDREN (node, netlist->modules[netlist->instances[instance].module].node)
        follow(follower, node);
}

uint64_t follower_take_pass(struct follower *follower, size_t top)
{
    const struct netlist *netlist = follower->netlist;
    uint64_t knowledge = 0;
    for (size_t i = top; i < netlist->instance_count; i++)
        if (netlist_is_within(netlist, i, top))
            follower_follow_instance(follower, i);
    for (size_t i = 0; i < netlist->variable_count; i++) {
        follower->levels[i] = follower->next[i];
        struct level level = level_of(follower, i);
        knowledge += level.kind + (uint64_t)__builtin_popcountll(settled_bits(level));
    }
    return knowledge;
}

void follower_settle(struct follower *follower)
{
    for (uint64_t pass = 0, before = 1, after = 0; pass < MOST_PASSES && after != before; pass++) {
        before = after;
        after = follower_take_pass(follower, 0);
    }
}

struct follower follower_open(const struct netlist *netlist, const struct held_bit *held,
                              size_t held_count)
{
    size_t count = netlist->variable_count;
    struct follower follower = {netlist, mem_alloc(count, sizeof(struct level)),
                                mem_alloc(count, sizeof(struct level)),
                                .held = mem_alloc(count, sizeof(struct level))};
    for (size_t i = 0; i < held_count; i++) {
        size_t variable = held[i].bit.variable;
        uint64_t width = netlist_whole(netlist, variable).width;
        if (width <= 64)
            follower.held[variable] =
                insert(follower.held[variable], width, known(held[i].level), held[i].bit.low, 1);
    }
    return follower;
}

void follower_close(struct follower *follower)
{
    free(follower->levels);
    free(follower->next);
    free(follower->held);
}
