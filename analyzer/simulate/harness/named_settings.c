/* Adds the settings that the user names with [parameter NAME]. */
#include "simulate/harness/settings_finder.h"

#include "base/suggest.h"
#include "rtl/signals/instance_ports.h"
#include "simulate/harness/named_numbers.h"

#include <inttypes.h>
#include <string.h>

static const struct netlist_variable *top_parameter(const struct finder *finder, const char *name)
{
    return netlist_find_parameter(finder->sources.netlist, 0, name);
}

static bool is_named_candidate(const struct finder *finder, const char *name)
{
    for (size_t gauge = 0; gauge < finder->bench->gauge_count; gauge++)
        for (size_t i = 0; i < finder->candidates[gauge].count; i++)
            if (strcmp(finder->candidates[gauge].items[i].name, name) == 0)
                return true;
    return false;
}

static struct parameter_settings section_of(const struct finder *finder, const char *name)
{
    struct parameter_settings given;
    config_get(finder->bench->config, (struct config_query){.section = "parameter", .name = name},
               &given);
    return given;
}

/* One that Verilator cannot show to be a depth is taken at the user's word. */
static bool add_named(struct finder *finder, const struct config_entry *entry,
                      const struct origin *origin, bool is_elaborated, struct error *err)
{
    struct design *design = finder->design;
    struct parameter_settings given = section_of(finder, entry->name);
    size_t refused = finder->refused_count, known = design->setting_count;
    if (design_moves(design, origin))
        return true;
    if (!is_elaborated || given.want != WANT_LEAST_MEMORY) {
        struct depth_setting *setting = ARRAY_PUSH(design->settings, design->setting_count);
        *setting = finder_new_setting(origin, given.values);
        setting->is_coupled = true;
        setting->is_blind = !is_elaborated;
    } else if (!finder_try_origin(finder, origin, given.values, ANY_EFFECT, err)) {
        return false;
    }
    if (finder->refused_count > refused)
        finder_leave_out(finder, entry->name, &(struct origins){(struct origin *)origin, 1});
    if (design->setting_count == known)
        return true;
    struct depth_setting *setting = &design->settings[known];
    if (given.want != WANT_LEAST_MEMORY)
        return setting_make_threshold(setting, given.want, entry, err);
    if (setting->is_blind)
        setting_assume_fifo(design, setting);
    return true;
}

/* The bench overrides a parameter of the top there, as `parameters` does for Verilator. */
static bool add_set_by_bench(struct finder *finder, const struct config_entry *entry,
                             const struct origin *matched, bool *is_added, struct error *err)
{
    struct design *design = finder->design;
    struct origins origins = {0};
    if (finder->sources.netlist->instance_count &&
        section_of(finder, entry->name).want == WANT_LEAST_MEMORY)
        origins_find(&origins, &finder->sources, 0, entry->name);
    const struct origin *given =
        origins.count == 1 && origins.items->kind == ORIGIN_PARAMETER ? origins.items : NULL;
    bool ok = !given ||
              (given->value == matched->value
                   ? finder_try_origin(finder, given, section_of(finder, entry->name).values,
                                       GROWS_A_FIFO, err)
                   : config_error(err, entry,
                                  "%s is %" PRIu64 " at %s:%" PRIu32 ", but %" PRIu64
                                  " in 'parameters' of [design]; give it the bench's value there",
                                  entry->name, matched->value, matched->file->path,
                                  matched->token->line, given->value));
    struct depth_setting *setting =
        given ? settings_find(design->settings, design->setting_count, given) : NULL;
    origins_free(&origins);
    if (!(*is_added = setting))
        return ok;
    setting->is_set_by_bench = true;
    setting->place = (struct edit){matched->file->path, token_offset(matched->file, matched->token),
                                   matched->token->length, .line = matched->token->line};
    return ok;
}

/* Where the parameter's default is an expression, it is given from outside instead. */
bool finder_add_named(struct finder *finder, const struct config_entry *entry, struct error *err)
{
    struct parameter_settings given = section_of(finder, entry->name);
    struct origin matched;
    bool is_elaborated = false, is_added = false;
    if (given.file)
        return named_number_find(finder->harness, entry, &matched, &is_elaborated, err) &&
               (is_elaborated || add_set_by_bench(finder, entry, &matched, &is_added, err)) &&
               (is_added || add_named(finder, entry, &matched, is_elaborated, err));
    if (!finder->sources.netlist->instance_count)
        return config_error(err, entry,
                            "with no [design], nothing says where %s is; add 'file' and 'match'",
                            entry->name);
    const struct netlist_variable *parameter = top_parameter(finder, entry->name);
    if (!parameter && given.want == WANT_LEAST_MEMORY && is_named_candidate(finder, entry->name))
        return true;
    if (!parameter || !parameter->has_value || parameter->value < 1) {
        struct strings names = {0};
        instance_list_parameters(finder->sources.netlist, 0, &names);
        config_error(err, entry, "%s has no parameter '%s' that is a positive number",
                     finder->bench->config->design.top, entry->name);
        suggest_remedy(
            err, parameter ? "" : entry->name, (const char *const *)names.items,
            "name one of the top module itself, or say where it is with 'file' and 'match'");
        strings_free(&names);
        return false;
    }
    struct origins origins = {0};
    origins_find(&origins, &finder->sources, 0, entry->name);
    struct origin outside = {ORIGIN_PARAMETER, entry->name, .value = (uint64_t)parameter->value,
                             .most = INT32_MAX};
    bool ok = add_named(
        finder, entry,
        origins.count == 1 && origins.items[0].is_unaltered ? origins.items : &outside, true, err);
    origins_free(&origins);
    return ok;
}
