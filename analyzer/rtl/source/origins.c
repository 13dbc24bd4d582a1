#include "rtl/source/origins.h"

#include "base/number.h"
#include "rtl/pin_names.h"
#include "rtl/source/parameter_lists.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_HOPS = 64, MOST_STEPS = 10000 };

/* Where an expression stands, and what it is the value of. */
struct context {
    const struct origin_sources *sources;
    struct origins *origins;
    size_t *steps;
    size_t hops;
    size_t instance; /* in which its names are looked up */
    size_t fifo_scope;
    const char *name;
    bool is_unaltered, is_direct;
    enum reader reader;
    /* The parameter, if the expression is a default that is not to be edited; otherwise NULL. */
    const struct netlist_variable *overridden;
};

static void follow_parameter(struct context at, const struct netlist_variable *parameter);
static void follow_macro(struct context at, const char *name);
static void follow_package(struct context at, const struct token *use);

bool origin_name_suggests_depth(const char *name)
{
    return pin_name_matches("depth|size|fifo|entries|words|slots|places|stages|credit|capacity|buf|"
                            "queue|^(lg|log)|addr|ptr|(^|_)(sz|aw|abits|a?len|deep)($|_)",
                            name) &&
           !pin_name_matches("data|thresh|almost|frame_fifo|(^|_)(en|enable)$", name);
}

bool origins_are_same(const struct origin *a, const struct origin *b)
{
    return a->kind == b->kind && a->token == b->token &&
           (a->kind == ORIGIN_LITERAL || strcmp(a->name, b->name) == 0);
}

struct origin origin_copy(const struct origin *origin)
{
    struct origin copy = *origin;
    copy.name = mem_strdup(origin->name);
    return copy;
}

static int rank_of(const struct origin *origin)
{
    return 2 * origin_name_suggests_depth(origin->name) + origin->is_whole;
}

/* In 4 * 1024, the larger factor gives the finer steps. */
static void add_origin(const struct context *at, struct origin origin)
{
    struct origins *origins = at->origins;
    origin.name = mem_strdup(at->name);
    origin.is_unaltered = at->is_unaltered;
    origin.is_direct = at->is_direct && at->is_unaltered;
    origin.reader = at->reader;
    for (size_t i = 0; i < origins->count; i++) {
        if (origins_are_same(&origins->items[i], &origin)) {
            free(origin.name);
            return;
        }
    }
    struct origin *place = ARRAY_PUSH(origins->items, origins->count);
    for (; place > origins->items &&
           (rank_of(&origin) != rank_of(place - 1) ? rank_of(&origin) > rank_of(place - 1)
                                                   : origin.value > place[-1].value);
         place--)
        *place = place[-1];
    *place = origin;
}

/* Gives whether the list has that name, even if its value is no number. */
static bool follow_given(const struct context *at, const struct strings *list,
                         enum origin_kind kind)
{
    size_t length = strlen(at->name);
    for (size_t i = list->count; i-- > 0;) {
        struct origin origin = {.kind = kind, .most = INT32_MAX, .is_whole = true};
        const char *item = list->items[i];
        if (strncmp(item, at->name, length) != 0 || item[length] != '=')
            continue;
        if (number_parse_count(item + length + 1, &origin.value))
            add_origin(at, origin);
        return true;
    }
    return false;
}

/* In the instance. Its generate blocks may each have one of that name, and the innermost around the
 * FIFO is meant. */
static const struct netlist_variable *find_parameter(const struct context *at,
                                                     const struct token *name)
{
    const struct netlist *netlist = at->sources->netlist;
    if (at->instance == INDEX_NONE || token_is(name - 1, "::"))
        return NULL;
    const struct netlist_instance *instance = &netlist->instances[at->instance];
    const struct netlist_variable *first = &netlist->variables[instance->first_variable],
                                  *any = NULL;
    for (size_t scope = at->fifo_scope; scope != INDEX_NONE;
         scope = netlist->scopes[scope].parent) {
        for (size_t i = 0; i < instance->variable_count; i++) {
            if (!first[i].is_parameter || !token_is(name, first[i].name))
                continue;
            if (first[i].scope == scope)
                return &first[i];
            any = any ? any : &first[i];
        }
    }
    return any;
}

/* Its operand, less any parentheses and casts around it, if that is all that the expression has. */
static const struct token *only_operand(const struct token *first, const struct token *end)
{
    for (;;) {
        if (end - first > 2 && token_is(first + 1, "'"))
            first += 2;
        if (!token_is(first, "(") || token_skip(first) != end)
            break;
        first++, end--;
    }
    if (end - first == 3 && token_is(first + 1, "::"))
        first += 2;
    return end - first == 1 ? first : NULL;
}

