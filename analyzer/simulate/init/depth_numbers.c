#include "simulate/init/depth_numbers.h"

#include "rtl/pin_names.h"
#include "simulate/init/source_choice.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char DEPTH[] = "depth|entries|(fifo|queue|buf).*(size|len|words)";
static const char OTHER_DEPTH[] = "(bit|colou?r|pixel|sample|sync|pipe|pipeline)_?depth";
enum { MOST_STEPS = 64 };

struct role {
    bool is_instantiated;
    bool leads_to_design; /* is or holds the top, or else a unit of the first path */
    bool is_root, is_simulated, is_design;
};

struct finder {
    const struct outline *outline;
    struct depth_numbers *numbers;
    size_t top; /* or INDEX_NONE */
    struct role *roles;
    bool *is_followed; /* each binding */
    size_t steps;
};

static bool looks_like_depth(const struct token *name)
{
    char *text = token_text(name);
    bool does = pin_name_matches(DEPTH, text) && !pin_name_matches(OTHER_DEPTH, text);
    free(text);
    return does;
}

static bool is_bench(const struct finder *finder, size_t unit)
{
    return unit != finder->top &&
           source_is_test_bench(finder->outline->scope_names.keys[unit].bytes,
                                finder->outline->scopes[unit].has_ports);
}

static bool spread_flag(bool from, bool *to)
{
    bool changes = from && !*to;
    *to |= from;
    return changes;
}

static void spread_roles(const struct finder *finder)
{
    const struct outline *outline = finder->outline;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < outline->scope_names.count; i++) {
            const struct scope *instance = &outline->scopes[i];
            if (instance->kind != SCOPE_INSTANCE || instance->owner == instance->unit)
                continue;
            struct role *owner = &finder->roles[instance->owner],
                        *unit = &finder->roles[instance->unit];
            unit->is_instantiated = true;
            changed |= spread_flag(unit->leads_to_design, &owner->leads_to_design);
            changed |= spread_flag(owner->is_simulated, &unit->is_simulated);
            changed |= spread_flag(owner->is_design, &unit->is_design);
        }
    }
}

/* A simulation starts at a test bench, or else the top, or else what nothing instantiates. */
static void assign_roles(const struct finder *finder)
{
    const struct outline *outline = finder->outline;
    struct role *roles = finder->roles;
    size_t count = outline->scope_names.count;
    bool has_top = finder->top != INDEX_NONE, has_bench = false;
    for (size_t i = 0; i < count; i++) {
        const struct scope *scope = &outline->scopes[i];
        roles[i].is_design = i == finder->top;
        roles[i].leads_to_design =
            has_top ? i == finder->top
                    : scope->kind == SCOPE_UNIT && outline->files[scope->file].source->operand == 0;
    }
    spread_roles(finder);
    for (size_t i = 0; i < count; i++) {
        roles[i].is_root = outline->scopes[i].kind == SCOPE_UNIT && roles[i].leads_to_design &&
                           !roles[i].is_instantiated;
        has_bench |= roles[i].is_root && is_bench(finder, i);
    }
    for (size_t i = 0; i < count; i++) {
        if (has_bench)
            roles[i].is_root &= is_bench(finder, i);
        else if (has_top)
            roles[i].is_root = i == finder->top;
        roles[i].is_simulated = roles[i].is_root;
    }
    spread_roles(finder);
    for (size_t i = 0; !has_top && i < count; i++)
        roles[i].is_design = roles[i].is_simulated && !is_bench(finder, i);
}

/* Beside a known top, what a bench instantiates is the bench's own. */
static bool takes_effect(const struct finder *finder, const struct scope *instance)
{
    const struct role *owner = &finder->roles[instance->owner];
    return instance->kind == SCOPE_INSTANCE && owner->is_simulated &&
           (finder->top == INDEX_NONE || owner->is_design ||
            finder->roles[instance->unit].leads_to_design);
}

static bool file_mentions(const struct outline_file *file, const char *name)
{
    for (size_t i = 0; i < file->token_count; i++)
        if (token_is(&file->tokens[i], name))
            return true;
    return false;
}

/* In its scope, or else in a package: best in one that its file names. */
static size_t find_visible(const struct outline *outline, struct binding like)
{
    size_t found = outline_find(outline, like);
    if (found != INDEX_NONE)
        return found;
    for (like.scope = 0; like.scope < outline->scope_names.count; like.scope++) {
        size_t other = outline->scopes[like.scope].kind == SCOPE_PACKAGE
                           ? outline_find(outline, like)
                           : INDEX_NONE;
        if (other != INDEX_NONE &&
            (found == INDEX_NONE || file_mentions(&outline->files[like.file],
                                                  outline->scope_names.keys[like.scope].bytes)))
            found = other;
    }
    return found;
}

static void follow_value(struct finder *finder, size_t number);

/* The default of a component takes the place of its entity's. */
static size_t setter_of(const struct outline *outline, size_t generic, size_t instance)
{
    const struct scope *scope = &outline->scopes[instance];
    const struct token *name = outline->bindings[generic].name;
    size_t declared = !scope->component
                          ? INDEX_NONE
                          : find_visible(outline, (struct binding){.scope = scope->owner,
                                                                   name,
                                                                   .component = scope->component,
                                                                   scope->file});
    if (declared != INDEX_NONE)
        generic = declared;
    size_t actual = outline_find(outline, (struct binding){.scope = instance, name});
    if (actual == INDEX_NONE)
        actual = outline_find(
            outline,
            (struct binding){.scope = instance, .position = outline->bindings[generic].position});
    return actual == INDEX_NONE ? generic : actual;
}

