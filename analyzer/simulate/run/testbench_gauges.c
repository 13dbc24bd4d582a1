/* The gauges' names and settings. */
#include "simulate/run/testbench.h"

#include "rtl/finn.h"
#include "rtl/signals/instance_ports.h"
#include "simulate/build/probe_binding.h"
#include "simulate/run/gauge_models.h"
#include "simulate/run/probes.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 200 };

/* The instance path below the top, less a bound probe and a trailing .inst.fifo or .fifo. */
static char *default_name(const char *path, const char *top)
{
    if (string_starts_with(path, "TOP."))
        path += strlen("TOP.");
    if (string_starts_with(path, top) && path[strlen(top)] == '.')
        path += strlen(top) + 1;
    char *name = mem_strdup(strcmp(path, PROBE_INSTANCE) == 0 ? top : path);
    if (string_ends_with(name, "." PROBE_INSTANCE))
        *strrchr(name, '.') = '\0';
    char *array = strstr(name, INLINE_PROBE);
    if (array)
        memmove(array, array + strlen(INLINE_PROBE), strlen(array + strlen(INLINE_PROBE)) + 1);
    else
        finn_cut_wrapper_levels(name);
    return name;
}

/* A name is also that of a file, and must read back from it and from graph.csv unchanged. */
static char *usable_name(const struct gauge_result *gauge, const char *top)
{
    char *given = gauge->name[0] ? mem_strdup(gauge->name) : default_name(gauge->path, top);
    const char *start = string_trim(given);
    while (strlen(start) > LONGEST_NAME || (*start & 0xC0) == 0x80)
        start++;
    char *name = mem_strdup(start[0] ? start : "_");
    for (char *at = name; *at; at++)
        if (*at == '/' || (unsigned char)*at < ' ' || (at == name && *at == '.'))
            *at = '_';
    free(given);
    return name;
}

static char *file_stem(const char *name, const char *path)
{
    static const char letters[] = FINN_SUFFIX_LETTERS;
    char suffix[FINN_SUFFIX_LENGTH + 1] = {0};
    uint64_t hash = hash_bytes(path, strlen(path), 0);
    for (size_t i = 0; i < FINN_SUFFIX_LENGTH; i++, hash /= sizeof letters - 1)
        suffix[i] = letters[hash % (sizeof letters - 1)];
    return mem_format("%s_%s", name, suffix);
}

static void name_gauges(struct testbench *bench, const struct run_result *listing)
{
    struct index names = {0};
    size_t *uses = mem_alloc(listing->gauge_count, sizeof *uses);
    for (const struct gauge_result *listed = listing->gauges;
         listed < listing->gauges + listing->gauge_count; listed++) {
        struct bench_gauge *gauge = ARRAY_PUSH(bench->gauges, bench->gauge_count);
        gauge->path = mem_strdup(listed->path);
        gauge->name = usable_name(listed, bench->config->design.top);
        char *node = listed->name[0] ? NULL : finn_node_name(gauge->name);
        gauge->long_name = node ? gauge->name : NULL;
        gauge->name = node ? node : gauge->name;
        gauge->file_stem = file_stem(gauge->name, gauge->path);
        uses[index_add(&names, gauge->name)]++;
    }
    for (size_t i = 0; i < bench->gauge_count; i++) {
        struct bench_gauge *gauge = &bench->gauges[i];
        if (uses[index_find(&names, gauge->name)] > 1) {
            free(gauge->name);
            gauge->name = mem_strdup(gauge->long_name ? gauge->long_name : gauge->file_stem);
        }
        if (!bench->config->log.fifo_log_suffix) {
            free(gauge->file_stem);
            gauge->file_stem = mem_strdup(gauge->name);
        }
    }
    free(uses);
    index_free(&names);
}

/* A bound probe is as wide as the widest instance of its module where the payload has a dot. */
static void find_instance(const struct testbench *bench, struct bench_gauge *gauge)
{
    const struct netlist *netlist = &bench->netlist;
    char *path = mem_strdup(gauge->path);
    bool is_bound = string_ends_with(path, "." PROBE_INSTANCE);
    if (is_bound)
        *strrchr(path, '.') = '\0';
    char *probe = is_bound ? strstr(path, "." INLINE_PROBE) : NULL;
    const char *array = probe ? probe + strlen("." INLINE_PROBE) : "";
    if (probe)
        *probe = '\0';
    gauge->instance = netlist_find_instance(netlist, path);
    const struct probed_module *module =
        is_bound && gauge->instance != INDEX_NONE
            ? probed_modules_get_array(&bench->probed,
                                       netlist_module_name(netlist, gauge->instance), array)
            : NULL;
    free(path);
    gauge->ports = module ? &module->ports : NULL;
    uint64_t width = module && !module->width
                         ? instance_bits(netlist, gauge->instance, &module->ports.in_data)
                         : 0;
    gauge->width = width ? width : gauge->width;
}

