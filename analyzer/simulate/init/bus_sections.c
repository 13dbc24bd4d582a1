#include "simulate/init/bus_sections.h"

#include "base/input/input.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "rtl/vitis.h"
#include "simulate/init/ini_writer.h"
#include "simulate/init/vitis_script.h"
#include "simulate/stimulus/bus_stimulus.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* More than a write to Vitis's slave takes. */
enum { CYCLES_PER_WRITE = 8 };
enum { USUAL_IDLE_CYCLES = 100000 };

struct bus_writer {
    struct text *out;
    struct port_map *map;
    const struct progress *progress;
    struct kernel kernel;
    struct kernel_script *scripts; /* for each bus */
    uint64_t call_cycles;
    uint64_t setup_cycles; /* of the scripts that only set arguments */
};

static void write_heading(struct text *out, const char *before, const char *section,
                          const char *name)
{
    text_format(out, "\n%s[%s ", before, section);
    ini_pattern(out, name);
    text_append(out, "]");
}

static size_t registers_of(const struct netlist *netlist, const struct port_map *map,
                           struct bits valid)
{
    return vitis_find_registers(netlist, ports_span(map->ports, netlist, valid));
}

void bus_sections_propose(struct text *out, const struct netlist *netlist,
                          const struct port_map *map)
{
    for (const struct idle_bus *bus = map->idle_buses; bus < map->idle_buses + map->idle_bus_count;
         bus++) {
        if (!bus->section ||
            (strcmp(bus->section, "registers") == 0 &&
             registers_of(netlist, map, (struct bits){bus->port, .width = 1}) == INDEX_NONE))
            continue;
        write_heading(out, "", bus->section, bus->name);
        text_append(out, "\n");
    }
}

static bool save_script(const struct bus_writer *writer, const char *path,
                        const struct text *script, struct error *err)
{
    struct text there = {0};
    struct error ignored; /* `sim` says what is wrong with it. */
    if (!path_exists(path)) {
        progress_say(writer->progress, "Wrote %s, the script that calls the kernel", path);
        return output_write_file(path, script->data, script->length, err);
    }
    input_read_text_file(path, SIZE_MAX, &there, &ignored);
    if (strcmp(text_string(&there), script->data) != 0)
        progress_say(
            writer->progress,
            "Kept %s as it is. For a new script from this RTL, delete it and run init again", path);
    text_free(&there);
    return true;
}

static void write_checks(const struct bus_writer *writer, const struct kernel_script *script,
                         const char *path)
{
    char *guessed = strings_summary(&script->guessed, 8),
         *unset = strings_summary(&script->unset, 8);
    if (script->guessed.count) {
        ini_end_line(writer->out, "check: the script has guessed values for %s", guessed);
        progress_say(writer->progress, "Guessed the value%s of %s; check them in %s",
                     plural(script->guessed.count), guessed, path);
    } else {
        ini_end_line(writer->out, "the script runs once for each frame");
    }
    if (script->unset.count)
        ini_comment(writer->out, "Check: the script writes nothing to %s.", unset);
    free(guessed);
    free(unset);
}

