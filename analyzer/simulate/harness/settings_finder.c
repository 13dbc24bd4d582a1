/* Decides which FIFOs to size, and finds the setting of each. */
#include "simulate/harness/settings_finder.h"

#include "config/home.h"
#include "rtl/signals/instance_ports.h"
#include "simulate/harness/calibration.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_REFUSALS = 16 };

static struct config_query fifo_section(const struct testbench *bench, size_t gauge)
{
    return (struct config_query){
        .section = "fifo",
        .name = probed_modules_of(&bench->probed, bench->gauges[gauge].ports)->section};
}

static bool has_gauges_of_its_own(const struct testbench *bench)
{
    for (size_t i = 0; i < bench->gauge_count; i++)
        if (bench->gauges[i].mode != FIFO_WATCHED && !bench->gauges[i].is_replacement)
            return true;
    return false;
}

static bool is_own_fifo_wanted(const struct testbench *bench, size_t gauge)
{
    struct fifo_settings given;
    struct generated_fifo generated;
    if (!bench->gauges[gauge].ports ||
        (generated_fifo_find(&bench->netlist, bench->gauges[gauge].instance, &generated) &&
         generated.why_kept) ||
        strings_contain(&bench->replaced.kept_modules, fifo_section(bench, gauge).name))
        return false;
    config_get(bench->config, fifo_section(bench, gauge), &given);
    return config_find(bench->config, fifo_section(bench, gauge), "resize")
               ? given.resize
               : !has_gauges_of_its_own(bench);
}

/* Not one that [gauge] makes stand for a slower FIFO, or for one that counts its depth otherwise.
 */
static bool is_stream_fifo_wanted(const struct testbench *bench, size_t gauge)
{
    const struct gauge_settings *given = &bench->gauges[gauge].settings;
    size_t instance = testbench_stream_fifo(bench, gauge);
    const struct netlist_variable *latency =
        instance == INDEX_NONE ? NULL
                               : netlist_find_parameter(&bench->netlist, instance, "LATENCY");
    return latency && !bench->gauges[gauge].is_modelled &&
           (uint64_t)latency->value == bench->gauges[gauge].latency &&
           given->parameter_unit == UNIT_WORDS && !given->parameter_pow2 &&
           given->parameter_min == 1 && given->parameter_multiple == 1;
}

static bool mentions(const char *expression, const char *name)
{
    for (const char *at = expression; at && (at = strstr(at, name)); at++) {
        char before = *(at > expression ? at - 1 : " "), after = at[strlen(name)];
        if (!isalnum((unsigned char)before) && before != '_' && !isalnum((unsigned char)after) &&
            after != '_')
            return true;
    }
    return false;
}

/* From the parameters in the FIFO's `depth`, or else from those that are named like one, or else
 * from the length of its memory. */
static void find_candidates(const struct finder *finder, size_t gauge, struct origins *origins)
{
    const struct bench_gauge *fifo = &finder->bench->gauges[gauge];
    struct strings names = {0};
    if (!fifo->ports) {
        origins_find(origins, &finder->sources, testbench_stream_fifo(finder->bench, gauge),
                     "DEPTH");
        return;
    }
    const char *depth = fifo->ports->pins[PIN_DEPTH];
    if (!fifo_arrays(finder->bench, gauge))
        instance_list_parameters(finder->sources.netlist, fifo->instance, &names);
    for (size_t i = 0; i < names.count; i++)
        if (mentions(depth, names.items[i]))
            origins_find(origins, &finder->sources, fifo->instance, names.items[i]);
    for (size_t i = 0, found = origins->count; !found && i < names.count; i++)
        if (origin_name_suggests_depth(names.items[i]))
            origins_find(origins, &finder->sources, fifo->instance, names.items[i]);
    if (!origins->count)
        origins_find_for_array(origins, &finder->sources,
                               fifo_storage(finder->bench, gauge, finder->sources.netlist).largest);
    strings_free(&names);
}