static bool apply_settings(struct testbench *bench, const struct run_result *listing,
                           struct error *err)
{
    struct strings names = {0};
    bool any_marked = false;
    for (size_t i = 0; i < bench->gauge_count; i++) {
        struct bench_gauge *gauge = &bench->gauges[i];
        config_get(bench->config,
                   (struct config_query){"gauge", gauge->name, gauge->long_name, NULL},
                   &gauge->settings);
        gauge->mode = gauge->settings.depth == SETTING_NOT_GIVEN ? FIFO_SIZED : FIFO_FIXED;
        gauge->width = listing->gauges[i].width;
        find_instance(bench, gauge);
        gauge->built_capacity = listing->gauges[i].depth;
        gauge->latency = gauge->settings.latency == SETTING_NOT_GIVEN ? listing->gauges[i].latency
                                                                      : gauge->settings.latency;
        strings_add(&names, gauge->name);
        if (gauge->long_name)
            strings_add(&names, gauge->long_name);
    }
    bool ok = probes_adopt(bench, listing, err) && gauge_models_adopt(bench, err);
    for (size_t i = 0; i < bench->gauge_count; i++)
        any_marked |= bench->gauges[i].settings.output;
    bool stand_in = !any_marked && !testbench_has_sinks(bench);
    for (size_t i = 0; i < bench->gauge_count; i++)
        bench->gauges[i].is_output = bench->gauges[i].settings.output || stand_in;
    ok = ok && (listing->ending == ENDED_FAILED ||
                config_check_names(bench->config, "gauge", &names, err));
    strings_free(&names);
    return ok;
}

bool testbench_add_gauges(struct testbench *bench, const struct run_result *listing,
                          struct error *err)
{
    name_gauges(bench, listing);
    return apply_settings(bench, listing, err) && testbench_make_graph(bench, listing, err);
}

/* Not a probe that was put in by hand, nor a FIFO that shares its module with other logic. */
static bool has_own_instance(const struct testbench *bench, const struct bench_gauge *gauge)
{
    const struct probed_module *module = probed_modules_of(&bench->probed, gauge->ports);
    return gauge->instance != INDEX_NONE && (gauge->mode != FIFO_WATCHED || gauge->ports) &&
           !(module && module->arrays.count);
}

size_t *testbench_gauges_by_instance(const struct testbench *bench)
{
    const struct netlist *netlist = &bench->netlist;
    size_t *gauges = mem_alloc(netlist->instance_count, sizeof *gauges);
    for (size_t i = 0; i < netlist->instance_count; i++)
        gauges[i] = INDEX_NONE;
    for (size_t i = 0; i < bench->gauge_count; i++)
        if (has_own_instance(bench, &bench->gauges[i]))
            gauges[bench->gauges[i].instance] = i;
    for (size_t i = 0; i < netlist->instance_count; i++)
        if (gauges[i] == INDEX_NONE && netlist->instances[i].parent != INDEX_NONE)
            gauges[i] = gauges[netlist->instances[i].parent];
    return gauges;
}

bool testbench_find_pin(const struct testbench *bench, const struct netlist *netlist, size_t gauge,
                        enum pin pin, struct bit_span *span)
{
    static const char *const own[PIN_COUNT] = {[PIN_IN_VALID] = "ivld",
                                               [PIN_IN_READY] = "irdy",
                                               [PIN_OUT_VALID] = "ovld",
                                               [PIN_OUT_READY] = "ordy"};
    const struct bench_gauge *fifo = &bench->gauges[gauge];
    const char *name = fifo->ports ? fifo->ports->pins[pin] : own[pin];
    size_t instance =
        has_own_instance(bench, fifo) && name && name[0]
            ? netlist_find_instance(netlist, bench->netlist.instances[fifo->instance].path)
            : INDEX_NONE;
    return instance != INDEX_NONE && netlist_find_signal(netlist, instance, name, span);
}

size_t testbench_stream_fifo(const struct testbench *bench, size_t gauge)
{
    size_t instance = bench->gauges[gauge].instance;
    if (instance == INDEX_NONE || bench->gauges[gauge].mode == FIFO_WATCHED)
        return INDEX_NONE;
    size_t parent = bench->netlist.instances[instance].parent;
    return parent != INDEX_NONE &&
                   strcmp(netlist_module_name(&bench->netlist, parent), "stream_fifo") == 0
               ? parent
               : INDEX_NONE;
}