/* The 1 of 1 << N, the 2 of 2 ** N, and the size in a cast. */
static bool is_only_form(const struct token *number, uint64_t value)
{
    return token_is(number + 1, "'") ||
           (value <= 2 && (token_is(number + 1, "<<") || token_is(number + 1, "**")));
}

static const struct token *find_instance(const struct origin_sources *sources, size_t number,
                                         const struct source_file **file)
{
    const struct netlist_instance *instance = &sources->netlist->instances[number];
    const char *dot = strrchr(instance->name, '.'), *own = dot ? dot + 1 : instance->name;
    char *name = mem_strndup(own, strcspn(own, "["));
    *file = source_files_get(sources->files, instance->place.file);
    const struct token *token =
        token_find(*file, instance->place.line, instance->place.column, name);
    free(name);
    return token;
}

static const struct token *find_module(const struct origin_sources *sources, size_t instance)
{
    const struct netlist *netlist = sources->netlist;
    const struct netlist_module *module = &netlist->modules[netlist->instances[instance].module];
    return token_find(source_files_get(sources->files, module->place.file), module->place.line,
                      module->place.column, module->original_name);
}

/* Verilator also takes one in the body of a module whose header has a list, but others do not. */
static bool can_override(const struct origin_sources *sources,
                         const struct netlist_variable *parameter)
{
    const struct netlist *netlist = sources->netlist;
    const struct netlist_instance *instance = &netlist->instances[parameter->instance];
    const struct token *module = find_module(sources, parameter->instance);
    if (!module || parameter->is_local || parameter->scope != instance->scope)
        return false;
    struct strings names = {0};
    parameter_list_names(module, &names);
    bool is_included =
             strcmp(parameter->place.file, netlist->modules[instance->module].place.file) != 0,
         can = is_included || strings_contain(&names, parameter->name);
    strings_free(&names);
    return can;
}

static void note_reader(struct context *at, const struct source_file *file,
                        const struct token *token)
{
    if (!at->reader && strcmp(file->path, at->sources->foreign_file) != 0)
        at->reader = reader_of(at->sources->files, &at->sources->netlist->files, file, token);
}

/* Not where a macro writes the instance. */
static void add_override(struct context at, bool is_whole)
{
    const struct netlist_variable *parameter = at.overridden;
    struct origin origin = {ORIGIN_OVERRIDE,
                            .value = (uint64_t)parameter->value,
                            .most = INT32_MAX,
                            .is_whole = is_whole,
                            .is_foreign =
                                strcmp(parameter->place.file, at.sources->foreign_file) == 0,
                            .module = find_module(at.sources, parameter->instance)};
    const struct token *instance = find_instance(at.sources, parameter->instance, &origin.file);
    if (!instance || !parameter->has_value || origin.value > INT32_MAX)
        return;
    origin.token = parameter_list_first_instance(instance);
    const struct token *open = parameter_list_of(origin.token), *before = origin.token - 1;
    note_reader(&at, origin.file, instance);
    if (open || before->kind == TOKEN_NAME || before->kind == TOKEN_DIRECTIVE)
        add_origin(&at, origin);
}

static void follow_expression(struct context whole, const struct source_file *file,
                              const struct token *first, const struct token *end)
{
    const struct token *only = only_operand(first, end);
    whole.is_unaltered &= only != NULL;
    for (const struct token *token = first; token < end && (*whole.steps)++ < MOST_STEPS; token++) {
        struct origin literal = {ORIGIN_LITERAL, .file = file, .token = token, .is_whole = only};
        struct context at = whole;
        if (token->kind != TOKEN_SYMBOL)
            note_reader(&at, file, token);
        if (token_is(token, "[") || token_is(token, "$bits")) {
            token = token_skip(token + token_is(token, "$bits")) - 1;
        } else if (token_number(token, &literal.value, &literal.most)) {
            if (is_only_form(token, literal.value))
                continue;
            if (at.overridden)
                add_override(at, only);
            else if (strcmp(file->path, at.sources->foreign_file) != 0)
                add_origin(&at, literal);
        } else if (token->kind == TOKEN_DIRECTIVE) {
            char *name = mem_strndup(token->start + 1, token->length - 1);
            follow_macro(at, name);
            free(name);
        } else if (token->kind == TOKEN_NAME && !token_is(token + 1, "::")) {
            const struct netlist_variable *parameter = find_parameter(&at, token);
            at.is_direct = whole.is_direct = false;
            at.overridden = NULL;
            if (parameter)
                follow_parameter(at, parameter);
            else
                follow_package(at, token);
        }
    }
}

