#include "simulate/sim/credit_limits.h"

#include "rtl/signals/counters.h"
#include "rtl/signals/walk.h"

#include <stdlib.h>
#include <string.h>

struct finder {
    const struct testbench *bench;
    const struct design *design;
    struct origin_sources sources;
    size_t *gauge_of; /* for each instance */
    struct origins *limits;
};

static void add_limit(struct origins *limits, const struct origin *origin)
{
    for (size_t i = 0; i < limits->count; i++)
        if (origins_are_same(&limits->items[i], origin))
            return;
    *ARRAY_PUSH(limits->items, limits->count) = origin_copy(origin);
}

/* Of DEPTH - 2, it is the depth that is meant to change. */
static void add_parameter(const struct finder *finder, const struct netlist_variable *count,
                          const struct token *token)
{
    struct origins origins = {0};
    origins_find_for_name(&origins, &finder->sources, count, token);
    size_t best = 0;
    for (size_t i = origins.count; i-- > 0;)
        best = design_moves(finder->design, &origins.items[i]) ? i : best;
    if (origins.count && origins.items[best].value)
        add_limit(finder->limits, &origins.items[best]);
    origins_free(&origins);
}

/* A counter's 0 and 1 are its floor and its step. */
static void add_operand(const struct finder *finder, const struct netlist_variable *count,
                        const struct source_file *file, const struct token *token)
{
    struct origin literal = {ORIGIN_LITERAL, .file = file, .token = token};
    if (token_is(token + 1, "'"))
        return;
    if (token->kind == TOKEN_NAME || token->kind == TOKEN_DIRECTIVE) {
        add_parameter(finder, count, token);
    } else if (token_number(token, &literal.value, &literal.most) && literal.value > 1) {
        literal.name = mem_format("the limit of %s", count->name);
        add_limit(finder->limits, &literal);
        free(literal.name);
    }
}

/* What it is set to, or compared with, where its name stands. */
static void add_operands(const struct finder *finder, const struct netlist_variable *count,
                         const struct source_file *file, const struct token *name)
{
    static const char *const relations[] = {"<", ">", "-", NULL}, *const ends[] = {",", "&", "|",
                                                                                   "}", NULL};
    const struct token *before = name - 1 - token_is(name - 1, "=");
    if (token_is_among(before, relations) || token_is(before, "!") || token_is(before, "="))
        add_operand(finder, count, file, before - 1);
    size_t depth = 0;
    for (const struct token *token = name + 1; token->kind && !token_is(token, ";"); token++) {
        bool closes = token_is(token, ")");
        if (!depth &&
            (token_is_among(token, ends) || (closes && !token_is_among(token + 1, relations))))
            return;
        depth = depth + token_is(token, "(") - (closes && depth);
        if (token_is(token, "[") || token_is(token, "{"))
            token = token_skip(token) - 1;
        else
            add_operand(finder, count, file, token);
    }
}

static void add_uses(const struct finder *finder, const struct netlist_variable *count)
{
    const struct source_file *file = source_files_get(finder->sources.files, count->place.file);
    const struct token *token =
        token_find(file, count->place.line, count->place.column, count->name);
    for (; token && token->kind && !token_is(token, "endmodule"); token++)
        if (token_is(token, count->name) && !token_is(token - 1, "."))
            add_operands(finder, count, file, token);
}

/* The limit may be compared with a difference of two counters, or with a copy in another module. */
static void add_counter(const struct finder *finder, size_t counter)
{
    const struct netlist *netlist = &finder->bench->netlist;
    struct walk walk = {.netlist = netlist};
    add_uses(finder, &netlist->variables[counter]);
    walk_add(&walk, netlist_whole(netlist, counter));
    for (struct step step; walk_next(&walk, &step);) {
        if (step.flow->is_clocked || step.flow->kind == FLOW_CONDITION || step.far.width == 1 ||
            finder->gauge_of[step.instance] != INDEX_NONE)
            continue;
        add_uses(finder, &netlist->variables[step.far.variable]);
        walk_add(&walk, step.far);
    }
    walk_free(&walk);
}

