/* What the probes saw counts only for a FIFO that was simulated at the trial's depth. */
#include "simulate/command/command.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct netlist_variable *parameter_in(const struct netlist *netlist,
                                                   const struct testbench *bench, size_t gauge,
                                                   const char *name)
{
    size_t instance = netlist_find_instance(
        netlist, bench->netlist.instances[bench->gauges[gauge].instance].path);
    const struct netlist_variable *found =
        instance == INDEX_NONE ? NULL : netlist_find_parameter(netlist, instance, name);
    return found && found->has_value && found->value >= 0 ? found : NULL;
}

/* The first parameter that moves with the setting, since the others follow from it. */
static const char *find_moved_parameter(const struct testbench *bench, size_t gauge,
                                        const struct netlist *other)
{
    const struct netlist_instance *instance =
        &bench->netlist.instances[bench->gauges[gauge].instance];
    for (size_t i = 0; i < instance->variable_count; i++) {
        const struct netlist_variable *own =
            &bench->netlist.variables[instance->first_variable + i];
        if (!own->is_parameter || !own->has_value || own->scope != instance->scope ||
            strcmp(own->name, own->encoded_name) != 0) /* It may need an escape. */
            continue;
        const struct netlist_variable *moved = parameter_in(other, bench, gauge, own->name);
        if (moved && moved->value != own->value)
            return own->name;
    }
    return NULL;
}

bool command_find_edit_checks(struct command_backend *command, struct error *err)
{
    const struct design *design = &command->harness->design;
    bool ok = true;
    for (size_t i = 0; ok && i < design->setting_count; i++) {
        const struct depth_setting *setting = &design->settings[i];
        if (setting->why_left || setting->is_blind || !setting->fifo_count)
            continue;
        struct netlist other = {0};
        char *complaint = NULL;
        ok = rebuild_elaborate(command->harness, setting, 1,
                               &setting->samples[setting->samples[0] == setting->written], &other,
                               &complaint, err);
        for (size_t j = 0; ok && j < setting->fifo_count; j++) {
            size_t gauge = setting->fifos[j].number;
            const char *name = other.instance_count
                                   ? find_moved_parameter(command->harness->bench, gauge, &other)
                                   : NULL;
            *ARRAY_PUSH(command->edit_checks, command->edit_check_count) =
                (struct edit_check){i, gauge, name};
            if (name && !strings_contain(&command->probes.parameters, name))
                strings_add(&command->probes.parameters, name);
        }
        netlist_free(&other);
        free(complaint);
    }
    return ok;
}

static bool refuse_value(const struct command_backend *command, const struct edit_check *check,
                         int64_t expected, int64_t seen, struct error *err)
{
    const struct design *design = &command->harness->design;
    char *place = setting_describe(&design->settings[check->setting]);
    error_write(err, design->config_path, 0,
                "the edits do not reach the simulation: %s should give %s %s = %" PRId64
                ", but the bench simulated it with %" PRId64
                ". If the bench sets a parameter of the top, as with -G, -P or #(...), give the "
                "same value with 'parameters' in [design]; to size that number, name its place "
                "with 'file' and 'match' in [parameter NAME]",
                place, command->harness->bench->gauges[check->gauge].name, check->name, expected,
                seen);
    free(place);
    return false;
}

static bool confirm(const struct command_backend *command, const struct edit_check *check,
                    const struct netlist *netlist, const struct probe_results *results,
                    struct fifo_level *level, struct error *err)
{
    const struct netlist_variable *expected =
        check->name ? parameter_in(netlist, command->harness->bench, check->gauge, check->name)
                    : NULL;
    level->is_unseen |= !expected;
    if (!expected)
        return true;
    char *key = mem_format(",%s=", check->name);
    bool ok = true;
    for (size_t i = 0; ok && i < results->count; i++) {
        if (results->sightings[i].gauge != check->gauge)
            continue;
        const char *found = strstr(results->sightings[i].values, key);
        int64_t seen = found ? strtoll(found + strlen(key), NULL, 10) : expected->value;
        level->is_unseen |= !found;
        ok = seen == expected->value || refuse_value(command, check, expected->value, seen, err);
    }
    free(key);
    return ok;
}

/* Over all simulations. */
static void add_fifo(struct fifo_level *level, const struct fifo *fifo)
{
    level->words_in += fifo->stats.words_in;
    level->words_out += fifo->stats.words_out;
    level->cycles += fifo->stats.cycles;
    level->peak = MAX(level->peak, fifo->stats.max_occupancy);
    level->required_depth = MAX(level->required_depth, fifo->stats.depth);
    level->ran_full |= fifo->stats.full_cycles > 0;
    level->is_unseen |= fifo->seen.lost_words || fifo->seen.wrong_words || !fifo->stats.cycles;
}

bool command_take_levels(const struct command_backend *command, const struct netlist *netlist,
                         const struct probe_results *results, struct fifo_level *levels,
                         struct error *err)
{
    const struct testbench *bench = command->harness->bench;
    const struct fifo_set *set = results->set;
    for (size_t i = 0; set && i < bench->gauge_count; i++) {
        levels[i].is_unseen = results->why_not[i] || results->is_cut;
        for (size_t j = 0; j < set->fifo_count; j++)
            if (strcmp(set->fifos[j].name, bench->gauges[i].name) == 0)
                add_fifo(&levels[i], &set->fifos[j]);
    }
    for (size_t i = 0; i < command->edit_check_count; i++)
        if (!confirm(command, &command->edit_checks[i], netlist, results,
                     &levels[command->edit_checks[i].gauge], err))
            return false;
    for (struct fifo_level *level = levels; level < levels + bench->gauge_count; level++)
        if (level->is_unseen)
            *level = (struct fifo_level){.entries = level->entries,
                                         .memory_entries = level->memory_entries,
                                         .memory_bits = level->memory_bits,
                                         .is_unseen = true};
    return true;
}
