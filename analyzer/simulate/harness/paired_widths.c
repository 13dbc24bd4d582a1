#include "simulate/harness/paired_widths.h"

#include "rtl/families/family.h"
#include "rtl/pin_names.h"
#include "rtl/signals/instance_ports.h"

#include <stdlib.h>
#include <string.h>

struct fifo_width {
    size_t gauge;
    struct origin origin;
    bool counts; /* the words inside, so it must hold the depth itself */
    uint64_t unaddressed;
};

static const char COUNT_NAMES[] = "count|cnt|level|lvl|used|fill|occ|^cw$";
static const char INDEX_NAMES[] =
    "addr|adr|ptr|pointer|index|idx|depth|log|^lg|(^|_)(lg|aw|pw|abits|asize|awidth)($|_)";
static const char WIDTH_NAMES[] = "width|bits?($|_)|size|log|(^|_)lg|w($|_)";

/* Whether the range in the declaration of that name mentions the parameter. */
static bool is_declared_with(const struct token *name, const char *parameter)
{
    while (token_is(name - 1, ",") && name[-2].kind == TOKEN_NAME)
        name -= 2;
    const struct token *start = token_is(name - 1, "]") ? token_skip_back(name - 1) : name;
    for (; name > start; name--)
        if (token_is(name, parameter))
            return true;
    return false;
}

/* Whether it sizes a register that stands first in the brackets after a name, as in mem[head]. */
static bool sizes_an_index(const struct origin_sources *sources, size_t instance,
                           const char *parameter)
{
    const struct netlist_instance *fifo = &sources->netlist->instances[instance];
    for (size_t i = 0; i < fifo->variable_count; i++) {
        const struct netlist_variable *variable =
            &sources->netlist->variables[fifo->first_variable + i];
        if (!variable->is_clocked || variable->entries)
            continue;
        const struct source_file *file = source_files_get(sources->files, variable->place.file);
        const struct token *token =
            token_find(file, variable->place.line, variable->place.column, variable->name);
        if (!token || !is_declared_with(token, parameter))
            continue;
        for (; token->kind && !token_is(token, "endmodule"); token++)
            if (token_is(token, "[") && token_is(token + 1, variable->name))
                return true;
    }
    return false;
}

/* From its declaration on, whether the module adds to it and never subtracts. */
static bool only_counts_up(const struct token *token, const char *name)
{
    bool adds = false, subtracts = false;
    for (; token->kind && !token_is(token, "endmodule"); token++) {
        if (!token_is(token, name) || token[1].kind != TOKEN_SYMBOL ||
            !strchr("+-", token[1].start[0]))
            continue;
        adds = true;
        for (const struct token *term = token, *end = token_end_of_expression(token); term < end;
             term = token_is(term, "[") ? token_skip(term) : term + 1)
            subtracts |= term->start[0] == '-';
    }
    return adds && !subtracts;
}

/* A count of all the words that passed is no level, and does not follow the depth. */
static bool sizes_a_total(const struct origin_sources *sources, size_t instance,
                          const char *parameter)
{
    const struct netlist_instance *fifo = &sources->netlist->instances[instance];
    for (size_t i = 0; i < fifo->variable_count; i++) {
        const struct netlist_variable *variable =
            &sources->netlist->variables[fifo->first_variable + i];
        const struct token *token =
            token_find(source_files_get(sources->files, variable->place.file), variable->place.line,
                       variable->place.column, variable->name);
        if (token && is_declared_with(token, parameter) && only_counts_up(token, variable->name))
            return true;
    }
    return false;
}

static bool sizes_a_pointer(const struct origin_sources *sources, size_t instance,
                            const struct strings *pointers, const char *parameter)
{
    for (size_t i = 0; i < pointers->count; i++) {
        struct bit_span span;
        if (!netlist_find_signal(sources->netlist, instance, pointers->items[i], &span))
            continue;
        const struct netlist_variable *pointer = &sources->netlist->variables[span.variable];
        const struct token *token =
            token_find(source_files_get(sources->files, pointer->place.file), pointer->place.line,
                       pointer->place.column, pointer->name);
        if (token && is_declared_with(token, parameter))
            return true;
    }
    return false;
}

