#include "rtl/source/generated_fifo.h"

#include "rtl/finn.h"
#include "rtl/pin_names.h"
#include "rtl/vitis.h"

#include <string.h>

static uint64_t parameter_of(const struct netlist *netlist, size_t instance, const char *name)
{
    const struct netlist_variable *found = netlist_find_parameter(netlist, instance, name);
    return found && found->has_value && found->value > 0 ? (uint64_t)found->value : 0;
}

static uint64_t width_of(const struct netlist *netlist, size_t instance, const char *signal)
{
    struct bit_span span;
    return netlist_find_signal(netlist, instance, signal, &span) ? span.width : 0;
}

static bool is_driven(const struct netlist *netlist, size_t instance, const char *input)
{
    struct bit_span span;
    return netlist_find_signal(netlist, instance, input, &span) &&
           netlist->writers.starts[span.variable] < netlist->writers.starts[span.variable + 1];
}

static bool is_read(const struct netlist *netlist, size_t instance, const char *output)
{
    return width_of(netlist, instance, output) && netlist_is_read(netlist, instance, output);
}

static const char *vitis_memory(char letter, bool is_ram)
{
    return !is_ram ? "shift" : letter == 'D' ? "distributed" : letter == 'U' ? "ultra" : "block";
}

/* One in RAM has an output register, which holds a word too. Its DEPTH may leave that out; where it
 * does not, newer releases have a MEM_DEPTH. */
static bool find_vitis(const struct netlist *netlist, size_t instance, struct generated_fifo *fifo)
{
    const char *module = netlist_module_name(netlist, instance);
    uint64_t entries = parameter_of(netlist, instance, "DEPTH"), depth = entries;
    char letter = 'S';
    if (parameter_of(netlist, instance, "MEM_DEPTH"))
        entries = parameter_of(netlist, instance, "MEM_DEPTH");
    if (!(vitis_parse_fifo_module(module, &depth, &letter) || vitis_is_start_token(module)) ||
        !entries || !width_of(netlist, instance, "if_din") ||
        !width_of(netlist, instance, "if_full_n") || !width_of(netlist, instance, "if_empty_n"))
        return false;
    bool is_ram = entries + 1 == depth || width_of(netlist, instance, "dout_vld") ||
                  width_of(netlist, instance, "dout_valid");
    *fifo = (struct generated_fifo){"vitis", vitis_memory(letter, is_ram), depth,
                                    width_of(netlist, instance, "if_din"),
                                    .capacity = entries + is_ram};
    if (is_read(netlist, instance, "if_num_data_valid") ||
        is_read(netlist, instance, "if_fifo_cap"))
        fifo->why_kept = "a free-running pipeline reads its level";
    else if (is_driven(netlist, instance, "if_write_ce") ||
             is_driven(netlist, instance, "if_read_ce"))
        fifo->why_kept = "it has a clock enable";
    return true;
}

/* A string of up to 8 letters is also a number. */
static const char *finn_memory(const struct netlist_variable *ram_style)
{
    static const char *const names[] = {"auto", "shift", "block", "ultra"};
    for (size_t i = 0; ram_style->has_value && i < COUNT_OF(names); i++) {
        int64_t packed = 0;
        for (const char *letter = names[i]; *letter; letter++)
            packed = packed << 8 | *letter;
        if (packed == ram_style->value)
            return names[i];
    }
    return "distributed";
}

static size_t first_child(const struct netlist *netlist, size_t parent)
{
    for (size_t i = parent + 1; parent != INDEX_NONE && i < netlist->instance_count; i++)
        if (netlist->instances[i].parent == parent)
            return i;
    return INDEX_NONE;
}

/* Vivado wraps it in a module called like StreamingFIFO_rtl_3_imp_1NUYQLI, and then in another. */
static bool find_vivados(const struct netlist *netlist, size_t wrapper, struct generated_fifo *fifo)
{
    if (!pin_name_matches(FINN_FIFO_TYPE "_[a-z0-9_]+_imp_[a-z0-9]+$",
                          netlist_module_name(netlist, wrapper)))
        return false;
    size_t inner = first_child(netlist, first_child(netlist, wrapper));
    const struct netlist_variable *memory =
        inner == INDEX_NONE ? NULL : netlist_find_parameter(netlist, inner, "C_FIFO_MEMORY_TYPE");
    if (!memory)
        return false;
    uint64_t depth = parameter_of(netlist, inner, "C_FIFO_DEPTH");
    *fifo = (struct generated_fifo){"q_srl", finn_memory(memory), depth,
                                    parameter_of(netlist, inner, "C_AXIS_TDATA_WIDTH"),
                                    .capacity = depth};
    return fifo->depth && fifo->width;
}

/* By the node's wrapper, since FINN's units use the same FIFOs inside, where no folding file
 * reaches. */
static bool find_finn(const struct netlist *netlist, size_t wrapper, struct generated_fifo *fifo)
{
    const char *name = netlist_module_name(netlist, wrapper);
    if (!finn_is_fifo_key(name) && !finn_unsplit_length(name))
        return false;
    size_t inner = first_child(netlist, wrapper);
    if (inner == INDEX_NONE)
        return false;
    const char *module = netlist_module_name(netlist, inner);
    const struct netlist_variable *ram_style = netlist_find_parameter(netlist, inner, "RAM_STYLE");
    *fifo = (struct generated_fifo){0};
    if (strcmp(module, "Q_srl") == 0)
        *fifo = (struct generated_fifo){"q_srl", "auto", parameter_of(netlist, inner, "depth"),
                                        parameter_of(netlist, inner, "width"),
                                        .capacity = parameter_of(netlist, inner, "depth")};
    else if (strcmp(module, "fifo") == 0 && ram_style)
        *fifo = (struct generated_fifo){"finn", finn_memory(ram_style),
                                        parameter_of(netlist, inner, "DEPTH"),
                                        .width = parameter_of(netlist, inner, "DATA_WIDTH")};
    return fifo->depth && fifo->width;
}

bool generated_fifo_find(const struct netlist *netlist, size_t instance,
                         struct generated_fifo *fifo)
{
    return find_vitis(netlist, instance, fifo) || find_finn(netlist, instance, fifo) ||
           find_vivados(netlist, instance, fifo);
}
