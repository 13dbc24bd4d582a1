/* The tests of a field cut its values into ranges. Stress traffic meets a range that random words
 * often hit, and one that holds all zeros or all ones. Any other may be a header. */
#include "simulate/stimulus/headers.h"

#include "rtl/netlist/counters.h"
#include "rtl/netlist/types.h"
#include "rtl/netlist/word_walk.h"
#include "simulate/stimulus/guessed_inputs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Random words meet each value of so many bits. In the header of a long packet they do not, since
 * stress traffic sends few of those. */
enum { COMMON_BITS = 4, COMMON_BITS_OF_PACKET = 1 };

/* A test tells the values below `value` from the rest. */
struct cut {
    const struct flow *flow;
    uint64_t bits, value;
    bool is_known; /* if not, as with a register, it may be anywhere */
};

struct header_search {
    const struct port_map *map;
    const struct netlist *netlist;
    uint64_t common_bits;
    struct word_walk plain, altered; /* the second is of what was computed from the data */
    struct word_walk inert;          /* all that it has visited steers no handshake */

    /* Of the tests that steer one. */
    struct cut *cuts;
    struct bit_span *small_fields;
    size_t cut_count, small_field_count;
    const struct flow *bound;        /* against a constant */
    const struct flow *zeros, *ones; /* which stress traffic sends, but not side by side */
    const struct flow *header;
    bool is_length;
};

static bool steers_handshake(struct header_search *search, struct bit_span result)
{
    bool does = span_is_handshake(search->map, search->netlist, result);
    word_walk_start(&search->inert, result);
    for (struct step step; !does && word_walk_next(&search->inert, &step);) {
        does = span_is_handshake(search->map, search->netlist, step.far);
        word_walk_add(&search->inert, &step);
    }
    if (does) {
        walk_free(&search->inert.walk);
        search->inert = (struct word_walk){.walk.netlist = search->netlist};
    }
    return does;
}

static bool is_rare(const struct header_search *search, uint64_t values, uint64_t bits)
{
    const double slack = 0.75; /* x > 0 is true a little less than half the time */
    return values &&
           ldexp((double)values, (int)search->common_bits) < ldexp(slack, (int)MIN(bits, 128));
}

static bool encloses_rare_range(const struct header_search *search, struct cut one,
                                struct cut other)
{
    if (!one.is_known || !other.is_known)
        return one.flow->test != other.flow->test &&
               spans_overlap(one.flow->from, other.flow->from);
    return one.bits == other.bits &&
           is_rare(search, MAX(one.value, other.value) - MIN(one.value, other.value), one.bits);
}

static void add_cut(struct header_search *search, struct cut cut, bool is_altered)
{
    uint64_t above = cut.bits > 64 ? 0 : cut_to_width(-cut.value, cut.bits);
    bool is_new = true;
    if (cut.is_known && !cut_to_width(cut.value, cut.bits))
        return;
    if (cut.is_known && is_rare(search, cut.value, cut.bits))
        *(is_altered ? &search->header : &search->zeros) = cut.flow;
    if (cut.is_known && is_rare(search, above, cut.bits))
        *(is_altered ? &search->header : &search->ones) = cut.flow;
    for (const struct cut *other = search->cuts; other < search->cuts + search->cut_count;
         other++) {
        is_new &= !cut.is_known || !other->is_known || other->bits != cut.bits ||
                  other->value != cut.value;
        if (encloses_rare_range(search, cut, *other))
            search->header = cut.flow;
    }
    if (is_new)
        *ARRAY_PUSH(search->cuts, search->cut_count) = cut;
}

/* Of <, <=, > or >=, with the constant on either side. */
static void add_bound(struct header_search *search, struct cut cut, bool is_altered)
{
    const struct ast_node *test = cut.flow->test;
    bool is_signed = string_ends_with(test->kind, "s"),
         is_with_lower =
             (test->kind[0] == 'g') ^ (test->kind[2] == 'e') ^ node_is(test->first, "const");
    uint64_t width = node_bits(search->netlist->tree, test->first),
             half = UINT64_C(1) << (MIN(cut.bits, 64) - 1);
    bool is_negative = is_signed && cut_to_width(-cut.value, width) <= half;
    if (cut.is_known && cut.value > 1)
        search->bound = cut.flow;
    /* The field is only a part of what is compared. */
    cut.is_known &= is_negative || cut.value == cut_to_width(cut.value, cut.bits);
    cut.value = cut_to_width(cut.value + is_with_lower, cut.bits);
    if (!is_signed || !cut.is_known) {
        add_cut(search, cut, is_altered);
        return;
    }
    /* Its ends are then the most negative and the most positive, which no pattern sends. */
    cut.value ^= half;
    add_cut(search, cut, true);
}

static void add_cuts(struct header_search *search, const struct flow *flow, uint64_t bits,
                     bool is_altered)
{
    const struct ast_node *constant = flow_comparand(flow);
    struct cut cut = {flow, bits, .value = node_is(flow->test, "redand") ? UINT64_MAX : 0};
    cut.is_known =
        constant ? node_constant(constant, &cut.value) : flow->operations & OPERATION_REDUCE;
    if (flow->operations & OPERATION_ORDER) {
        add_bound(search, cut, is_altered);
    } else if (!cut.is_known || is_altered || (cut.value && cut_to_width(~cut.value, bits))) {
        search->header = flow;
    } else if (!cut.value) {
        add_cut(search, (struct cut){flow, bits, 1, true}, false);
    } else {
        search->ones = flow;
        add_cut(search, (struct cut){flow, bits, cut_to_width(UINT64_MAX, bits), true}, false);
    }
}

