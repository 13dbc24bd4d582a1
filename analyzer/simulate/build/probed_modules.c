#include "simulate/build/probed_modules.h"

#include "base/suggest.h"
#include "config/fifo_sections.h"
#include "fifo/sizing/fifo_model.h"
#include "rtl/families/family.h"
#include "rtl/families/inline_fifo.h"
#include "rtl/signals/instance_ports.h"
#include "rtl/source/stand_in.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NAMES_LISTED = 24 };

static bool is_plain_name(const char *text)
{
    const char *at = text;
    while (isalnum((unsigned char)*at) || *at == '_')
        at++;
    return !*at && at > text && !isdigit((unsigned char)text[0]);
}

/* Anything but a plain name is an expression, which Verilator checks. */
static bool check_name(const struct netlist *netlist, size_t instance, const char *name,
                       struct error *err)
{
    struct bit_span span;
    if (!name || !is_plain_name(name) || netlist_find_signal(netlist, instance, name, &span))
        return true;
    struct strings names = {0};
    instance_list_ports(netlist, instance, &names);
    instance_list_parameters(netlist, instance, &names);
    error_set(err, "%s has no signal '%s'", netlist_module_name(netlist, instance), name);
    suggest_remedy(err, name, (const char *const *)names.items, "check its name");
    strings_free(&names);
    return false;
}

static bool check_ports(const struct netlist *netlist, size_t instance,
                        const struct fifo_ports *ports, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < PIN_COUNT; i++)
        ok = check_name(netlist, instance, ports->pins[i], err);
    for (size_t i = 0; ok && i < ports->in_data.count; i++)
        ok = check_name(netlist, instance, ports->in_data.items[i], err);
    for (size_t i = 0; ok && i < ports->out_data.count; i++)
        ok = check_name(netlist, instance, ports->out_data.items[i], err);
    const char *missing = fifo_ports_missing(ports), *clock = ports->pins[PIN_CLOCK];
    if (!missing)
        missing = !clock || !clock[0]       ? "clock"
                  : !ports->pins[PIN_RESET] ? "reset (which may be 'none')"
                                            : NULL;
    if (!ok || !missing)
        return ok;
    struct strings names = {0};
    instance_list_ports(netlist, instance, &names);
    char *list = strings_summary(&names, NAMES_LISTED);
    error_set(err, "in %s, the ports' names do not show which is %s; name it. Its ports are %s",
              netlist_module_name(netlist, instance), missing, list[0] ? list : "none");
    free(list);
    strings_free(&names);
    return false;
}

/* The DEPTH of a generated FIFO is not always what it holds. Each module has one size. */
static void set_true_capacity(struct fifo_ports *ports, const struct netlist *netlist,
                              size_t instance)
{
    struct generated_fifo fifo;
    if (!generated_fifo_find(netlist, instance, &fifo))
        return;
    struct fifo_model model = {model_kind_named(fifo.model),
                               .asked = memory_style_named(fifo.memory)};
    free(ports->pins[PIN_DEPTH]);
    ports->pins[PIN_DEPTH] = mem_format(
        "%" PRIu64,
        fifo.capacity ? fifo.capacity : fifo_model_build(model, fifo.depth, fifo.width).capacity);
}

static bool add_module(struct probed_modules *modules, const struct netlist *netlist,
                       size_t instance, const struct map_section *section, struct error *why_not)
{
    struct probed_module module = {netlist_module_name(netlist, instance), .width = section->width};
    module.section = module.name;
    if (probed_modules_get(modules, module.name))
        return true;
    if (netlist_find_parameter(netlist, instance, REPLACED_MARK))
        return true;
    family_find_ports(netlist, instance, &section->ports, &module.ports);
    if (!section->ports.pins[PIN_DEPTH])
        set_true_capacity(&module.ports, netlist, instance);
    if (!check_ports(netlist, instance, &module.ports, why_not)) {
        fifo_ports_free(&module.ports);
        strings_add(&modules->misfits, module.name);
        strings_add(&modules->reasons, why_not->message);
        return false;
    }
    *ARRAY_PUSH(modules->items, modules->count) = module;
    return true;
}

