#include "simulate/build/probe_binding.h"

#include "base/os/output.h"
#include "base/os/path.h"
#include "rtl/netlist/instance_ports.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

uint64_t probe_binding_hash(const struct config *config, uint64_t hash)
{
    struct index names = {0};
    for (const struct config_entry *entry = config->entries;
         entry < config->entries + config->entry_count; entry++) {
        if (strcmp(entry->section, "fifo") != 0)
            continue;
        index_add(&names, entry->name);
        if (entry->key && strcmp(entry->key, "output") != 0 && strcmp(entry->key, "resize") != 0 &&
            strcmp(entry->key, "values") != 0) {
            char *line =
                mem_format("[%s] %s=%s %d", entry->name, entry->key, entry->value, entry->line > 0);
            hash = hash_bytes(line, strlen(line), hash);
            free(line);
        }
    }
    for (size_t i = 0; i < names.count; i++)
        hash = hash_bytes(names.keys[i].bytes, names.keys[i].length, hash);
    index_free(&names);
    return hash;
}

static void connect_bit(struct text *out, const char *port, const struct fifo_ports *ports,
                        enum pin pin)
{
    const char *signal = ports->pins[pin][0] ? ports->pins[pin] : "1'b1";
    text_format(out, "  .%s(%s(%s)),\n", port, ports->inverted[pin] ? "!" : "", signal);
}

static bool has_pin(const struct fifo_ports *ports, enum pin pin)
{
    return ports->pins[pin] && ports->pins[pin][0];
}

static void write_either(struct text *out, const struct fifo_ports *ports, enum pin first,
                         enum pin second)
{
    const enum pin pins[] = {first, second};
    text_append(out, "1'b0");
    for (size_t i = 0; i < COUNT_OF(pins); i++)
        if (has_pin(ports, pins[i]))
            text_format(out, " || %s(%s)", ports->inverted[pins[i]] ? "!" : "",
                        ports->pins[pins[i]]);
}

/* For a probe with FLUSH = 1, and with CLOCKS = 2 where the output has a clock port. */
static void connect_timing(struct text *out, const struct fifo_ports *ports)
{
    if (has_pin(ports, PIN_OUT_CLOCK))
        text_format(out, "  .clk({%s, %s}),\n", ports->pins[PIN_OUT_CLOCK], ports->pins[PIN_CLOCK]);
    else
        text_format(out, "  .clk(%s),\n", ports->pins[PIN_CLOCK]);
    text_append(out, "  .rst({");
    write_either(out, ports, PIN_FLUSH, PIN_CLEAR);
    text_append(out, ", ");
    write_either(out, ports, PIN_RESET, PIN_OUT_RESET);
    text_append(out, "}),\n");
}

/* The first named is the lowest, as in a waveform. The caller frees it. */
static char *concatenation(const struct strings *names)
{
    struct text joined = {0};
    for (size_t i = names->count; i-- > 0;)
        text_format(&joined, "%s%s%s", i + 1 == names->count ? "{" : "", names->items[i],
                    i ? ", " : "}");
    if (!names->count)
        text_append(&joined, "1'b0");
    return text_take(&joined);
}

static bool has_member(const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++)
        if (strchr(names->items[i], '.'))
            return true;
    return false;
}

/* Verilator 5.006 cannot take a parameter from the width of an interface's member. One statement
 * serves all instances, so a payload with a dot gets its greatest width. The caller frees it. */
static char *width_of(const struct netlist *netlist, const char *module,
                      const struct strings *names)
{
    uint64_t most = 0;
    for (size_t i = 0; has_member(names) && i < netlist->instance_count; i++)
        if (strcmp(netlist_module_name(netlist, i), module) == 0)
            most = MAX(most, instance_bits(netlist, i, names));
    char *payload = concatenation(names),
         *width = most ? mem_format("%" PRIu64, most) : mem_format("$bits(%s)", payload);
    free(payload);
    return width;
}

static void write_widths(struct text *out, const struct netlist *netlist,
                         const struct probed_module *module)
{
    const struct fifo_ports *ports = &module->ports;
    if (module->width) {
        text_format(out, "  .WIDTH(%s), .OUT_DATA(%d)\n", module->width, ports->out_data.count > 0);
        return;
    }
    char *in = width_of(netlist, module->name, &ports->in_data),
         *out_word = width_of(netlist, module->name, &ports->out_data);
    if (ports->out_data.count)
        text_format(out, "  .OUT_WIDTH(%s),\n", out_word);
    else if (has_pin(ports, PIN_READ_DATA))
        text_format(out, "  .OUT_WIDTH($bits(%s)),\n", ports->pins[PIN_READ_DATA]);
    text_format(out, "  .WIDTH(%s), .OUT_DATA(%d && %s == %s)\n", in, ports->out_data.count > 0, in,
                out_word);
    free(in);
    free(out_word);
}

static void write_statement(struct text *out, const struct netlist *netlist,
                            const struct probed_module *module)
{
    const struct fifo_ports *ports = &module->ports;
    char *in = concatenation(&ports->in_data), *out_word = concatenation(&ports->out_data);
    const char *depth = ports->pins[PIN_DEPTH];
    text_format(out, "bind %s fifo_probe #(\n  .SECTION(\"%s\"), .DEPTH(%s), .WRITE_STROBE(%d),\n",
                module->name, module->name, depth && depth[0] ? depth : "0", ports->has_write);
    text_format(out, "  .FLUSH(1), .CLOCKS(%d),\n", 1 + has_pin(ports, PIN_OUT_CLOCK));
    write_widths(out, netlist, module);
    text_append(out, ") " PROBE_INSTANCE " (\n");
    connect_timing(out, ports);
    connect_bit(out, "ivld", ports, PIN_IN_VALID);
    connect_bit(out, "irdy", ports, PIN_IN_READY);
    connect_bit(out, "ovld", ports, PIN_OUT_VALID);
    connect_bit(out, "ordy", ports, PIN_OUT_READY);
    text_format(out, "  .idat(%s),\n  .odat(%s)\n);\n", in, out_word);
    free(in);
    free(out_word);
}

bool probe_binding_add(const struct probed_modules *modules, const struct netlist *netlist,
                       struct strings *argv, const char *folder, struct error *err)
{
    if (!modules->count)
        return true;
    struct text statements = {0};
    text_append(&statements, "// From the configuration's [fifo] sections.\n"
                             "/* verilator lint_off WIDTH */\n");
    for (size_t i = 0; i < modules->count; i++)
        write_statement(&statements, netlist, &modules->items[i]);
    char *path = path_join(folder, PROBE_FILE);
    bool ok = output_write_file(path, statements.data, statements.length, err);
    strings_adopt(argv, path_absolute(path));
    free(path);
    text_free(&statements);
    return ok;
}
