/* A design's own checks of its parameters. Verilator has folded their conditions, so one that
 * refuses is a stop or a message with no condition left around it. */
#include "rtl/legality/objections.h"

#include "rtl/netlist/hierarchy.h"
#include "rtl/netlist/names.h"
#include "rtl/pin_names.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CALLS = 64 }; /* of tasks, that are followed in one instance */

static const char ALARM[] =
    "(^|[^a-z0-9_])(err|error|fatal|fail(s|ed|ure)?|warning|illegal|invalid|bad|unsupported|must|"
    "should|cannot|needs?|requires?|violat[a-z]*|too +[a-z]+|at +(least|most)|out of range|"
    "not +(a +)?(implemented|supported|allowed|legal|valid|power|multiple))($|[^a-z0-9_])";

static const char NOTICE[] =
    "(^|[^a-z0-9_])(info|note|us(es|ing)|infer[a-z]*|implement[a-z]*)($|[^a-z0-9_])";

struct listener {
    struct objections *objections;
    const struct netlist *netlist;
    size_t instance, calls;
    size_t remarks; /* the lines that are neither alarms nor notices */
};

/* The switch that Verilator puts around an assertion, or a reset, is passed in any run. */
static bool is_formality(const struct ast_node *condition)
{
    if (node_is(condition, "not") || node_is(condition, "lognot"))
        condition = condition->first;
    return node_is(condition, "cexpr") ||
           (node_is(condition, "varref") && pin_is_usual_reset(condition->name));
}

/* A remark may have other words at another value, but one more is taken for a refusal. */
static void hear_line(struct listener *listener, const struct ast_node *display, const char *line)
{
    bool is_alarm = pin_name_matches(ALARM, line);
    if (!is_alarm && pin_name_matches(NOTICE, line))
        return;
    const char *path = listener->netlist->instances[listener->instance].path,
               *after_scope = strstr(line, "%m: "),
               *words = after_scope ? after_scope + strlen("%m: ") : line;
    char *subject = is_alarm ? mem_strdup(path) : mem_format("%s %zu", path, listener->remarks++);
    objections_add(listener->objections, subject, is_alarm ? line : "",
                   tree_place(listener->netlist->tree, display), "%s says \"%.200s\"", path, words);
    free(subject);
}

/* Verilator joins messages that follow each other. Its JSON has a line break as \n. */
static void hear_message(struct listener *listener, const struct ast_node *display)
{
    const struct ast_node *format = node_find(display, "sformatf");
    for (const char *rest = format ? format->name : ""; *rest;) {
        size_t length = strcspn(rest, "\n\\");
        char *line = mem_strndup(rest, length);
        if (length)
            hear_line(listener, display, line);
        free(line);
        rest += length + strnlen(rest + length, rest[length] == '\\' ? 2 : 1);
    }
}

static void hear_statements(struct listener *listener, size_t scope, const struct ast_node *parent);

static void hear_call(struct listener *listener, size_t scope, const struct ast_node *call)
{
    const struct meaning *task = names_resolve(listener->netlist, scope, call->target, call->name);
    if (task && task->declaration && listener->calls++ < MOST_CALLS)
        hear_statements(listener, scope, task->declaration);
}

static void hear_statements(struct listener *listener, size_t scope, const struct ast_node *parent)
{
    const struct netlist *netlist = listener->netlist;
    const char *path = netlist->instances[listener->instance].path;
    FOR_CHILDREN (node, parent) {
        if (node_is(node, "display"))
            hear_message(listener, node);
        else if (node_is(node, "stop") || node_is(node, "finish"))
            objections_add(listener->objections, path, node->kind, tree_place(netlist->tree, node),
                           "%s ends the simulation", path);
        else if (node_is_call(node))
            hear_call(listener, scope, node);
        else if (node_is(node, "begin"))
            hear_statements(listener, hierarchy_block(netlist, scope, node), node);
        else if (node_is(node, "initial") || node_is(node, "always") || node_is(node, "delay") ||
                 node_is(node, "stmtexpr") || (node_is(node, "if") && is_formality(node->first)))
            hear_statements(listener, scope, node);
    }
}

void objections_from_guards(struct objections *objections, const struct netlist *netlist)
{
    for (size_t i = 0; i < netlist->instance_count; i++)
        hear_statements(&(struct listener){objections, netlist, .instance = i},
                        netlist->instances[i].scope,
                        netlist->modules[netlist->instances[i].module].node);
}