struct depth_setting finder_new_setting(const struct origin *origin, const char *values)
{
    struct depth_setting setting = {origin != NULL,
                                    .ladder = {1, origin ? origin->most : UINT32_MAX, .step = 1},
                                    .is_ladder_given = values};
    struct error unused;
    if (origin) {
        setting.origin = origin_copy(origin);
        setting.written = origin->value;
    }
    if (values)
        ladder_parse(&setting.ladder, values, &unused);
    return setting;
}

static void add_exact(struct design *design, size_t gauge, const struct origin *origin)
{
    struct depth_setting *setting =
        origin ? settings_find(design->settings, design->setting_count, origin) : NULL;
    if (!setting) {
        setting = ARRAY_PUSH(design->settings, design->setting_count);
        *setting = finder_new_setting(origin, NULL);
        setting->is_exact = true;
        setting->samples[0] = 1;
        setting->samples[1] = 2;
    }
    *ARRAY_PUSH(setting->fifos, setting->fifo_count) = (struct setting_fifo){gauge, {1, 2}, 0};
}

/* Whether it is a stream_fifo that was given no DEPTH. */
static bool is_left_at_default(const struct origins *candidates)
{
    return candidates->count && candidates->items[0].is_foreign;
}

static char *refuse_kept_fifo(const struct testbench *bench, const struct depth_setting *setting)
{
    for (size_t i = 0; i < setting->fifo_count; i++) {
        size_t gauge = setting->fifos[i].number;
        if (bench->gauges[gauge].ports && !is_own_fifo_wanted(bench, gauge))
            return mem_format("it also sets the depth of %s, which is not to be resized",
                              bench->gauges[gauge].name);
    }
    return NULL;
}

bool finder_try_origin(struct finder *finder, const struct origin *origin, const char *values,
                       enum demand demand, struct error *err)
{
    struct design *design = finder->design;
    if (design_moves(design, origin) ||
        settings_find(finder->refused, finder->refused_count, origin))
        return true;
    struct depth_setting setting = finder_new_setting(origin, values);
    char *refusal = NULL;
    if (origin->file &&
        strings_contain(&finder->bench->replaced.generated_files, origin->file->path)) {
        setting.raise_obstacle = mem_strdup("the generator would write over it");
        *ARRAY_PUSH(finder->refused, finder->refused_count) = setting;
        return true;
    }
    setting_pair_widths(&setting, &finder->widths, finder->candidates, design);
    bool ok = plain_settings_calibrate(&finder->plain, finder->harness, &setting) ||
              setting_calibrate(finder->harness, &setting, &refusal, err);
    if (ok && refusal && setting.width_count) { /* They may have agreed by chance. */
        free(refusal);
        setting_free(&setting);
        setting = finder_new_setting(origin, values);
        ok = setting_calibrate(finder->harness, &setting, &refusal, err);
    }
    if (demand == GROWS_ONLY_FIFOS && !refusal && setting.is_coupled) {
        setting_free(&setting);
        return ok;
    }
    if (!refusal && demand != ANY_EFFECT && !setting.fifo_count)
        refusal = mem_strdup("raising it makes no FIFO deeper");
    if ((setting.raise_obstacle = refusal ? refusal : refuse_kept_fifo(finder->bench, &setting)))
        *ARRAY_PUSH(finder->refused, finder->refused_count) = setting;
    else
        *ARRAY_PUSH(design->settings, design->setting_count) = setting;
    return ok;
}

void finder_leave_out(struct finder *finder, const char *name, const struct origins *tried)
{
    const struct depth_setting *refused = NULL;
    for (size_t i = 0; i < tried->count && !refused; i++)
        refused = settings_find(finder->refused, finder->refused_count, &tried->items[i]);
    char *place = refused ? setting_describe(refused) : NULL;
    strings_add(&finder->design->left_out, name);
    strings_adopt(&finder->design->reasons,
                  refused ? mem_format("%s cannot be used to size it, since %s", place,
                                       refused->raise_obstacle)
                          : mem_strdup("no number was found that sets its depth"));
    free(place);
}