/* To whatever gives that generic or constant its value. */
static void follow_name(struct finder *finder, size_t number)
{
    const struct outline *outline = finder->outline;
    const struct binding *binding = &outline->bindings[number];
    if (binding->kind != BINDING_GENERIC || outline->scopes[binding->scope].kind != SCOPE_UNIT ||
        finder->roles[binding->scope].is_root) {
        follow_value(finder, number);
        return;
    }
    for (size_t i = 0; i < outline->scope_names.count; i++)
        if (outline->scopes[i].unit == binding->scope && takes_effect(finder, &outline->scopes[i]))
            follow_value(finder, setter_of(outline, number, i));
}

/* False if that name in the binding's value stands for nothing that we know. */
static bool follow_use(struct finder *finder, const struct binding *user, const struct token *name)
{
    const struct outline *outline = finder->outline;
    struct binding like = {.scope = user->scope, name, .file = user->file};
    if (user->kind == BINDING_ACTUAL)
        like.scope = outline->scopes[user->scope].owner;
    if (token_is(name - 1, ".") || token_is(name - 1, "::"))
        like.scope = index_find_bytes(&outline->scope_names, name[-2].start, name[-2].length);
    size_t found = like.scope == INDEX_NONE ? INDEX_NONE : find_visible(outline, like);
    for (size_t each = found; each != INDEX_NONE; each = outline->bindings[each].earlier_of_name)
        follow_name(finder, each);
    return found != INDEX_NONE;
}

static bool is_power_of_two(const struct token *first)
{
    return (token_is(first, "2") && token_is(first + 1, "**")) ||
           (token_is(first, "1") && token_is(first + 1, "<<"));
}

/* In a formula, only names that look like depths are followed: the others may be widths. */
static void follow_value(struct finder *finder, size_t number)
{
    const struct binding *binding = &finder->outline->bindings[number];
    const struct token *first = binding->value;
    if (!first || finder->is_followed[number] || finder->steps == MOST_STEPS)
        return;
    finder->is_followed[number] = true;
    finder->steps++;
    const struct token *end =
        binding->kind == BINDING_MACRO ? first + 1 : token_end_of_expression(first);
    if (token_is(first, "(") && token_skip(first) == end && end - first > 2) {
        first++;
        end--;
    }
    bool is_exponent = end - first > 2 && is_power_of_two(first), leads_on = false;
    first += is_exponent ? 2 : 0;
    while (end - first > 2 && (token_is(first + 1, ".") || token_is(first + 1, "::")))
        first += 2;
    for (const struct token *token = first; token < end; token++)
        if ((token->kind == TOKEN_NAME || token->kind == TOKEN_DIRECTIVE) &&
            (end - first == 1 || looks_like_depth(token)))
            leads_on |= follow_use(finder, binding, token);
    bool is_decimal = end - first == 1 && strspn(first->start, "0123456789") == first->length;
    if (!leads_on)
        *ARRAY_PUSH(finder->numbers->items, finder->numbers->count) =
            (struct depth_number){binding, is_decimal ? first : NULL, is_exponent};
    finder->steps--;
}

static void follow_if_depth(struct finder *finder, size_t number)
{
    const struct binding *binding = &finder->outline->bindings[number];
    const struct scope *scope = &finder->outline->scopes[binding->scope];
    if (binding->kind == BINDING_ACTUAL) {
        /* A vendor's FIFO is not among the sources, so only its instances show its generics. */
        if (finder->outline->scopes[scope->unit].kind == SCOPE_UNDECLARED && binding->name &&
            finder->roles[scope->owner].is_design && looks_like_depth(binding->name))
            follow_value(finder, number);
    } else if (binding->kind != BINDING_CONSTANT && !binding->component &&
               finder->roles[binding->scope].is_design && looks_like_depth(binding->name)) {
        follow_name(finder, number);
    }
}

static int compare_places(const void *a, const void *b)
{
    return COMPARE(((const struct depth_number *)a)->binding,
                   ((const struct depth_number *)b)->binding);
}

bool depth_numbers_find(struct depth_numbers *numbers, const struct outline *outline,
                        const char *top, struct error *err)
{
    struct finder finder = {outline, numbers, .top = INDEX_NONE};
    for (size_t i = 0; top && i < outline->scope_names.count; i++)
        if (outline->scopes[i].kind == SCOPE_UNIT &&
            strcasecmp(outline->scope_names.keys[i].bytes, top) == 0)
            finder.top = i;
    if (top && finder.top == INDEX_NONE)
        return error_set(
            err, "the sources have no entity or module '%s'; check --top and the paths", top);
    finder.roles = mem_alloc(outline->scope_names.count, sizeof *finder.roles);
    finder.is_followed = mem_alloc(outline->binding_count, sizeof *finder.is_followed);
    assign_roles(&finder);
    for (size_t i = 0; i < outline->binding_count; i++)
        follow_if_depth(&finder, i);
    array_sort(numbers->items, numbers->count, sizeof *numbers->items, compare_places);
    free(finder.roles);
    free(finder.is_followed);
    return true;
}
