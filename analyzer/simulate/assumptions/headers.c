/* The tests of a field cut its values into ranges. Stress traffic meets a range that random words
 * often hit, and one that holds all zeros or all ones. Any other may be a header. */
#include "simulate/assumptions/headers.h"

#include "rtl/netlist/types.h"
#include "rtl/signals/counters.h"
#include "simulate/assumptions/joins.h"
#include "simulate/assumptions/parsers.h"

#include <math.h>
#include <stdlib.h>

/* Stress traffic sends few long packets, so fewer values of their headers are common. */
enum { COMMON_BITS_OF_PACKET = 1 };

/* A test tells the values below `value` from the rest. */
struct cut {
    const struct flow *flow;
    uint64_t bits, value;
    bool is_known; /* if not, as with a register, it may be anywhere */
};

struct header_search {
    const struct netlist *netlist;
    struct steering *steering;
    enum burst_risk risk;
    struct parser_search *parsers; /* these two are NULL until they are needed */
    struct join_search *joins;
    uint64_t common_bits;
    struct walk plain, altered; /* the second is of what was computed from the data */

    /* Of the tests that steer a handshake. */
    struct cut *cuts;
    size_t cut_count;
    const struct flow *bound;        /* against a constant */
    const struct flow *zeros, *ones; /* which stress traffic sends, but not side by side */
    const struct flow *header;
    char *sought; /* by that, if it is no rare value by itself */
    struct source_place steered_place;
    bool is_length;
};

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

static bool is_source_data(const struct header_search *search, struct bit_span span)
{
    const struct port_map *map = &search->steering->bench->port_map;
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
    if (bits <= search->common_bits || !steers_handshake(search->steering, step->far))
        return;
    if (!is_order_of_variables || (!is_length && !is_beside_data(search, step)))
        add_cuts(search, flow, bits, is_altered || (flow->operations & OPERATION_ALTERING));
}

/* In bits. A wide field's rare ranges are found by its cuts, but a table may pick out any value,
 * and a loop may test any number of fields. */
static uint64_t rarity_of(const struct flow *flow)
{
    if (flow->is_repeated)
        return COMMON_BITS + 1;
    if (flow->is_index || flow->from.width <= COMMON_BITS)
        return flow->from.width;
    return flow->test && !flow_comparand(flow) && (flow->operations & OPERATION_ORDER)
               ? 1
               : COMMON_BITS / 2;
}

/* Stress traffic sends bursts of all zeros and of all ones, and of no other value. A stream that
 * cannot wait may not bear those even as written, and then they show nothing. */
static bool may_overrun(const struct header_search *search, const struct flow *flow,
                        bool is_altered)
{
    const struct ast_node *constant = flow_comparand(flow);
    uint64_t value;
    bool is_of_extreme = !is_altered &&
                         !(flow->operations & (OPERATION_ALTERING | OPERATION_ORDER)) &&
                         (constant ? node_constant(constant, &value) &&
                                         (!value || !cut_to_width(~value, flow->from.width))
                                   : flow->operations & OPERATION_REDUCE);
    return search->risk >= (is_of_extreme ? BURSTS_MAY_OVERRUN_STREAM : BURSTS_MAY_OVERRUN_FIFO);
}

static void note_bursts(struct header_search *search, const struct step *step)
{
    search->header = step->flow;
    search->sought = mem_strdup("values whose bursts a FIFO must absorb");
    search->steered_place = search->netlist->variables[step->far.variable].place;
}

/* Even a test that random words often meet may be one of a sequence, or be met in bursts. */
static void follow_result(struct header_search *search, const struct step *step, bool is_altered)
{
    const struct testbench *bench = search->steering->bench;
    if (search->header || !steers_handshake(search->steering, step->far))
        return;
    if (!search->parsers) {
        search->parsers = parser_search_open(search->steering);
        search->joins = join_search_open(bench);
    }
    struct parser parser = parser_search_add(search->parsers, step, rarity_of(step->flow));
    const struct netlist_variable *state = parser.state;
    size_t waiting =
        parser.is_found ? INDEX_NONE : join_search_add(search->joins, step->near, step->far);
    if (state) {
        search->sought = mem_format("values that steer the register %s.%s",
                                    search->netlist->scopes[state->scope].path, state->name);
        search->steered_place = state->place;
    } else if (waiting != INDEX_NONE) {
        search->sought =
            mem_format("values that steer the reads from %s", bench->gauges[waiting].name);
        search->steered_place = search->netlist->instances[bench->gauges[waiting].instance].place;
    } else if (!parser.is_found && may_overrun(search, step->flow, is_altered)) {
        note_bursts(search, step);
    }
    search->header = parser.is_found || search->sought ? step->flow : NULL;
}

