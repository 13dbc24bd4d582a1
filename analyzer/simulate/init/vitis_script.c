#include "simulate/init/vitis_script.h"

#include "rtl/pin_names.h"
#include "rtl/signals/walk.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char ARGUMENT[] = "^ADDR_.+_DATA_0$", ARRAY[] = "^ADDR_.+_BASE$";
static const char LENGTH[] =
    "(^|_)(n|len|length|size|count|cnt|num|words|bytes|beats|elems|elements|samples|total)(_|$)";
static const char DIMENSION[] = "(^|_)(m|k|rows?|cols?|width|height|dim|channels)(_|$)";

enum { REGISTER_BITS = 32, REGISTER_BYTES = 4, COMMENT_COLUMN = 30 };
enum { AP_START = 1, AP_DONE = 2, AP_CONTINUE = 0x10 };

static bool has_map(const struct netlist *netlist, size_t instance)
{
    const struct netlist_instance *owner = &netlist->instances[instance];
    for (size_t i = 0; i < owner->variable_count; i++) {
        const struct netlist_variable *variable = &netlist->variables[owner->first_variable + i];
        if (variable->is_parameter && (strcmp(variable->name, "ADDR_AP_CTRL") == 0 ||
                                       pin_name_matches(ARGUMENT, variable->name)))
            return true;
    }
    return false;
}

size_t vitis_find_registers(const struct netlist *netlist, struct bit_span valid)
{
    struct walk walk = {.netlist = netlist};
    size_t found = has_map(netlist, 0) ? 0 : INDEX_NONE;
    walk_add(&walk, valid);
    for (struct step step; found == INDEX_NONE && walk_next(&walk, &step);) {
        size_t instance = netlist->variables[step.far.variable].instance;
        if (step.flow->kind != FLOW_COPY || step.flow->is_clocked)
            continue;
        found = has_map(netlist, instance) ? instance : found;
        walk_add(&walk, step.far);
    }
    walk_free(&walk);
    return found;
}

/* Marks the memories whose addresses are computed from it. Gives the bits of the narrowest such
 * address, or 0. */
static uint64_t follow_to_addresses(const struct kernel *kernel, size_t variable, bool *reaches)
{
    const struct port_map *map = kernel->map;
    struct walk walk = {.netlist = kernel->netlist};
    uint64_t bits = 0;
    walk_add(&walk, netlist_whole(kernel->netlist, variable));
    for (struct step step; walk_next(&walk, &step);) {
        if (step.flow->kind == FLOW_CONDITION)
            continue;
        walk_add(&walk, step.far);
        for (size_t i = 0; i < 2 * map->bus_count; i++) {
            struct bits pin = map->buses[i / 2].pins[i % 2 ? AXI_AW : AXI_AR][AXI_ADDRESS];
            if (!map->buses[i / 2].is_master || !pin.width ||
                !spans_overlap(step.far, ports_span(map->ports, kernel->netlist, pin)))
                continue;
            reaches[i / 2] = true;
            bits = bits ? MIN(bits, pin.width) : pin.width;
        }
    }
    walk_free(&walk);
    return bits;
}

/* A length or a stride reaches the addresses too, but is narrower, or else is known by its name.
 * Regions are 128 MiB apart, or as far as lets 31 fit. */
uint64_t kernel_place_pointer(struct kernel *kernel, size_t variable, const char *name)
{
    enum { WIDEST_SPACING_BITS = 27, REGION_NUMBER_BITS = 5, POINTER_BITS = 64 };
    bool *reaches = mem_alloc(kernel->map->bus_count, sizeof *reaches);
    uint64_t bits = follow_to_addresses(kernel, variable, reaches),
             width = kernel->netlist->variables[variable].width;
    bool is_pointer = bits > REGION_NUMBER_BITS && width >= bits &&
                      (width >= POINTER_BITS
                           ? !pin_name_matches("^(n|len|length|size|count)$", name)
                           : !pin_name_matches(LENGTH, name) && !pin_name_matches(DIMENSION, name));
    for (size_t i = 0; is_pointer && i < kernel->map->bus_count; i++)
        kernel->has_pointer[i] |= reaches[i];
    free(reaches);
    return is_pointer ? ++kernel->regions << MIN(bits - REGION_NUMBER_BITS, WIDEST_SPACING_BITS)
                      : 0;
}

/* A parameter has the name in capitals. INDEX_NONE if there is none. */
static size_t find_signal(const struct netlist *netlist, size_t instance, const char *prefix,
                          const char *name, const char *suffix)
{
    const struct netlist_instance *owner = &netlist->instances[instance];
    char *whole = mem_format("%s%s%s", prefix, name, suffix);
    size_t found = INDEX_NONE;
    for (size_t i = owner->first_variable; i < owner->first_variable + owner->variable_count; i++)
        found = strcasecmp(netlist->variables[i].name, whole) == 0 ? i : found;
    free(whole);
    return found;
}