/* From the name in a declaration. */
static void follow_default(struct context at, const struct source_file *file,
                           const struct token *name)
{
    const struct token *token = name + 1;
    while (token_is(token, "["))
        token = token_skip(token);
    at.is_direct = false;
    if (token_is(token, "="))
        follow_expression(at, file, token + 1, token_end_of_expression(token + 1));
}

/* In the text, since Verilator 5.006 leaves a package of nothing but parameters out of its tree.
 * One that stands outside any module may be included into a package. */
static void follow_package(struct context at, const struct token *use)
{
    const struct strings *paths = &at.sources->netlist->files;
    char *name = token_text(use), *package = token_is(use - 1, "::") ? token_text(use - 2) : NULL;
    at.name = name;
    at.instance = INDEX_NONE;
    at.hops++;
    for (size_t i = 0; at.hops <= MOST_HOPS && i < paths->count; i++) {
        const struct source_file *file = source_files_get(at.sources->files, paths->items[i]);
        bool is_elsewhere = false, in_declaration = false;
        for (const struct token *token = file->tokens + 1; token->kind; token++) {
            if (token_is(token, "module") || token_is(token, "package"))
                is_elsewhere =
                    token_is(token, "module") || (package && !token_is(token + 1, package));
            is_elsewhere &= !token_is(token, "endmodule") && !token_is(token, "endpackage");
            in_declaration = token_is(token, "parameter") || token_is(token, "localparam") ||
                             (in_declaration && !token_is(token, ";"));
            if (in_declaration && !is_elsewhere && token_is(token, name))
                follow_default(at, file, token);
        }
    }
    free(name);
    free(package);
}

/* Every definition is a candidate, since we do not know which `ifdef holds. */
static void follow_macro(struct context at, const char *name)
{
    const struct strings *paths = &at.sources->netlist->files;
    at.name = name;
    at.is_direct = false;
    at.overridden = NULL;
    if (++at.hops > MOST_HOPS)
        return;
    follow_given(&at, at.sources->defines, ORIGIN_DEFINE);
    for (size_t i = 0; i < paths->count; i++) {
        const struct source_file *file = source_files_get(at.sources->files, paths->items[i]);
        for (const struct token *token = file->tokens + 1; token->kind; token++) {
            if (!token_is(token, "`define") || !token_is(token + 1, name))
                continue;
            const struct token *end = token + 2;
            while (!end->starts_line)
                end++;
            follow_expression(at, file, token + 2, end);
        }
    }
}

/* The netlist does not list types, which take positions too. */
static size_t position_of(const struct origin_sources *sources,
                          const struct netlist_variable *parameter)
{
    const struct netlist *netlist = sources->netlist;
    const struct token *module = find_module(sources, parameter->instance);
    size_t position = 0, types = 0;
    for (const struct netlist_variable *other =
             &netlist->variables[netlist->instances[parameter->instance].first_variable];
         other < parameter; other++)
        position += other->is_parameter && !other->is_local;
    for (const struct token *token = module; token && token->kind && !token_is(token, "endmodule");
         token++) {
        if (token_is(token, parameter->name))
            return position + types;
        types += token_is(token, "type") && token_is(token + 2, "=") &&
                 !token_is(token - 1, "localparam");
    }
    return position;
}

static bool follow_overrides(struct context at, const struct source_file *file,
                             const struct token *open, const struct netlist_variable *parameter)
{
    const struct token *close = token_skip(open) - 1;
    bool found = false;
    for (const struct token *token = open + 1; token < close; token = token_skip(token)) {
        if (token_is(token, ".") && token_is(token + 1, parameter->name) &&
            token_is(token + 2, "(") && !token_is(token + 3, ")")) {
            follow_expression(at, file, token + 3, token_skip(token + 2) - 1);
            at.is_direct = false;
            found = true;
        }
    }
    size_t position = position_of(at.sources, parameter);
    if (position >= parameter_list_count_positions(open))
        return found;
    const struct token *first = open + 1;
    while (position--)
        first = token_end_of_expression(first) + 1;
    follow_expression(at, file, first, token_end_of_expression(first));
    return true;
}

static bool follow_defparams(struct context at, const struct source_file *file,
                             const char *instance, const char *parameter)
{
    bool in_defparam = false, found = false;
    at.is_direct = false;
    for (const struct token *token = file->tokens + 1; token->kind; token++) {
        in_defparam = token_is(token, "defparam") || (in_defparam && !token_is(token, ";"));
        if (in_defparam && token_is(token, instance) && token_is(token + 1, ".") &&
            token_is(token + 2, parameter) && token_is(token + 3, "=")) {
            follow_expression(at, file, token + 4, token_end_of_expression(token + 4));
            found = true;
        }
    }
    return found;
}