static void name_inline_pins(struct fifo_ports *ports, const struct netlist *netlist,
                             size_t instance, const struct inline_fifo *fifo)
{
    struct strings names = {0};
    family_name_pin(ports, PIN_CLOCK, netlist->variables[fifo->clocks[0]].name, false);
    family_name_pin(ports, PIN_OUT_CLOCK,
                    fifo->clocks[1] == fifo->clocks[0] ? "none"
                                                       : netlist->variables[fifo->clocks[1]].name,
                    false);
    for (enum pin pin = PIN_IN_VALID; pin <= PIN_OUT_READY; pin++)
        fifo_ports_set(ports, pin, "(by its pointers)", false);
    instance_list_ports(netlist, instance, &names);
    fifo_ports_find_timing(ports, &names);
    family_name_pin(ports, PIN_RESET, "none", false);
    strings_free(&names);
}

/* For [fifo MODULE:ARRAY]. */
static bool add_array(struct probed_modules *modules, const struct netlist *netlist,
                      size_t instance, const struct map_section *section, struct error *why_not)
{
    const char *array = strrchr(section->name, INLINE_SEPARATOR) + 1;
    struct probed_module module = {netlist_module_name(netlist, instance),
                                   .section = section->name};
    struct bit_span span;
    struct inline_fifo fifo;
    if (!netlist_find_signal(netlist, instance, array, &span))
        return error_set(why_not,
                         "%s has no array '%s' outside its generate blocks; check its name",
                         module.name, array);
    if (!inline_fifo_find(netlist, span.variable, &fifo))
        return error_set(why_not,
                         "%s is no array whose words are written at one register and read at "
                         "another; remove the section",
                         array);
    if (fifo.why_not)
        return error_set(why_not, "%s cannot be measured, since %s; remove the section", array,
                         fifo.why_not);
    if (probed_modules_get_array(modules, module.name, array))
        return true;
    fifo_ports_copy(&module.ports, &section->ports);
    name_inline_pins(&module.ports, netlist, instance, &fifo);
    inline_fifo_list_arrays(netlist, &fifo, &module.arrays);
    for (size_t side = 0; side < COUNT_OF(fifo.pointers); side++)
        strings_add(&module.pointers, netlist->variables[fifo.pointers[side]].name);
    *ARRAY_PUSH(modules->items, modules->count) = module;
    return true;
}

/* Ours, and not a library's of that name. */
static bool is_stream_fifo(const struct netlist *netlist, size_t instance)
{
    if (strcmp(netlist_module_name(netlist, instance), "stream_fifo") != 0)
        return false;
    for (size_t i = instance + 1; i < netlist->instance_count; i++)
        if (netlist->instances[i].parent == instance &&
            strcmp(netlist_module_name(netlist, i), "fifo_gauge") == 0)
            return true;
    return false;
}

/* A pattern may also match a FIFO's own parts, so it is enough that one module fits. */
static bool add_section(struct probed_modules *modules, const struct netlist *netlist,
                        const struct map_section *section, bool has_gauges, struct error *err)
{
    struct strings names = {0};
    struct error why_not;
    bool is_named = false, fits = false;
    const char *separator = strrchr(section->name, INLINE_SEPARATOR);
    char *pattern = mem_strndup(section->name, separator ? (size_t)(separator - section->name)
                                                         : strlen(section->name));
    for (size_t i = 0; i < netlist->instance_count; i++) {
        const char *name = netlist_module_name(netlist, i);
        if (netlist->modules[netlist->instances[i].module].kind != MODULE_PLAIN ||
            string_starts_with(name, "fifo_gauge") || strings_contain(&names, name))
            continue;
        strings_add(&names, name);
        if (config_name_matches(pattern, name)) {
            is_named = true;
            fits |=
                has_gauges && is_stream_fifo(netlist, i)
                    ? error_set(&why_not, "stream_fifo is measured and sized with no section, "
                                          "and a probe would count each twice; remove it")
                    : (separator ? add_array : add_module)(modules, netlist, i, section, &why_not);
        }
    }
    if (!is_named) {
        error_set(&why_not, "%s has no instance of such a module to probe",
                  netlist->instances[0].path);
        suggest_remedy(&why_not, pattern, (const char *const *)names.items,
                       "name the FIFO's module, not its instance, and check the parameters and "
                       "defines that choose it");
    }
    strings_free(&names);
    free(pattern);
    return fits || error_at(err, section->origin, section->line, "[fifo %s]: %s", section->name,
                            why_not.message);
}