/* A word may be matched a bit or a nibble at a time. */
static void note_small_field(struct header_search *search, const struct step *step)
{
    struct bit_span field = step->flow->from;
    uint64_t bits = field.width;
    if (bits > COMMON_BITS) /* Only a part of it is compared. */
        return;
    for (size_t i = 0; i < search->small_field_count; i++) {
        if (spans_overlap(search->small_fields[i], field))
            return;
        bits +=
            search->small_fields[i].variable == field.variable ? search->small_fields[i].width : 0;
    }
    if (!steers_handshake(search, step->far))
        return;
    *ARRAY_PUSH(search->small_fields, search->small_field_count) = field;
    if (bits > COMMON_BITS)
        search->header = step->flow;
}

static bool is_source_data(const struct header_search *search, struct bit_span span)
{
    const struct port_map *map = search->map;
    bool is = false;
    for (const struct mapped_stream *stream = map->streams;
         stream < map->streams + map->stream_count; stream++)
        for (size_t i = 0; stream->is_source && i < stream->field_count; i++)
            is |= ports_overlap(map->ports, search->netlist, span, stream->fields[i]);
    return is;
}

/* Of two random words, either is often the larger. */
static bool is_beside_data(const struct header_search *search, const struct step *step)
{
    struct walk result = {.netlist = search->netlist, .is_backward = true}, operand = result;
    bool is = false;
    walk_add(&result, step->far);
    for (struct step back; walk_next(&result, &back);) {
        if (back.flow->test != step->flow->test || back.flow == step->flow)
            continue;
        is |= is_source_data(search, back.far);
        walk_add(&operand, back.far);
    }
    for (struct step back; !is && walk_next(&operand, &back);) {
        if (back.flow->kind == FLOW_CONDITION)
            continue;
        is = is_source_data(search, back.far);
        walk_add(&operand, back.far);
    }
    walk_free(&result);
    walk_free(&operand);
    return is;
}

static void note_test(struct header_search *search, const struct step *step, bool is_altered)
{
    const struct flow *flow = step->flow;
    const struct ast_node *constant = flow_comparand(flow),
                          *operand = flow->test->first ? flow->test->first : flow->test;
    uint64_t bits =
        MIN(flow->from.width, node_bits(search->netlist->tree, constant ? constant : operand));
    bool is_length = !constant && flow_find_counter_beside(search->netlist, flow, step->far),
         is_order_of_variables = !constant && (flow->operations & OPERATION_ORDER);
    search->is_length |= is_length;
    if (bits <= search->common_bits)
        note_small_field(search, step);
    else if (steers_handshake(search, step->far) &&
             !(is_order_of_variables && (is_length || is_beside_data(search, step))))
        add_cuts(search, flow, bits, is_altered || (flow->operations & OPERATION_ALTERING));
}

/* A counter that takes the data takes a length, and one that adds it up may be a checksum. */
static void pass_on(struct header_search *search, struct word_walk *words, const struct step *step)
{
    const struct flow *flow = step->flow,
                      *counter = flow_find_counter_beside(search->netlist, flow, step->far);
    bool is_sum = counter && flow->formula && counter->formula == flow->formula;
    search->is_length |= counter && !is_sum;
    if (is_sum)
        word_walk_start(&search->altered, counter->from);
    else if (counter || span_is_counter(search->netlist, step->far))
        return;
    if (flow_is_computed(flow) && words == &search->plain)
        word_walk_start(&search->altered, step->far);
    else
        word_walk_add(words, step);
}

static void take_step(struct header_search *search, struct word_walk *words,
                      const struct step *step)
{
    const struct flow *flow = step->flow;
    if (flow->operations & OPERATION_SMALL_REMAINDER) /* Random words meet each. */
        return;
    if (flow->test)
        note_test(search, step, words == &search->altered);
    else if (flow->kind != FLOW_COPY && flow->from.width == 1)
        note_small_field(search, step);
    if (!flow->test && flow->kind != FLOW_CONDITION)
        pass_on(search, words, step);
}

struct source_place header_find(const struct port_map *map, const struct netlist *netlist,
                                const struct bits *fields, size_t field_count, bool has_packets)
{
    struct header_search search = {
        map, netlist, .common_bits = has_packets ? COMMON_BITS_OF_PACKET : COMMON_BITS};
    search.plain.walk.netlist = search.altered.walk.netlist = search.inert.walk.netlist = netlist;
    struct word_walk *walks[] = {&search.plain, &search.altered};
    for (size_t i = 0; i < field_count; i++)
        word_walk_start(&search.plain, ports_span(map->ports, netlist, fields[i]));
    for (size_t i = 0; i < COUNT_OF(walks); i++) {
        for (struct step step; !search.header && word_walk_next(walks[i], &step);)
            take_step(&search, walks[i], &step);
        walk_free(&walks[i]->walk);
    }
    walk_free(&search.inert.walk);
    free(search.cuts);
    free(search.small_fields);
    const struct flow *header = search.header;
    if (!header && search.is_length)
        header = search.bound;
    if (!header && search.zeros && search.ones &&
        !spans_overlap(search.zeros->from, search.ones->from))
        header = search.ones;
    if (!header)
        return (struct source_place){0};
    return header->test ? tree_place(netlist->tree, header->test)
                        : netlist->variables[header->from.variable].place;
}
