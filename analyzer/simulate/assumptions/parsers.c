/* Follows the tests' results from register to register, as far as a ready or another unit's valid.
 * Beyond those, every word counter would seem to be a parser's, and only joins matter. */
#include "simulate/assumptions/parsers.h"

#include "simulate/effects/at_rest.h"

#include <stdlib.h>
#include <string.h>

/* Where a result comes from: the data that was tested, or the last register on its way. */
struct origin {
    struct bit_span bits;
    uint64_t rarity;
    bool is_stored;
};

/* Of the results that reach one variable. */
struct arrivals {
    struct arrival {
        struct bit_span at;
        struct origin origin;
    } * items;
    size_t count;
};

struct parser_search {
    struct steering *steering;
    const struct netlist *netlist;
    struct arrivals *arrivals; /* for each variable */
    struct index stores;       /* the spans of the registers that hold a result; also a queue */
    size_t followed;
    struct parser parser;
};

struct parser_search *parser_search_open(struct steering *steering)
{
    const struct netlist *netlist = &steering->bench->netlist;
    struct parser_search *search = mem_alloc(1, sizeof *search);
    *search = (struct parser_search){
        steering, netlist, .arrivals = mem_alloc(netlist->variable_count, sizeof(struct arrivals))};
    return search;
}

void parser_search_close(struct parser_search *search)
{
    if (!search)
        return;
    for (size_t i = 0; i < search->netlist->variable_count; i++)
        free(search->arrivals[i].items);
    free(search->arrivals);
    index_free(&search->stores);
    free(search);
}

static void find_parser(struct parser_search *search, const struct bit_span *state)
{
    search->parser =
        (struct parser){true, state ? &search->netlist->variables[state->variable] : NULL};
}

/* A register of several bits that decides its own next value, as a state machine or a counter does.
 * To keep its value is not enough. */
static bool is_state(const struct parser_search *search, struct bit_span bits)
{
    if (bits.width == 1 || !search->netlist->variables[bits.variable].is_clocked)
        return false;
    struct walk copies = {.netlist = search->netlist}, results = copies;
    struct walk *walks[] = {&copies, &results};
    bool does = false;
    walk_add(&copies, bits);
    for (size_t i = 0; i < COUNT_OF(walks); i++) {
        for (struct step step; !does && walk_next(walks[i], &step);) {
            bool is_decided = walks[i] == &results || step.flow->kind >= FLOW_MIXED ||
                              flow_is_computed(step.flow);
            does = is_decided && spans_overlap(step.far, bits);
            if (!search->netlist->variables[step.far.variable].is_delayed &&
                !is_handshake_end(search->steering, step.far))
                walk_add(is_decided ? &results : &copies, step.far);
        }
        walk_free(walks[i]);
    }
    return does;
}

/* Another that those bits depend on, such as a word's place in its frame, or the pointer to the end
 * of the last whole packet. */
static bool find_state_beside(const struct parser_search *search, struct bit_span bits,
                              struct bit_span origin, struct bit_span *state)
{
    const struct netlist *netlist = search->netlist;
    struct walk sources = {.netlist = netlist, .is_backward = true};
    bool does = false;
    walk_add(&sources, bits);
    for (struct step step; !does && walk_next(&sources, &step);) {
        bool leaves_module = step.flow->is_pin && !spans_overlap(step.near, bits);
        if (leaves_module || step.flow->is_index || is_handshake_end(search->steering, step.far) ||
            spans_overlap(step.far, bits) || spans_overlap(step.far, origin))
            continue;
        does = is_state(search, *state = step.far);
        if (step.far.width == 1 || !netlist->variables[step.far.variable].is_delayed)
            walk_add(&sources, step.far);
    }
    walk_free(&sources);
    return does;
}

static bool holds(struct bit_span whole, struct bit_span part)
{
    return whole.variable == part.variable && whole.low <= part.low &&
           part.low + part.width <= whole.low + whole.width;
}

static bool is_same(struct origin one, struct origin other)
{
    return holds(one.bits, other.bits) && one.bits.width == other.bits.width &&
           one.is_stored == other.is_stored && one.rarity == other.rarity;
}

/* Results that meet may all have to be true at once, which is as rare as they are together. */
static void arrive(struct parser_search *search, struct bit_span bits, struct origin origin)
{
    struct arrivals *arrivals = &search->arrivals[bits.variable];
    const struct bit_span *stored = origin.is_stored ? &origin.bits : NULL;
    uint64_t rarity = origin.rarity;
    for (size_t i = 0; i < arrivals->count; i++) {
        const struct arrival *other = &arrivals->items[i];
        if (is_same(other->origin, origin) && holds(other->at, bits))
            return;
        if (is_same(other->origin, origin) || !spans_overlap(other->at, bits))
            continue;
        stored = other->origin.is_stored ? &other->origin.bits : stored;
        rarity += other->origin.rarity;
    }
    struct bit_span beside;
    if (rarity > COMMON_BITS)
        find_parser(search, stored);
    else if (find_state_beside(search, bits, origin.bits, &beside))
        find_parser(search, search->netlist->variables[bits.variable].is_clocked ? &bits : &beside);
    *ARRAY_PUSH(arrivals->items, arrivals->count) = (struct arrival){bits, origin};
}

/* Whether the result goes on from those bits within its cycle. */
static bool passes(struct parser_search *search, struct bit_span bits, struct origin origin)
{
    bool is_register = search->netlist->variables[bits.variable].is_clocked,
         is_end = is_handshake_end(search->steering, bits);
    if (!is_register && !is_end)
        return true;
    if ((origin.is_stored && holds(origin.bits, bits)) || !steers_handshake(search->steering, bits))
        return false;
    arrive(search, bits, origin);
    if (!is_end)
        index_add_bytes(&search->stores, &bits, sizeof bits);
    return false;
}

static void follow(struct parser_search *search, struct bit_span start, struct origin origin)
{
    struct walk results = {.netlist = search->netlist};
    walk_add(&results, start);
    for (struct step step; !search->parser.is_found && walk_next(&results, &step);)
        if (passes(search, step.far, origin))
            walk_add(&results, step.far);
    walk_free(&results);
}

/* A one-shot, as for the fillers after an escaped word, stores no more than a flag does. */
static bool keeps_a_history(const struct parser_search *search, struct bit_span bits)
{
    return is_state(search, bits) && !register_is_one_shot(search->steering->bench, bits.variable);
}

struct parser parser_search_add(struct parser_search *search, const struct step *test,
                                uint64_t rarity)
{
    struct origin fresh = {test->flow->from, rarity, false};
    if (passes(search, test->far, fresh))
        follow(search, test->far, fresh);
    while (!search->parser.is_found && search->followed < search->stores.count) {
        struct bit_span bits;
        memcpy(&bits, search->stores.keys[search->followed++].bytes, sizeof bits);
        if (keeps_a_history(search, bits))
            find_parser(search, &bits);
        else
            follow(search, bits, (struct origin){bits, COMMON_BITS, true});
    }
    return search->parser;
}