PRINTF_LIKE(3, 4)
static void add_step(struct text *out, const char *comment, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *step = mem_vformat(format, arguments);
    va_end(arguments);
    text_format(out, "%-*s # %s\n", COMMENT_COLUMN, step, comment);
    free(step);
}

uint64_t kernel_guess_scalar(const char *name, uint64_t width)
{
    uint64_t guess = pin_name_matches(LENGTH, name)      ? 256
                     : pin_name_matches(DIMENSION, name) ? 16
                                                         : 1;
    return width > 2 ? MIN(guess, UINT64_C(1) << MIN(width - 2, 8)) : 1;
}

static void write_argument(struct kernel *kernel, size_t variable, const char *name,
                           uint64_t address, struct kernel_script *script)
{
    uint64_t width = kernel->netlist->variables[variable].width,
             region = kernel_place_pointer(kernel, variable, name);
    char *comment = mem_format(region ? "%s, a pointer: its own region" : "check: %s", name);
    if (region)
        add_step(&script->steps, comment, "write 0x%02" PRIx64 " 0x%08" PRIx64, address,
                 region & UINT32_MAX);
    else
        add_step(&script->steps, comment, "write 0x%02" PRIx64 " %" PRIu64 " guess", address,
                 kernel_guess_scalar(name, width));
    if (!region)
        strings_add(&script->guessed, name);
    script->writes++;
    for (uint64_t word = 1; word * REGISTER_BITS < width; word++, script->writes++)
        add_step(&script->steps, "its next 32 bits", "write 0x%02" PRIx64 " %" PRIu64,
                 address + word * REGISTER_BYTES, word == 1 ? region >> REGISTER_BITS : 0);
    free(comment);
}

/* A result has registers too, but is an input of their module. */
static void add_argument(struct kernel *kernel, size_t instance,
                         const struct netlist_variable *offset, struct kernel_script *script)
{
    const struct netlist *netlist = kernel->netlist;
    char *capitals =
        mem_strndup(offset->name + strlen("ADDR_"), strlen(offset->name) - strlen("ADDR__DATA_0"));
    size_t port = find_signal(netlist, instance, "", capitals, ""),
           variable =
               port != INDEX_NONE ? port : find_signal(netlist, instance, "int_", capitals, ""),
           valid = find_signal(netlist, instance, "", capitals, "_ap_vld"),
           control = find_signal(netlist, instance, "ADDR_", capitals, "_CTRL");
    if (variable == INDEX_NONE) {
        strings_add(&script->unset, capitals);
    } else if (netlist->variables[variable].direction != DIRECTION_INPUT) {
        const char *name = netlist->variables[variable].name;
        write_argument(kernel, variable, name + (port == INDEX_NONE ? strlen("int_") : 0),
                       (uint64_t)offset->value, script);
        if (valid != INDEX_NONE && control != INDEX_NONE)
            add_step(&script->steps, "and it is valid", "write 0x%02" PRIx64 " 1",
                     (uint64_t)netlist->variables[control].value);
        script->writes += valid != INDEX_NONE;
    }
    free(capitals);
}

static void add_call(const struct netlist *netlist, size_t instance, struct text *out)
{
    const struct netlist_variable *control =
        netlist_find_parameter(netlist, instance, "ADDR_AP_CTRL");
    if (!control)
        return;
    uint64_t address = (uint64_t)control->value;
    add_step(out, "ap_start", "write 0x%02" PRIx64 " 0x%x", address, AP_START);
    add_step(out, "until ap_done", "poll 0x%02" PRIx64 " 0x%x 0x%x", address, AP_DONE, AP_DONE);
    if (find_signal(netlist, instance, "", "ap_continue", "") != INDEX_NONE)
        add_step(out, "ap_continue", "write 0x%02" PRIx64 " 0x%x", address, AP_CONTINUE);
}

struct kernel_script vitis_script_make(struct kernel *kernel, size_t instance)
{
    const struct netlist_instance *owner = &kernel->netlist->instances[instance];
    struct kernel_script script = {0};
    for (size_t i = 0; i < owner->variable_count; i++) {
        const struct netlist_variable *offset =
            &kernel->netlist->variables[owner->first_variable + i];
        if (offset->has_value && pin_name_matches(ARGUMENT, offset->name))
            add_argument(kernel, instance, offset, &script);
        else if (offset->has_value && pin_name_matches(ARRAY, offset->name))
            strings_adopt(&script.unset, mem_strndup(offset->name + strlen("ADDR_"),
                                                     strlen(offset->name) - strlen("ADDR__BASE")));
    }
    add_call(kernel->netlist, instance, &script.call);
    return script;
}

void kernel_script_free(struct kernel_script *script)
{
    text_free(&script->steps);
    text_free(&script->call);
    strings_free(&script->guessed);
    strings_free(&script->unset);
}