/* A counter that takes the data takes a length, and one that adds it up may be a checksum. */
static void pass_on(struct header_search *search, struct walk *words, const struct step *step)
{
    const struct flow *flow = step->flow,
                      *counter = flow_find_counter_beside(search->netlist, flow, step->far);
    bool is_sum = counter && flow->formula && counter->formula == flow->formula;
    search->is_length |= counter && !is_sum;
    if (is_sum) {
        word_walk_start(&search->altered, counter->from);
    } else if (counter || span_is_counter(search->netlist, step->far)) {
        if (!search->header && search->risk == BURSTS_MAY_OVERRUN_STREAM &&
            steers_handshake(search->steering, step->far))
            note_bursts(search, step);
        return;
    }
    if (flow_is_computed(flow) && words == &search->plain)
        word_walk_start(&search->altered, step->far);
    else
        word_walk_add(words, step);
}

static void take_step(struct header_search *search, struct walk *words, const struct step *step)
{
    const struct flow *flow = step->flow;
    bool is_remainder = flow->operations & OPERATION_SMALL_REMAINDER, /* Random words meet each. */
        is_bit = flow->from.width == 1 &&
                 (flow->kind != FLOW_COPY || is_handshake_end(search->steering, step->far));
    if (!is_remainder && flow->test)
        note_test(search, step, words == &search->altered);
    bool decides = is_remainder || flow->test || flow->kind == FLOW_CONDITION ||
                   (is_bit && step->far.width == 1);
    if (decides || is_bit)
        follow_result(search, step, words == &search->altered);
    if (!decides)
        pass_on(search, words, step);
}

static const struct flow *choose_header(const struct header_search *search)
{
    if (search->header)
        return search->header;
    if (search->is_length && search->bound)
        return search->bound;
    return search->zeros && search->ones && !spans_overlap(search->zeros->from, search->ones->from)
               ? search->ones
               : NULL;
}

/* A bit that is used as it is has no test to point at. */
static struct source_place place_of(const struct header_search *search, const struct flow *flow)
{
    if (flow->test)
        return tree_place(search->netlist->tree, flow->test);
    return search->sought && search->steered_place.line
               ? search->steered_place
               : search->netlist->variables[flow->from.variable].place;
}

struct header header_find(struct steering *steering, const struct mapped_stream *mapped,
                          enum burst_risk risk)
{
    const struct testbench *bench = steering->bench;
    const struct netlist *netlist = &bench->netlist;
    bool is_memory = mapped->kind == STREAM_READS;
    const struct bits *fields =
        is_memory ? &bench->port_map.buses[mapped->bus].pins[AXI_R][AXI_DATA] : mapped->fields;
    struct header_search search = {
        netlist,
        steering,
        risk,
        .common_bits = mapped->last.width ? COMMON_BITS_OF_PACKET : COMMON_BITS,
    };
    search.plain.netlist = search.altered.netlist = netlist;
    struct walk *walks[] = {&search.plain, &search.altered};
    for (size_t i = 0; i < (is_memory ? 1 : mapped->field_count); i++)
        word_walk_start(&search.plain, ports_span(&bench->ports, netlist, fields[i]));
    for (size_t i = 0; i < COUNT_OF(walks); i++) {
        for (struct step step; !search.header && word_walk_next(walks[i], &step);)
            take_step(&search, walks[i], &step);
        walk_free(walks[i]);
    }
    parser_search_close(search.parsers);
    join_search_close(search.joins);
    free(search.cuts);
    const struct flow *test = choose_header(&search);
    if (!test)
        return (struct header){0};
    return (struct header){place_of(&search, test), search.sought};
}
