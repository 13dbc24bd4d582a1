/* The values that each setting may take, and those settings that must stay as written. */
#include "simulate/effects/side_effects.h"
#include "simulate/harness/config_places.h"
#include "simulate/harness/harness.h"
#include "simulate/harness/hidden_guards.h"

#include <stdlib.h>

/* [gauge NAME] gives a floor or a fixed depth in words. */
static void apply_gauge_sections(const struct testbench *bench, struct depth_setting *setting)
{
    for (const struct setting_fifo *fifo = setting->fifos;
         fifo < setting->fifos + setting->fifo_count; fifo++) {
        const struct gauge_settings *given = &bench->gauges[fifo->number].settings;
        bool is_fixed = given->depth != SETTING_NOT_GIVEN;
        setting->ladder.least =
            setting_value_for(setting, fifo, is_fixed ? given->depth : given->min_depth);
        if (is_fixed)
            setting->ladder.most = setting->ladder.least;
        setting->is_fixed |= is_fixed;
    }
}

/* What a smaller depth could break that no run would show, or NULL. The caller frees it. */
static char *find_unseen_harm(const struct testbench *bench, const struct depth_setting *setting,
                              size_t gauge)
{
    const struct netlist *netlist = &bench->netlist;
    size_t instance = bench->gauges[gauge].instance;
    const struct fifo_family *family = family_of(netlist, instance);
    const char *why = family->why_left ? family->why_left(netlist, instance) : NULL,
               *count = family_count_read(netlist, instance);
    if (why)
        return mem_format("%s Give the length of your longest packet in words", why);
    /* Where the number reaches the logic around it, the count's net was written to follow. */
    if (count && (!setting->is_coupled || setting->width_count))
        return mem_format("The design reads its %s. At another depth that port would have another "
                          "width or scale, and the logic that reads it would not follow. Give the "
                          "highest count that it must show",
                          count);
    return fifo_may_lose_unseen(bench, gauge)
               ? mem_strdup("Its words reach no output that is checked, so no run would notice if "
                            "it dropped one. Give the number of words that it must hold")
               : NULL;
}

static void apply_families(const struct harness *harness, struct depth_setting *setting)
{
    for (const struct setting_fifo *fifo = setting->fifos;
         fifo < setting->fifos + setting->fifo_count && !setting->why_left; fifo++) {
        const struct bench_gauge *gauge = &harness->bench->gauges[fifo->number];
        if (!gauge->ports)
            continue;
        uint64_t least = family_of(&harness->bench->netlist, gauge->instance)->least_depth;
        if (setting->origin.is_unaltered)
            setting->ladder.least = MAX(setting->ladder.least, MIN(least, setting->written));
        char *harm = setting->is_ladder_given || harness->design.fifos[fifo->number].is_floor_given
                         ? NULL
                         : find_unseen_harm(harness->bench, setting, fifo->number);
        if (harm)
            setting_leave_as_written(
                setting,
                mem_format("%s, as with 'min_depth = 64' in [gauge %s].", harm, gauge->name));
        free(harm);
    }
}

/* [parameter NAME] gives the values of any setting of that name, which are then taken as safe. */
static void apply_sections(struct harness *harness, struct depth_setting *setting)
{
    const struct config *config = harness->bench->config;
    const char *name = setting->has_origin ? setting->origin.name : NULL;
    if (setting->is_blind || setting->is_threshold) {
        setting_locate_in_config(setting, config, &harness->files);
        return;
    }
    const struct config_entry *values =
        name ? config_find(config, (struct config_query){.section = "parameter", .name = name},
                           "values")
             : NULL;
    if (values && (!netlist_find_parameter(&harness->bench->netlist, 0, name) ||
                   setting_is_unsafe(setting) || setting->time_out)) {
        free(setting->ladder.list);
        ladder_parse(&setting->ladder, values->value, &(struct error){0});
        setting->ladder.most = MIN(setting->ladder.most, setting->origin.most);
        setting->is_ladder_given = true;
    }
    setting->is_listed = values;
    apply_gauge_sections(harness->bench, setting);
    if (name)
        setting_locate_in_config(setting, config, &harness->files);
    if (!values && !setting->is_fixed && setting_is_unsafe(setting))
        setting_hold(setting);
    else if (name && !setting->is_ladder_given && !setting->is_fixed)
        setting_apply_hidden_guards(harness, setting);
    if (name && !setting->is_fixed)
        apply_families(harness, setting);
}

/* Only where the user or the sources say so: a FIFO of depth 0 leaves a path with no register, and
 * no run shows whether that meets timing. */
static bool may_be_zero(const struct design *design, const struct depth_setting *setting)
{
    bool may = setting->has_origin && !setting->is_exact && !setting->mirror &&
               (!setting->origin.value ||
                (setting->ladder.has_zero && !setting->is_fixed && !setting->why_left));
    for (size_t i = 0; i < setting->fifo_count; i++)
        may &= !setting->origin.value || !design->fifos[setting->fifos[i].number].is_floor_given;
    return may;
}

void harness_limit_settings(struct harness *harness)
{
    struct design *design = &harness->design;
    for (size_t i = 0; i < design->setting_count; i++)
        apply_sections(harness, &design->settings[i]);
    for (size_t i = 0; i < design->setting_count; i++)
        if (may_be_zero(design, &design->settings[i]))
            setting_allow_zero(&design->settings[i]);
}