/* A module that is more than its FIFO has other widths too, which may agree by chance. */
static void add_width(struct fifo_widths *widths, const struct testbench *bench,
                      const struct origin_sources *sources, size_t gauge, const char *name)
{
    size_t instance = bench->gauges[gauge].instance;
    const struct strings *pointers =
        &probed_modules_of(&bench->probed, bench->gauges[gauge].ports)->pointers;
    bool counts = pin_name_matches(COUNT_NAMES, name);
    struct origins origins = {0};
    bool is_named = (pin_name_matches(INDEX_NAMES, name) ||
                     (counts && !sizes_a_total(sources, instance, name))) &&
                    pin_name_matches(WIDTH_NAMES, name) &&
                    !pin_name_matches("data|thresh|almost|margin", name);
    const struct fifo_family *family = family_of(sources->netlist, instance);
    if (pointers->count  ? sizes_a_pointer(sources, instance, pointers, name)
        : family->widths ? pin_name_matches(family->widths, name)
                         : is_named || sizes_an_index(sources, instance, name))
        origins_find(&origins, sources, instance, name);
    if (origins.count == 1 && origins.items[0].is_unaltered && origins.items[0].is_whole)
        *ARRAY_PUSH(widths->items, widths->count) = (struct fifo_width){
            gauge, origin_copy(origins.items), counts, family->unaddressed_words};
    origins_free(&origins);
}

void fifo_widths_find(struct fifo_widths *widths, const struct testbench *bench,
                      const struct origin_sources *sources)
{
    for (size_t gauge = 0; gauge < bench->gauge_count; gauge++) {
        struct strings names = {0};
        if (bench->gauges[gauge].ports)
            instance_list_parameters(sources->netlist, bench->gauges[gauge].instance, &names);
        for (size_t i = 0; i < names.count; i++)
            add_width(widths, bench, sources, gauge, names.items[i]);
        strings_free(&names);
    }
}

void fifo_widths_free(struct fifo_widths *widths)
{
    for (size_t i = 0; i < widths->count; i++)
        free(widths->items[i].origin.name);
    free(widths->items);
}

/* Finds the rule that gives the width as written, where `depth` gives the FIFO so many entries. */
static bool find_rule(const struct fifo_width *width, const struct origin *depth, uint64_t entries,
                      struct width_rule *rule)
{
    *rule = (struct width_rule){.scale = 1, .unaddressed = width->unaddressed};
    if (!depth->value)
        return false;
    if (!depth->is_unaltered) {
        rule->is_of_logarithm = depth->value < 32 && entries == UINT64_C(1) << depth->value;
        rule->scale = rule->is_of_logarithm ? 1 : entries / depth->value;
    } else if (depth->value < 32 && entries >= UINT64_C(1) << depth->value) {
        return false; /* It is an address width itself. */
    }
    rule->holds_depth = width->counts && !width->unaddressed;
    if (rule->scale && width_rule_apply(rule, depth->value) == width->origin.value)
        return true;
    rule->holds_depth = false;
    for (; rule->scale && rule->spare_bits <= 1; rule->spare_bits++)
        if (width_rule_apply(rule, depth->value) == width->origin.value)
            return true;
    return false;
}

static bool agrees(const struct fifo_width *width, const struct origin *origin,
                   const struct origins *candidates, const struct design *design,
                   struct width_rule *rule)
{
    const struct origins *own = &candidates[width->gauge];
    for (size_t i = 0; i < own->count; i++)
        if (origins_are_same(&own->items[i], origin))
            return find_rule(width, &own->items[i], design->fifos[width->gauge].written_entries,
                             rule);
    return false;
}

void setting_pair_widths(struct depth_setting *setting, const struct fifo_widths *widths,
                         const struct origins *candidates, const struct design *design)
{
    const struct fifo_width *end = widths->items + widths->count;
    for (const struct fifo_width *width = widths->items; width < end; width++) {
        struct width_rule rule, unused;
        bool pairs = agrees(width, &setting->origin, candidates, design, &rule) &&
                     !setting_moves(setting, &width->origin) &&
                     !design_moves(design, &width->origin);
        for (const struct fifo_width *other = widths->items; pairs && other < end; other++)
            pairs = !origins_are_same(&other->origin, &width->origin) ||
                    agrees(other, &setting->origin, candidates, design, &unused);
        if (pairs)
            *ARRAY_PUSH(setting->widths, setting->width_count) =
                (struct paired_width){origin_copy(&width->origin), .rule = rule};
    }
}
