#include "simulate/build/probe_binding.h"

#include "base/os/output.h"
#include "base/os/path.h"
#include "rtl/signals/instance_ports.h"
#include "rtl/source/tokens.h"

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
    text_format(out, "  .%s(%s(%s))%s\n", port, ports->inverted[pin] ? "!" : "", signal,
                pin == PIN_OUT_READY ? "" : ",");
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

/* For a probe with FLUSH = 2, and with CLOCKS = 2 where the output has a clock port. */
static void connect_timing(struct text *out, const struct fifo_ports *ports)
{
    bool is_sided = ports->has_sided_resets;
    if (has_pin(ports, PIN_OUT_CLOCK))
        text_format(out, "  .clk({%s, %s}),\n", ports->pins[PIN_OUT_CLOCK], ports->pins[PIN_CLOCK]);
    else
        text_format(out, "  .clk(%s),\n", ports->pins[PIN_CLOCK]);
    text_append(out, "  .rst({");
    write_either(out, ports, PIN_OUT_RESET, is_sided ? PIN_OUT_RESET : PIN_RESET);
    text_append(out, ", ");
    write_either(out, ports, PIN_FLUSH, PIN_CLEAR);
    text_append(out, ", ");
    write_either(out, ports, PIN_RESET, is_sided ? PIN_RESET : PIN_OUT_RESET);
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

/* What one side gives the probe, as SystemVerilog. */
struct side_text {
    char *word, *width, *keep, *lanes, *last;
};

static struct side_text side_text_of(const struct netlist *netlist,
                                     const struct probed_module *module, bool is_input)
{
    const struct fifo_ports *ports = &module->ports;
    const struct strings *data = is_input ? &ports->in_data : &ports->out_data;
    enum pin keep_pin = is_input ? PIN_IN_KEEP : PIN_OUT_KEEP,
             last = is_input ? PIN_IN_LAST : PIN_OUT_LAST;
    const struct strings keep = {(char *[]){ports->pins[keep_pin]}, has_pin(ports, keep_pin)},
                         read_data = {(char *[]){ports->pins[PIN_READ_DATA]},
                                      has_pin(ports, PIN_READ_DATA)};
    const struct strings *measured = data->count       ? data
                                     : read_data.count ? &read_data
                                                       : &ports->in_data;
    return (struct side_text){
        concatenation(data),
        module->width ? mem_strdup(module->width) : width_of(netlist, module->name, measured),
        concatenation(&keep), width_of(netlist, module->name, &keep),
        has_pin(ports, last)
            ? mem_format("%s|(%s)", ports->inverted[last] ? "~" : "", ports->pins[last])
            : mem_strdup("1'b0")};
}

static void side_text_free(struct side_text *side)
{
    free(side->word);
    free(side->width);
    free(side->keep);
    free(side->lanes);
    free(side->last);
}

/* The probe takes an output word at the input's width, unless they differ by a whole factor. */
static void write_words(struct text *text, const struct fifo_ports *ports,
                        const struct side_text *in, const struct side_text *out)
{
    char *is_whole = mem_format("((%s) %% (%s) == 0 || (%s) %% (%s) == 0)", in->width, out->width,
                                out->width, in->width);
    text_format(text, "  .WIDTH(%s), .OUT_WIDTH(%s), .OUT_DATA(%d && %s),\n", in->width, out->width,
                ports->out_data.count > 0, is_whole);
    text_format(text, "  .MARKS(1 + ((%s) > (%s) ? %s : %s)), .PACKETS(%d)\n", out->width,
                in->width, out->lanes, in->lanes,
                has_pin(ports, PIN_IN_LAST) && has_pin(ports, PIN_OUT_LAST));
    text_append(text, ") " PROBE_INSTANCE " (\n");
    text_format(text, "  .idat({%s, %s, (%s)'(%s)}),\n", in->keep, in->last, in->width, in->word);
    text_format(text, "  .odat({%s, %s, (%s ? (%s) : (%s))'(%s)}),\n", out->keep, out->last,
                is_whole, out->width, in->width, out->word);
    free(is_whole);
}

/* An escaped name may hold any sign. */
static void start_statement(struct text *out, const struct probed_module *module, const char *probe)
{
    char *name = token_spell_name(module->name);
    text_format(out, "bind %s %s #(\n  .SECTION(\"", name, probe);
    for (const char *at = module->section; *at; at++)
        text_format(out, "%s%c", strchr("\"\\", *at) ? "\\" : "", *at);
    text_append(out, "\"),");
    free(name);
}

static void write_statement(struct text *out, const struct netlist *netlist,
                            const struct probed_module *module)
{
    const struct fifo_ports *ports = &module->ports;
    struct side_text input = side_text_of(netlist, module, true),
                     output = side_text_of(netlist, module, false);
    const char *depth = ports->pins[PIN_DEPTH];
    start_statement(out, module, "fifo_probe");
    text_format(out, " .DEPTH(%s), .WRITE_STROBE(%d),\n", depth && depth[0] ? depth : "0",
                ports->has_write);
    text_format(out, "  .FLUSH(2), .CLOCKS(%d),\n", 1 + has_pin(ports, PIN_OUT_CLOCK));
    write_words(out, ports, &input, &output);
    connect_timing(out, ports);
    connect_bit(out, "ivld", ports, PIN_IN_VALID);
    connect_bit(out, "irdy", ports, PIN_IN_READY);
    connect_bit(out, "ovld", ports, PIN_OUT_VALID);
    connect_bit(out, "ordy", ports, PIN_OUT_READY);
    text_append(out, ");\n");
    side_text_free(&input);
    side_text_free(&output);
}

static void write_array_statement(struct text *out, const struct probed_module *module)
{
    const struct fifo_ports *ports = &module->ports;
    const char *array = module->arrays.items[0];
    bool has_two_clocks = has_pin(ports, PIN_OUT_CLOCK);
    start_statement(out, module, "pointer_probe");
    text_format(out, " .DEPTH($size(%s)), .CLOCKS(%d), .WIDTH(0", array, 1 + has_two_clocks);
    for (size_t i = 0; i < module->arrays.count; i++)
        text_format(out, " + $bits(%s) / $size(%s)", module->arrays.items[i], array);
    text_format(out, ")\n) " INLINE_PROBE "%s (\n  .clk({%s%s%s}), .rst(", array,
                has_two_clocks ? ports->pins[PIN_OUT_CLOCK] : "", has_two_clocks ? ", " : "",
                ports->pins[PIN_CLOCK]);
    write_either(out, ports, PIN_RESET, PIN_OUT_RESET);
    text_format(out, "),\n  .write_pointer(64'(%s)), .read_pointer(64'(%s)));\n",
                module->pointers.items[0], module->pointers.items[1]);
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
        if (modules->items[i].arrays.count)
            write_array_statement(&statements, &modules->items[i]);
        else
            write_statement(&statements, netlist, &modules->items[i]);
    char *path = path_join(folder, PROBE_FILE);
    bool ok = output_write_file(path, statements.data, statements.length, err);
    strings_adopt(argv, path_absolute(path));
    free(path);
    text_free(&statements);
    return ok;
}