static bool write_registers(const struct bus_writer *writer, size_t number, struct error *err)
{
    const struct kernel_script *script = &writer->scripts[number];
    const char *top = netlist_module_name(writer->kernel.netlist, 0),
               *bus = writer->map->buses[number].name;
    char *path = mem_format("%s_%s.txt", top, bus);
    struct text text = {0};
    for (char *at = path; at < strrchr(path, '.'); at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    text_append(&text, "# From 'flowgauge init'. It runs once for each frame.\n");
    if (script->guessed.count)
        text_append(&text, "# Give each line marked 'check' the largest value that you use, and "
                           "then remove 'guess'.\n"
                           "# Until then, every depth is left unchanged.\n");
    text_append(&text, text_string(&script->steps));
    if (script->call.length && writer->setup_cycles)
        text_format(&text, "wait %-25" PRIu64 " # for the arguments on the other port\n",
                    writer->setup_cycles);
    text_append(&text, text_string(&script->call));
    write_heading(writer->out, "", "registers", bus);
    text_format(writer->out, "\nscript = %s", path);
    write_checks(writer, script, path);
    if (script->call.length && 2 * writer->call_cycles > USUAL_IDLE_CYCLES) {
        text_format(writer->out, "idle_cycles = %" PRIu64, 2 * writer->call_cycles);
        ini_end_line(writer->out, "twice Vitis's estimate of a call, in which no word need move");
    }
    bool ok = save_script(writer, path, &text, err);
    text_free(&text);
    free(path);
    return ok;
}

static bool is_kernel(const struct port_map *map)
{
    return ports_find(map->ports, VITIS_CLOCK) != INDEX_NONE;
}

/* With offset=direct, a pointer is a port. So is a length, at 0 of which a kernel does nothing. */
static void tie_arguments(struct bus_writer *writer)
{
    const struct ports *ports = writer->map->ports;
    for (size_t i = 0; is_kernel(writer->map) && i < ports->count; i++) {
        if (ports->items[i].direction != PORT_INPUT || writer->map->claimed[i] ||
            ports->items[i].whole != INDEX_NONE)
            continue;
        uint64_t region = kernel_place_pointer(
            &writer->kernel, writer->kernel.netlist->instances[0].ports[i].variable,
            ports->items[i].name);
        uint64_t scalar = kernel_guess_scalar(ports->items[i].name, ports->items[i].width);
        char *value =
            mem_format(region ? "%" PRIu64 : "%" PRIu64 " guess", region ? region : scalar);
        if (region || scalar > 1)
            port_map_tie(writer->map, i, value);
        free(value);
    }
}

static const char *describe_memory(const struct mapped_bus *bus)
{
    return !bus_has_channel(bus, AXI_AW)   ? "a memory model for this AXI master's reads"
           : !bus_has_channel(bus, AXI_AR) ? "a memory model for this AXI master's writes"
                                           : "a memory model for this AXI master";
}

static void write_memory_keys(struct text *out)
{
    text_format(out, "; latency = %d", ASSUMED_LATENCY);
    ini_end_line(out, "check: in cycles; FIFOs that depend on it shrink only if it is set");
    text_append(out, "; load = 0x1000 input.hex");
    ini_end_line(out, "default: random contents");
}

/* One section serves all the ports of a kernel, so that its latency stands once. With offset=off,
 * each starts at address 0, and so needs a space of its own. */
static void write_memories(const struct bus_writer *writer)
{
    const struct port_map *map = writer->map;
    struct strings groups = {0};
    for (size_t i = 0; i < map->bus_count; i++)
        if (map->buses[i].is_master && !strings_contain(&groups, map->buses[i].group))
            strings_add(&groups, map->buses[i].group);
    char *list = strings_summary(&groups, 4);
    if (groups.count > 1) {
        text_append(writer->out, "\n[memory *]");
        ini_end_line(writer->out, "one memory for %s", list);
        write_memory_keys(writer->out);
    }
    for (size_t i = 0; i < map->bus_count; i++) {
        const struct mapped_bus *bus = &map->buses[i];
        bool is_apart = is_kernel(map) && !writer->kernel.has_pointer[i];
        if (!bus->is_master || (groups.count > 1 && !is_apart) ||
            (i && strcmp(bus[-1].group, bus->group) == 0))
            continue;
        write_heading(writer->out, "", "memory", bus->group);
        ini_end_line(writer->out, "%s", describe_memory(bus));
        if (groups.count == 1) {
            write_memory_keys(writer->out);
            continue;
        }
        text_format(writer->out, "space = %zu", i);
        ini_end_line(writer->out, "check: no argument gives it an address, so it has its own");
    }
    free(list);
    strings_free(&groups);
}

static void write_idle(const struct bus_writer *writer, const struct idle_bus *bus)
{
    char *remedy = idle_bus_remedy(bus);
    progress_say(writer->progress,
                 "Tied off %s, so the design will not run if it needs that port. To drive it, %s",
                 bus->description, remedy);
    if (bus->section) {
        write_heading(writer->out, "; ", bus->section, bus->name);
        ini_end_line(writer->out,
                     "check: without this, the port is tied off and no register is set");
        text_append(writer->out, "; script = start.txt");
        ini_end_line(writer->out, "with steps such as 'write 0x00 1' and 'poll 0x04 1 1'");
    } else {
        text_append(writer->out, "\n");
        ini_comment(writer->out, "Check: %s is tied off. To drive it, %s.", bus->description,
                    remedy);
    }
    free(remedy);
}

static void delay_calls(const struct bus_writer *writer)
{
    for (size_t i = 0; writer->setup_cycles && i < writer->map->stream_count; i++) {
        const struct mapped_stream *stream = &writer->map->streams[i];
        if (!stream->is_control || stream_is_bus(stream))
            continue;
        write_heading(writer->out, "", "stream", stream->name);
        text_format(writer->out, "\nstart = %" PRIu64, writer->setup_cycles);
        ini_end_line(writer->out, "once the script has set the arguments");
    }
}

bool bus_sections_write(struct text *out, const struct netlist *netlist, struct port_map *map,
                        uint64_t call_cycles, const struct progress *progress, struct error *err)
{
    struct bus_writer writer = {
        out,
        map,
        progress,
        {netlist, map, .has_pointer = mem_alloc(map->bus_count, sizeof(bool))},
        .scripts = mem_alloc(map->bus_count, sizeof(struct kernel_script)),
        .call_cycles = call_cycles};
    for (size_t i = 0; i < map->bus_count; i++) {
        const struct mapped_bus *bus = &map->buses[i];
        struct bits valid = bus->pins[bus_has_channel(bus, AXI_AR) ? AXI_AR : AXI_AW][AXI_VALID];
        size_t instance = bus->is_master ? INDEX_NONE : registers_of(netlist, map, valid);
        if (instance != INDEX_NONE)
            writer.scripts[i] = vitis_script_make(&writer.kernel, instance);
        if (!writer.scripts[i].call.length)
            writer.setup_cycles =
                MAX(writer.setup_cycles, CYCLES_PER_WRITE * writer.scripts[i].writes);
    }
    tie_arguments(&writer);
    write_memories(&writer);
    bool ok = true;
    for (size_t i = 0; i < map->bus_count; i++) {
        ok = ok && (map->buses[i].is_master || write_registers(&writer, i, err));
        kernel_script_free(&writer.scripts[i]);
    }
    delay_calls(&writer);
    for (size_t i = 0; i < map->idle_bus_count; i++)
        write_idle(&writer, &map->idle_buses[i]);
    free(writer.scripts);
    free(writer.kernel.has_pointer);
    return ok;
}