/* Gives whether the instance's parent sets it. */
static bool follow_parent(struct context at, const struct netlist_variable *parameter)
{
    const struct source_file *file;
    const struct token *token = find_instance(at.sources, parameter->instance, &file);
    if (!token)
        return false;
    const struct token *open = parameter_list_of(parameter_list_first_instance(token));
    char *name = token_text(token);
    at.instance = at.sources->netlist->instances[parameter->instance].parent;
    bool found = follow_defparams(at, file, name, parameter->name) ||
                 (open && follow_overrides(at, file, open, parameter));
    free(name);
    return found;
}

static void follow_parameter(struct context at, const struct netlist_variable *parameter)
{
    const struct netlist *netlist = at.sources->netlist;
    at.name = parameter->name;
    at.instance = parameter->instance;
    if (++at.hops > MOST_HOPS)
        return;
    if (!parameter->is_local &&
        (at.instance == 0 ? follow_given(&at, at.sources->parameters, ORIGIN_PARAMETER)
                          : netlist->instances[at.instance].parent != INDEX_NONE &&
                                follow_parent(at, parameter)))
        return;
    const struct source_file *file = source_files_get(at.sources->files, parameter->place.file);
    const struct token *token =
        token_find(file, parameter->place.line, parameter->place.column, parameter->name);
    /* Other designs may rest on a default. */
    if (at.instance != 0 && can_override(at.sources, parameter))
        at.overridden = parameter;
    if (token)
        follow_default(at, file, token);
}

/* A definition for synthesis alone takes the place of one that both seem to read. */
static void mark_replaced(struct origins *origins)
{
    struct origin *end = origins->items + origins->count;
    for (const struct origin *other = origins->items; other < end; other++)
        for (struct origin *origin = origins->items;
             other->reader == READ_BY_SYNTHESIS && origin < end; origin++)
            if (origin->reader == READ_BY_BOTH && strcmp(origin->name, other->name) == 0)
                origin->reader = READ_BY_SIMULATION;
}

void origins_find(struct origins *origins, const struct origin_sources *sources, size_t instance,
                  const char *parameter)
{
    const struct netlist_variable *found =
        netlist_find_parameter(sources->netlist, instance, parameter);
    size_t steps = 0;
    if (found)
        follow_parameter((struct context){sources, origins, &steps, .fifo_scope = found->scope,
                                          .is_unaltered = true, .is_direct = true},
                         found);
    mark_replaced(origins);
}

static bool is_name(const struct token *token)
{
    return token->kind == TOKEN_NAME || token->kind == TOKEN_DIRECTIVE;
}

/* The '[' after its name, or NULL. */
static const struct token *find_length(const struct source_file *file,
                                       const struct netlist_variable *array)
{
    const struct token *name =
        token_find(file, array->place.line, array->place.column, array->name);
    return name && token_is(name + 1, "[") ? name + 1 : NULL;
}

void origins_find_for_name(struct origins *origins, const struct origin_sources *sources,
                           const struct netlist_variable *beside, const struct token *name)
{
    size_t steps = 0;
    struct context at = {sources,
                         origins,
                         &steps,
                         .instance = beside->instance,
                         beside->scope,
                         beside->name,
                         .is_unaltered = true};
    if (is_name(name))
        follow_expression(at, source_files_get(sources->files, beside->place.file), name, name + 1);
    mark_replaced(origins);
}

void origins_find_for_array(struct origins *origins, const struct origin_sources *sources,
                            size_t array)
{
    if (array == INDEX_NONE)
        return;
    const struct netlist_variable *variable = &sources->netlist->variables[array];
    const struct token *token = find_length(source_files_get(sources->files, variable->place.file),
                                            variable),
                       *end = token ? token_skip(token) : NULL;
    for (; token != end; token++)
        origins_find_for_name(origins, sources, variable, token);
}

bool origins_array_is_named(const struct netlist *netlist, struct source_files *files, size_t array)
{
    const struct netlist_variable *variable = &netlist->variables[array];
    const struct token *token =
                           find_length(source_files_get(files, variable->place.file), variable),
                       *end = token ? token_skip(token) : NULL;
    while (token != end && !is_name(token))
        token++;
    return token != end;
}

void origins_free(struct origins *origins)
{
    for (size_t i = 0; i < origins->count; i++)
        free(origins->items[i].name);
    free(origins->items);
    *origins = (struct origins){0};
}
