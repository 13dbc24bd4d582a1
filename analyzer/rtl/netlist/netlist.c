#include "rtl/netlist/netlist.h"

#include "base/os/path.h"
#include "rtl/netlist/hierarchy.h"
#include "rtl/netlist/interfaces.h"
#include "rtl/netlist/tracer.h"

#include <stdlib.h>

static bool read_tree(struct tree *tree, const char *path, struct error *err)
{
    struct input *input = input_open(path, err);
    char first = 0;
    size_t length;
    bool ok = input && input_read(input, &first, 1, &length, err);
    input_close(input);
    if (!ok || !(input = input_open(path, err)))
        return false;
    ok = (first == '<' ? tree_read_xml : tree_read_json)(tree, input, path, err);
    input_close(input);
    return ok;
}

/* Verilator's own are called like <built-in>. */
static void resolve_files(struct netlist *netlist, const char *folder)
{
    struct strings *files = &netlist->tree->files;
    for (size_t i = 0; i < files->count; i++) {
        char *name = files->items[i], *joined = path_join(folder, name);
        files->items[i] = name[0] == '<' ? mem_strdup("") : path_absolute(joined);
        if (files->items[i][0])
            strings_add(&netlist->files, files->items[i]);
        free(joined);
        free(name);
    }
}

static struct flow_lists list_flows(const struct netlist *netlist, bool by_target)
{
    struct flow_lists lists = {mem_alloc(netlist->variable_count + 2, sizeof(size_t)),
                               mem_alloc(netlist->flow_count, sizeof(size_t))};
    const struct flow *flows = netlist->flows;
    for (size_t i = 0; i < netlist->flow_count; i++)
        lists.starts[(by_target ? flows[i].to : flows[i].from).variable + 2]++;
    for (size_t i = 0; i < netlist->variable_count; i++)
        lists.starts[i + 2] += lists.starts[i + 1];
    for (size_t i = 0; i < netlist->flow_count; i++)
        lists.flows[lists.starts[(by_target ? flows[i].to : flows[i].from).variable + 1]++] = i;
    return lists;
}

bool netlist_read(struct netlist *netlist, const char *path, const char *folder, struct error *err)
{
    *netlist = (struct netlist){.tree = mem_alloc(1, sizeof(struct tree))};
    if (!read_tree(netlist->tree, path, err))
        return false;
    resolve_files(netlist, folder);
    if (!hierarchy_build(netlist, path, err) || !trace_design(netlist, path, err))
        return false;
    netlist->readers = list_flows(netlist, false);
    netlist->writers = list_flows(netlist, true);
    interfaces_settle_directions(netlist);
    return true;
}

void netlist_free(struct netlist *netlist)
{
    for (size_t i = 0; i < netlist->instance_count; i++) {
        for (size_t k = 0; k < netlist->instances[i].port_count; k++)
            free(netlist->instances[i].ports[k].name);
        free(netlist->instances[i].ports);
    }
    for (size_t i = 0; i < netlist->scope_count; i++) {
        free(netlist->scopes[i].path);
        free(netlist->scopes[i].inner);
    }
    if (netlist->tree)
        tree_free(netlist->tree);
    void *blocks[] = {netlist->modules,       netlist->instances,      netlist->scopes,
                      netlist->variables,     netlist->flows,          netlist->readers.starts,
                      netlist->readers.flows, netlist->writers.starts, netlist->writers.flows,
                      netlist->tree,          netlist->meanings,       netlist->loads};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    strings_free(&netlist->files);
    index_free(&netlist->names);
    *netlist = (struct netlist){0};
}

bool netlist_is_within(const struct netlist *netlist, size_t instance, size_t ancestor)
{
    while (instance != INDEX_NONE && instance > ancestor)
        instance = netlist->instances[instance].parent;
    return instance == ancestor;
}

const char *netlist_module_name(const struct netlist *netlist, size_t instance)
{
    return netlist->modules[netlist->instances[instance].module].original_name;
}

struct bit_span netlist_whole(const struct netlist *netlist, size_t variable)
{
    const struct netlist_variable *whole = &netlist->variables[variable];
    return (struct bit_span){variable, 0, whole->width * whole->elements};
}

static bool is_storage(const struct netlist *netlist, const struct netlist_variable *variable,
                       size_t instance)
{
    return variable->entries && variable->is_clocked && variable->is_bits &&
           netlist_is_within(netlist, variable->instance, instance);
}

struct netlist_storage netlist_storage_of(const struct netlist *netlist, size_t instance)
{
    const struct netlist_variable *end = netlist->variables + netlist->variable_count;
    struct netlist_storage storage = {.largest = INDEX_NONE};
    uint64_t most_bits = 0;
    for (const struct netlist_variable *array = netlist->variables; array < end; array++)
        if (is_storage(netlist, array, instance))
            storage.widest_entry =
                MAX(storage.widest_entry, array->width * array->elements / array->entries);
    for (const struct netlist_variable *array = netlist->variables; array < end; array++) {
        /* A register that holds one word as [63:0][7:0] is no memory of 64 entries. */
        bool is_word = array->entries > array->elements && array->width <= storage.widest_entry;
        if (is_word || !is_storage(netlist, array, instance))
            continue;
        uint64_t bits = array->width * array->elements;
        storage.entries = MAX(storage.entries, array->entries);
        storage.bits += bits;
        storage.largest = bits > most_bits ? (size_t)(array - netlist->variables) : storage.largest;
        most_bits = MAX(most_bits, bits);
    }
    return storage;
}