static bool find_for_fifo(struct finder *finder, size_t gauge, struct error *err)
{
    const struct testbench *bench = finder->bench;
    const struct config_entry *values =
        bench->gauges[gauge].ports
            ? config_find(bench->config, fifo_section(bench, gauge), "values")
            : NULL;
    const struct origins origins = finder->candidates[gauge];
    bool ok = true;
    const char *legal = values ? values->value : NULL;
    size_t most_refused = finder->refused_count + MOST_REFUSALS;
    /* In DEPTH = 2 * N, a larger N gives finer steps, unless the design computes with it. */
    if (origins.count > 1 && !origins.items[0].is_whole && origins.items[1].is_whole &&
        origins.items[1].value > origins.items[0].value)
        ok = finder_try_origin(finder, &origins.items[1], legal, GROWS_ONLY_FIFOS, err);
    for (size_t i = 0; ok && i < origins.count && finder->refused_count < most_refused &&
                       !design_setting_of(finder->design, gauge, NULL);
         i++)
        ok = finder_try_origin(finder, &origins.items[i], legal, GROWS_A_FIFO, err);
    if (bench->gauges[gauge].ports && !design_setting_of(finder->design, gauge, NULL))
        finder_leave_out(finder, bench->gauges[gauge].name, &origins);
    return ok;
}

static bool is_wanted(const struct finder *finder, size_t gauge)
{
    return (is_own_fifo_wanted(finder->bench, gauge) ||
            is_stream_fifo_wanted(finder->bench, gauge)) &&
           !is_left_at_default(&finder->candidates[gauge]) &&
           !design_setting_of(finder->design, gauge, NULL);
}

/* The usual design of stream_fifos, each with its number at its instance, takes no elaboration. */
static bool add_if_all_direct(struct finder *finder)
{
    struct design *design = finder->design;
    if (finder->wants_own_fifos || design->setting_count)
        return false;
    bool are_direct = true;
    for (size_t i = 0; are_direct && i < finder->bench->gauge_count; i++) {
        const struct origins origins = finder->candidates[i];
        if (!is_wanted(finder, i) || !origins.count)
            continue;
        are_direct = origins.count == 1 && origins.items->is_unaltered &&
                     origins.items->is_direct &&
                     origins.items->value == finder->bench->gauges[i].built_capacity &&
                     !settings_find(design->settings, design->setting_count, origins.items);
        add_exact(design, i, origins.items);
    }
    while (!are_direct && design->setting_count)
        setting_free(&design->settings[--design->setting_count]);
    return are_direct;
}

/* Those that are the only number behind a FIFO's depth. A large logarithm would not elaborate. */
static bool sift_plain_settings(struct finder *finder, struct error *err)
{
    enum { MOST_SPARE_ENTRIES = 4 };
    const struct testbench *bench = finder->bench;
    for (size_t i = 0; i < bench->gauge_count; i++) {
        const struct origin *origin = finder->candidates[i].items;
        if (is_wanted(finder, i) && finder->candidates[i].count == 1 && !fifo_arrays(bench, i) &&
            fifo_entries(bench, i, &bench->netlist) <= 2 * origin->value + MOST_SPARE_ENTRIES)
            plain_settings_propose(&finder->plain, origin, i);
    }
    return plain_settings_sift(&finder->plain, finder->harness, err);
}

/* A stream_fifo with no DEPTH is given one only where there is a patch anyway. */
static void add_remaining_gauges(struct finder *finder)
{
    bool has_patch = finder->design->setting_count > 0;
    for (size_t i = 0; i < finder->bench->gauge_count; i++) {
        const struct origins *candidates = &finder->candidates[i];
        if (finder->bench->gauges[i].mode != FIFO_WATCHED &&
            !design_setting_of(finder->design, i, NULL))
            add_exact(finder->design, i,
                      has_patch && is_left_at_default(candidates) ? candidates->items : NULL);
    }
}