static void add_pin(struct walk *walk, const struct testbench *bench, size_t gauge, enum pin pin)
{
    struct bit_span span;
    if (testbench_find_pin(bench, &bench->netlist, gauge, pin, &span))
        walk_add(walk, span);
}

/* Ends the walk. Gives whether it reached each variable, with no FIFO on the way. */
static bool *reach(const struct finder *finder, struct walk *walk)
{
    bool *is_reached = mem_alloc(walk->netlist->variable_count, sizeof *is_reached);
    for (struct step step; walk_next(walk, &step);) {
        if (finder->gauge_of[step.instance] != INDEX_NONE)
            continue;
        is_reached[step.far.variable] = true;
        walk_add(walk, step.far);
    }
    walk_free(walk);
    return is_reached;
}

/* What follows the words that the gauge's writer takes and gives. */
static bool *reach_from_writer(const struct finder *finder, size_t gauge)
{
    const struct testbench *bench = finder->bench;
    const struct unit *writer = &bench->graph.units[bench->graph.links[gauge].from];
    struct walk walk = {.netlist = &bench->netlist};
    add_pin(&walk, bench, gauge, PIN_IN_READY);
    for (size_t i = 0; i < writer->input_count; i++)
        add_pin(&walk, bench, writer->inputs[i], PIN_OUT_VALID);
    for (size_t i = 0; i < bench->port_map.stream_count; i++) {
        const struct mapped_stream *stream = &bench->port_map.streams[i];
        struct bit_span valid = ports_span(&bench->ports, &bench->netlist, stream->valid);
        if (stream->is_source && valid.width)
            walk_add(&walk, valid);
    }
    return reach(finder, &walk);
}

/* Credits are counted where a returned one first meets the writer's own words. */
static bool find_counters(const struct finder *finder, size_t gauge)
{
    const struct testbench *bench = finder->bench;
    const struct netlist *netlist = &bench->netlist;
    struct walk back = {.netlist = netlist, .is_backward = true}, returns = {.netlist = netlist};
    add_pin(&back, bench, gauge, PIN_IN_VALID);
    bool *gates = reach(finder, &back), *follows = reach_from_writer(finder, gauge),
         has_any = false;
    for (size_t i = 0; i < bench->gauge_count; i++)
        if (i == bench->gauges[gauge].awaited || bench->gauges[i].only_returns_credits)
            add_pin(&returns, bench, i, PIN_OUT_VALID);
    for (struct step step; walk_next(&returns, &step);) {
        size_t variable = step.far.variable;
        if (finder->gauge_of[step.instance] != INDEX_NONE || !gates[variable])
            continue;
        if (step.flow->is_clocked && follows[variable] && netlist_is_counter(netlist, variable)) {
            add_counter(finder, variable);
            gates[variable] = false;
            has_any = true;
        } else {
            walk_add(&returns, step.far);
        }
    }
    walk_free(&returns);
    free(gates);
    free(follows);
    return has_any;
}

bool credit_limits_find(struct origins *limits, struct harness *harness, size_t gauge)
{
    const struct testbench *bench = harness->bench;
    struct strings parameters = {0}, defines = {0};
    config_list(bench->config, (struct config_query){.section = "design"}, "parameters",
                &parameters);
    config_list(bench->config, (struct config_query){.section = "design"}, "defines", &defines);
    struct finder finder = {bench,
                            &harness->design,
                            {&bench->netlist, &harness->files, &parameters, &defines, ""},
                            testbench_gauges_by_instance(bench),
                            limits};
    bool has_counter = find_counters(&finder, gauge);
    free(finder.gauge_of);
    strings_free(&parameters);
    strings_free(&defines);
    return has_counter;
}