bool probed_modules_find(struct probed_modules *modules, const struct config *config,
                         const struct netlist *netlist, struct error *err)
{
    struct signal_map map = {0};
    bool ok = fifo_sections_read(&map, config, err);
    /* From the last, since a later section overrides an earlier. */
    for (size_t i = map.section_count; ok && i-- > 0;)
        ok = map.sections[i].is_stream ||
             add_section(modules, netlist, &map.sections[i], !config->bench.command, err);
    for (size_t i = 0; ok && config->bench.command && i < map.section_count; i++)
        if (strchr(map.sections[i].name, INLINE_SEPARATOR))
            ok = error_at(
                err, map.sections[i].origin, map.sections[i].line,
                "under [bench], only a module can be probed; name the number that sets this "
                "array's length with [parameter NAME] instead");
    fifo_sections_free(&map);
    return ok;
}

static void copy_strings(struct strings *to, const struct strings *from)
{
    *to = (struct strings){0};
    for (size_t i = 0; i < from->count; i++)
        strings_add(to, from->items[i]);
}

static const char *array_of(const struct probed_module *module)
{
    return module->arrays.count ? module->arrays.items[0] : "";
}

static void add_renamed(struct probed_modules *modules, const struct probed_module *old,
                        const char *name)
{
    if (probed_modules_get_array(modules, name, array_of(old)))
        return;
    struct probed_module *module = ARRAY_PUSH(modules->items, modules->count);
    *module = *old;
    module->name = name;
    fifo_ports_copy(&module->ports, &old->ports);
    copy_strings(&module->arrays, &old->arrays);
    copy_strings(&module->pointers, &old->pointers);
}

void probed_modules_follow(struct probed_modules *modules, const struct netlist *netlist,
                           const struct probed_modules *originals, const struct netlist *original)
{
    for (const struct probed_module *old = originals->items;
         old < originals->items + originals->count; old++) {
        for (size_t i = 0; i < original->instance_count; i++) {
            size_t twin = strcmp(netlist_module_name(original, i), old->name) == 0
                              ? netlist_find_instance(netlist, original->instances[i].path)
                              : INDEX_NONE;
            if (twin != INDEX_NONE)
                add_renamed(modules, old, netlist_module_name(netlist, twin));
        }
    }
}

const struct probed_module *probed_modules_get_array(const struct probed_modules *modules,
                                                     const char *name, const char *array)
{
    for (size_t i = 0; i < modules->count; i++)
        if (strcmp(modules->items[i].name, name) == 0 &&
            strcmp(array_of(&modules->items[i]), array) == 0)
            return &modules->items[i];
    return NULL;
}

const struct probed_module *probed_modules_get(const struct probed_modules *modules,
                                               const char *name)
{
    return probed_modules_get_array(modules, name, "");
}

const struct probed_module *probed_modules_of(const struct probed_modules *modules,
                                              const struct fifo_ports *ports)
{
    for (size_t i = 0; i < modules->count; i++)
        if (&modules->items[i].ports == ports)
            return &modules->items[i];
    return NULL;
}

static bool is_probed_or_inside(const struct probed_modules *modules, const struct netlist *netlist,
                                size_t instance)
{
    for (; instance != INDEX_NONE; instance = netlist->instances[instance].parent)
        if (probed_modules_get(modules, netlist_module_name(netlist, instance)))
            return true;
    return false;
}

void probed_modules_report_left_out(const struct probed_modules *modules,
                                    const struct netlist *netlist, struct report *report)
{
    for (size_t i = 0; i < netlist->instance_count; i++) {
        const char *name = netlist_module_name(netlist, i);
        size_t misfit = strings_find(&modules->misfits, name);
        if (misfit != INDEX_NONE && !is_probed_or_inside(modules, netlist, i))
            report_add_action(
                report,
                "Left out the module %s, which a [fifo] pattern matches: %s. If it is "
                "a FIFO, give it a section [fifo %s].",
                name, modules->reasons.items[misfit], name);
    }
}

void probed_modules_free(struct probed_modules *modules)
{
    for (size_t i = 0; i < modules->count; i++) {
        fifo_ports_free(&modules->items[i].ports);
        strings_free(&modules->items[i].arrays);
        strings_free(&modules->items[i].pointers);
    }
    free(modules->items);
    strings_free(&modules->misfits);
    strings_free(&modules->reasons);
    *modules = (struct probed_modules){0};
}
