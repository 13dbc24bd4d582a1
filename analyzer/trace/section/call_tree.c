/* Time by path of calls, over all threads. */
#include "trace/section/sections.h"

#include <stdlib.h>

enum { DEEPEST_INDENT = 12 };

struct call {
    uint32_t parent, name, depth;
    enum trace_side side;
    uint32_t first_child, next_sibling; /* NO_PARENT for none */
    uint64_t calls, row;
    double total, self;
};

struct tree {
    struct index paths;
    struct call *calls;
    size_t count;
};

static const struct column columns[] = {
    {"call", .help = "The name, indented under its caller"},
    {.name = "calls"},
    {"total_us", "total µs", "The sum of its durations, children included", .decimals = 1},
    {"self_us", "self µs", "Time in it and in none of its children", .decimals = 1},
    {"name", .detail = true},
    {"depth", .help = "0 for a span that no other contains", .detail = true},
    {"id", .style = STYLE_ID, .detail = true},
    {"parent", .help = "The id of its caller", .style = STYLE_ID, .detail = true},
    {"side", .detail = true},
};

static void add_thread(struct tree *tree, const struct trace_thread *thread)
{
    uint32_t *call_of = mem_alloc(thread->span_count, sizeof *call_of);
    for (size_t i = 0; i < thread->span_count; i++) {
        const struct trace_span *span = &thread->spans[i];
        uint32_t parent = span->parent == NO_PARENT ? NO_PARENT : call_of[span->parent];
        const uint32_t key[] = {parent == NO_PARENT ? NO_PARENT - thread->side : parent,
                                span->name};
        call_of[i] = (uint32_t)index_add_bytes(&tree->paths, key, sizeof key);
        if (call_of[i] >= tree->count)
            *ARRAY_PUSH(tree->calls, tree->count) = (struct call){.parent = parent,
                                                                  .name = span->name,
                                                                  .side = thread->side,
                                                                  .first_child = NO_PARENT};
        struct call *call = &tree->calls[call_of[i]];
        call->calls++;
        call->total += (double)(span->end - span->start);
        call->self += (double)span->self;
    }
    free(call_of);
}

static int compare_calls(const void *a, const void *b)
{
    const struct call *left = *(struct call *const *)a, *right = *(struct call *const *)b;
    if (left->side != right->side)
        return COMPARE(right->side, left->side);
    return left->total != right->total ? COMPARE(left->total, right->total) : COMPARE(right, left);
}

/* Links siblings by side, then with the longest first, and returns the first root. */
static uint32_t link_siblings(struct tree *tree)
{
    uint32_t first_root = NO_PARENT;
    struct call **shortest_first = mem_alloc(tree->count, sizeof *shortest_first);
    for (size_t i = 0; i < tree->count; i++)
        shortest_first[i] = &tree->calls[i];
    array_sort(shortest_first, tree->count, sizeof *shortest_first, compare_calls);
    for (size_t i = 0; i < tree->count; i++) {
        struct call *call = shortest_first[i];
        uint32_t *first =
            call->parent == NO_PARENT ? &first_root : &tree->calls[call->parent].first_child;
        call->next_sibling = *first;
        *first = (uint32_t)(call - tree->calls);
    }
    free(shortest_first);
    return first_root;
}

static void add_row(struct table *table, const struct trace *trace, struct tree *tree,
                    struct call *call)
{
    const struct call *parent = call->parent == NO_PARENT ? NULL : &tree->calls[call->parent];
    const char *name = trace_name(trace, call->name);
    struct text indented = {0};
    call->depth = parent ? parent->depth + 1 : 0;
    call->row = table->row_count;
    for (uint32_t level = 0; level < MIN(call->depth, DEEPEST_INDENT); level++)
        text_append(&indented, "· ");
    if (call->depth > DEEPEST_INDENT)
        text_format(&indented, "[%u] ", call->depth);
    text_append(&indented, name);
    TABLE_ADD_ROW(table, name, value_text(indented.data), value_count(call->calls),
                  value_microseconds(call->total), value_microseconds(call->self), value_text(name),
                  value_count(call->depth), value_count(call->row),
                  parent ? value_count(parent->row) : value_null(),
                  value_text(trace_side_name(call->side)));
    text_free(&indented);
}

/* Depth first, with no recursion: a trace can nest deeper than our stack. */
static uint32_t next_call(const struct tree *tree, uint32_t at)
{
    if (tree->calls[at].first_child != NO_PARENT)
        return tree->calls[at].first_child;
    while (at != NO_PARENT && tree->calls[at].next_sibling == NO_PARENT)
        at = tree->calls[at].parent;
    return at == NO_PARENT ? NO_PARENT : tree->calls[at].next_sibling;
}

void trace_report_call_tree(struct report *report, const struct trace_view *view)
{
    struct tree tree = {0};
    for (size_t i = 0; i < view->thread_count; i++)
        add_thread(&tree, &view->trace->threads[view->threads[i]]);
    index_free(&tree.paths);
    struct table *table = REPORT_ADD_TABLE(report, "call_tree", "Call tree", columns, 12);
    for (uint32_t at = link_siblings(&tree); at != NO_PARENT; at = next_call(&tree, at))
        add_row(table, view->trace, &tree, &tree.calls[at]);
    free(tree.calls);
}
