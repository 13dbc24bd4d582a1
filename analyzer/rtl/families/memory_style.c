#include "rtl/families/memory_style.h"

#include "rtl/pin_names.h"
#include "rtl/signals/walk.h"

#include <stdlib.h>
#include <string.h>

bool memory_is_read_at_once(const struct netlist *netlist, size_t array)
{
    struct walk walk = {.netlist = netlist};
    size_t registers = 0;
    bool is = false;
    walk_add(&walk, netlist_whole(netlist, array));
    for (struct step step; !is && walk_next(&walk, &step);) {
        const struct netlist_variable *reached = &netlist->variables[step.far.variable];
        /* Synthesis merges a register into the memory through its enable, and no other logic. */
        is = flow_is_computed(step.flow) || step.flow->kind == FLOW_CONDITION;
        registers += step.flow->is_clocked;
        if (step.flow->is_clocked)
            continue;
        is |= reached->instance == 0 && reached->direction == DIRECTION_OUTPUT;
        walk_add(&walk, step.far);
    }
    walk_free(&walk);
    return is || !registers;
}

const char *memory_style_for(const char *word)
{
    static const char *const styles[][2] = {
        {"ultra|uram|huge", "ultra"},
        {"block|bram|m[0-9]+k|m-ram", "block"},
        {"distributed|lutram|mlab|select_ram|registers?|logic", "distributed"},
        {"srl|shift", "shift"}};
    for (size_t i = 0; word && i < COUNT_OF(styles); i++)
        if (pin_name_matches(styles[i][0], word))
            return styles[i][1];
    return "auto";
}

/* Of (* ram_style = VALUE *) before the declaration, or NULL. The caller frees it. */
static char *find_attribute(const struct netlist *netlist, size_t instance,
                            const struct token *name)
{
    const struct token *token = name;
    for (; token->kind && !token_is(token, ";"); token--) {
        char *text = token_text(token);
        bool is_style = pin_name_matches("^(syn_)?ram_?style$", text) && token_is(token + 1, "=");
        free(text);
        if (is_style)
            break;
    }
    if (!token->kind || token_is(token, ";"))
        return NULL;
    char *value = token_text(token + 2);
    if (token[2].kind != TOKEN_NAME)
        return value;
    char *text = netlist_parameter_text(netlist, instance, value);
    free(value);
    return text;
}

/* Quartus and Synplify also take it from a comment before the ';'. The caller frees it. */
static char *find_comment(const struct token *name)
{
    char *rest = mem_strndup(name->start, (size_t)(token_seek(name, ";")->start - name->start));
    const char *style = strcasestr(rest, "ramstyle");
    char *found = style ? mem_strdup(style) : NULL;
    free(rest);
    return found;
}

static bool shifts(const struct netlist *netlist, size_t array)
{
    for (size_t i = netlist->writers.starts[array]; i < netlist->writers.starts[array + 1]; i++) {
        const struct flow *flow = &netlist->flows[netlist->writers.flows[i]];
        if (flow->from.variable == array && flow->kind != FLOW_CONDITION &&
            (flow->kind == FLOW_MIXED || flow->from.low != flow->to.low))
            return true;
    }
    return false;
}

const char *memory_style_of(const struct netlist *netlist, struct source_files *files, size_t array)
{
    if (array == INDEX_NONE)
        return "auto";
    const struct netlist_variable *memory = &netlist->variables[array];
    const struct token *name = token_find(source_files_get(files, memory->place.file),
                                          memory->place.line, memory->place.column, memory->name);
    char *word = name ? find_attribute(netlist, memory->instance, name) : NULL;
    word = word || !name ? word : find_comment(name);
    const char *style = memory_style_for(word);
    free(word);
    if (shifts(netlist, array))
        return "shift";
    return strcmp(style, "auto") == 0 && memory_is_read_at_once(netlist, array) ? "distributed"
                                                                                : style;
}