static bool refuse_no_setting(const struct testbench *bench, const struct design *design,
                              struct error *err)
{
    if (!bench->gauge_count)
        return error_at(err, design->config_path, 0,
                        "there is nothing to size; name a FIFO's module with [fifo MODULE], or a "
                        "number with 'file' and 'match' in [parameter NAME]");
    if (!design->left_out.count && bench->replaced.kept.count)
        return error_at(err, design->config_path, 0,
                        "flowgauge cannot model %s. To size it by generating again, name the "
                        "generator's number with 'file' and 'match' in [parameter NAME], and its "
                        "command with 'generate' in [design]",
                        bench->replaced.kept.items[0]);
    if (design->left_out.count)
        return error_at(
            err, design->config_path, 0,
            "no FIFO of %s can be sized. For %s, %s; name the parameter of the top that "
            "sets it with [parameter NAME], or the FIFO's own with 'depth' in [fifo]",
            design->top, design->left_out.items[0], design->reasons.items[0]);
    return error_at(err, design->config_path, 0,
                    "%s has nothing to size: no FIFO of it may be resized; name a FIFO's module "
                    "with [fifo MODULE], and leave out 'resize = false'",
                    design->top);
}

static bool find_all(struct finder *finder, struct error *err)
{
    struct design *design = finder->design;
    const struct testbench *bench = finder->bench;
    bool ok = true;
    for (size_t i = 0; i < bench->gauge_count; i++) {
        finder->wants_own_fifos |= is_own_fifo_wanted(bench, i);
        if (is_own_fifo_wanted(bench, i) || is_stream_fifo_wanted(bench, i))
            find_candidates(finder, i, &finder->candidates[i]);
    }
    if (finder->wants_own_fifos)
        fifo_widths_find(&finder->widths, bench, &finder->sources);
    for (size_t i = 0; ok && i < bench->config->entry_count; i++)
        if (strcmp(bench->config->entries[i].section, "parameter") == 0)
            ok = finder_add_named(finder, &bench->config->entries[i], err);
    if (finder->wants_own_fifos)
        progress_say(bench->progress, "Finding where each FIFO's depth is set");
    if (ok && !add_if_all_direct(finder)) {
        ok = sift_plain_settings(finder, err);
        for (size_t i = 0; ok && i < bench->gauge_count; i++)
            ok = !is_wanted(finder, i) || find_for_fifo(finder, i, err);
    }
    add_remaining_gauges(finder);
    if (ok)
        harness_limit_settings(finder->harness);
    return ok && (design->setting_count || (!bench->gauge_count && !bench->config->bench.command) ||
                  refuse_no_setting(bench, design, err));
}

bool harness_find_settings(struct harness *harness, struct error *err)
{
    struct testbench *bench = harness->bench;
    struct strings parameters = {0}, defines = {0};
    config_list(bench->config, (struct config_query){.section = "design"}, "parameters",
                &parameters);
    config_list(bench->config, (struct config_query){.section = "design"}, "defines", &defines);
    char *home = home_folder(err), *ours = home ? mem_format("%s/rtl/stream_fifo.sv", home) : NULL;
    struct finder finder = {
        harness, &harness->design, bench,
        .sources = {&bench->netlist, &harness->files, &parameters, &defines, ours},
        .candidates = mem_alloc(bench->gauge_count, sizeof(struct origins))};
    bool ok = home && find_all(&finder, err);
    for (size_t i = 0; i < finder.refused_count; i++)
        setting_free(&finder.refused[i]);
    free(finder.refused);
    plain_settings_free(&finder.plain);
    for (size_t i = 0; i < bench->gauge_count; i++)
        origins_free(&finder.candidates[i]);
    free(finder.candidates);
    fifo_widths_free(&finder.widths);
    strings_free(&parameters);
    strings_free(&defines);
    free(home);
    free(ours);
    return ok;
}
