#include "simulate/assumptions/joins.h"

#include "rtl/signals/word_walk.h"

#include <stdlib.h>
#include <string.h>

struct fifo_pin {
    size_t gauge;
    enum pin pin;
};

struct join_search {
    const struct testbench *bench;
    size_t *gauges; /* for each instance */
    struct index spans;
    struct fifo_pin *pins; /* for each of those */
    struct index filtered; /* the spans of the valids that a test decides, which is also a queue */
    size_t followed;
    bool depends_on_word; /* what `filtered` led to does, so the next test must follow it again */
};

struct join_search *join_search_open(const struct testbench *bench)
{
    struct join_search *search = mem_alloc(1, sizeof *search);
    *search = (struct join_search){bench, .gauges = testbench_gauges_by_instance(bench)};
    for (size_t gauge = 0; gauge < bench->gauge_count; gauge++) {
        for (enum pin pin = PIN_IN_VALID; pin <= PIN_OUT_READY; pin++) {
            struct bit_span bit;
            size_t count = search->spans.count;
            if (testbench_find_pin(bench, &bench->netlist, gauge, pin, &bit) &&
                index_add_bytes(&search->spans, &bit, sizeof bit) == count)
                *ARRAY_PUSH(search->pins, count) = (struct fifo_pin){gauge, pin};
        }
    }
    return search;
}

void join_search_close(struct join_search *search)
{
    if (!search)
        return;
    index_free(&search->spans);
    index_free(&search->filtered);
    free(search->gauges);
    free(search->pins);
    free(search);
}

static const struct fifo_pin *find_pin(const struct join_search *search, struct bit_span bit)
{
    size_t number = index_find_bytes(&search->spans, &bit, sizeof bit);
    return number == INDEX_NONE ? NULL : &search->pins[number];
}

/* Whether the tested word came out of that FIFO, which then only feels backpressure. */
static bool has_passed(const struct join_search *search, struct bit_span word, size_t gauge)
{
    const struct netlist *netlist = &search->bench->netlist;
    struct walk sources = {.netlist = netlist, .is_backward = true};
    bool has = false;
    walk_add(&sources, word);
    for (struct step step; !has && walk_next(&sources, &step);) {
        if (step.flow->kind == FLOW_CONDITION)
            continue;
        has = search->gauges[netlist->variables[step.far.variable].instance] == gauge;
        walk_add(&sources, step.far);
    }
    walk_free(&sources);
    return has;
}

/* Whether the walk goes on from those bits. `own` is the gauge at whose input it began, if any. */
static bool passes(struct join_search *search, struct bit_span bits, struct bit_span tested,
                   size_t own, size_t *waiting)
{
    const struct fifo_pin *pin = find_pin(search, bits);
    if (!pin || pin->pin == PIN_OUT_VALID)
        return true;
    if (pin->pin == PIN_IN_VALID)
        index_add_bytes(&search->filtered, &bits, sizeof bits);
    if (pin->pin != PIN_OUT_READY || pin->gauge == own)
        return false;
    if (!has_passed(search, tested, pin->gauge))
        *waiting = pin->gauge;
    search->depends_on_word |= own != INDEX_NONE;
    return false;
}

/* As far as the next FIFOs. */
static size_t follow(struct join_search *search, struct bit_span start, struct bit_span tested,
                     size_t own)
{
    struct walk results = {.netlist = &search->bench->netlist};
    size_t waiting = INDEX_NONE;
    if (own != INDEX_NONE || passes(search, start, tested, own, &waiting))
        word_walk_start(&results, start);
    for (struct step step; waiting == INDEX_NONE && word_walk_next(&results, &step);)
        if (passes(search, step.far, tested, own, &waiting))
            word_walk_add(&results, &step);
    walk_free(&results);
    return waiting;
}

size_t join_search_add(struct join_search *search, struct bit_span tested, struct bit_span result)
{
    size_t waiting = follow(search, result, tested, INDEX_NONE);
    while (waiting == INDEX_NONE && search->followed < search->filtered.count) {
        struct bit_span valid;
        memcpy(&valid, search->filtered.keys[search->followed++].bytes, sizeof valid);
        waiting = follow(search, valid, tested, find_pin(search, valid)->gauge);
    }
    if (search->depends_on_word) {
        index_free(&search->filtered);
        search->followed = 0;
        search->depends_on_word = false;
    }
    return waiting;
}
