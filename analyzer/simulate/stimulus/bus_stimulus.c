#include "simulate/stimulus/bus_stimulus.h"

#include "base/os/path.h"
#include "simulate/build/build_manifest.h"
#include "simulate/stimulus/word_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct bus_builder {
    struct bus_stimulus *buses;
    const struct config *config;
    const char *name, *stem;
    const struct port_map *port_map;
    uint64_t digest;
};

static struct config_query query_of(const struct bus_builder *builder, size_t number)
{
    const struct mapped_bus *mapped = &builder->port_map->buses[number];
    return (struct config_query){mapped->is_master ? "memory" : "registers", mapped->name,
                                 mapped->group, builder->name};
}

static bool convert_load(struct bus_builder *builder, size_t number,
                         const struct config_entry *entry, const char *address, const char *file,
                         struct error *err)
{
    const struct mapped_bus *mapped = &builder->port_map->buses[number];
    struct bus_stimulus *bus = &builder->buses[number];
    char *base = path_absolute(entry->line ? builder->config->folder : ".");
    struct memory_load *load = ARRAY_PUSH(bus->loads, bus->load_count);
    *load = (struct memory_load){
        .word_bytes = bus_data_bits(mapped) / 8,
        .path = path_join(base, file),
        .converted = mem_format("%s-load-%zu-%zu", builder->stem, number, bus->load_count)};
    free(base);
    uint64_t bits = bus_address_bits(mapped), last = UINT64_MAX >> (64 - bits);
    if (!port_value_parse(address, 64, &load->address))
        return config_error(err, entry, "'%s' is no address; write 'load = 0x4000 input.hex'",
                            address);
    if (!path_is_file(load->path))
        return config_error(err, entry,
                            "there is no file %s; paths start from %s, and one with a space needs "
                            "quotes",
                            load->path, entry->line ? "this file's folder" : "the working folder");
    size_t limbs;
    struct mapped_stream word = {mapped->name,
                                 .fields = &(struct bits){.width = 8 * load->word_bytes},
                                 .field_count = 1, .is_source = true};
    if (!word_file_convert(load->path, &word, load->converted, &load->words, &limbs, err))
        return false;
    builder->digest = builder->digest * 31 + build_manifest_file_hash(load->path);
    return (load->address <= last && load->words * load->word_bytes - 1 <= last - load->address) ||
           config_error(err, entry,
                        "the %" PRIu64 " word%s of %s would reach beyond the %" PRIu64
                        " address bit%s of %s; load them lower",
                        load->words, plural(load->words), file, bits, plural(bits), mapped->name);
}

/* A section that covers several ports loads its files once, in words of the first. */
static bool is_loaded_before(const struct bus_builder *builder, size_t number,
                             const struct config_entry *entry)
{
    for (size_t i = 0; i < number; i++) {
        const struct mapped_bus *other = &builder->port_map->buses[i];
        if (other->is_master && builder->buses[i].space == builder->buses[number].space &&
            (config_name_matches(entry->name, other->name) ||
             config_name_matches(entry->name, other->group)))
            return true;
    }
    return false;
}

/* As for any list, lines add up, and a stimulus's own or --set replace them. */
static bool read_loads(struct bus_builder *builder, size_t number, struct error *err)
{
    const struct config *config = builder->config;
    struct config_query query = query_of(builder, number);
    const struct config_entry *last = config_find(config, query, "load");
    bool ok = true;
    for (const struct config_entry *entry = last && last->line ? config->entries : last;
         ok && last && entry <= last; entry++) {
        if (entry->setting != last->setting || strcmp(entry->stimulus, last->stimulus) != 0 ||
            !(config_name_matches(entry->name, query.name) ||
              config_name_matches(entry->name, query.alias)) ||
            is_loaded_before(builder, number, entry))
            continue;
        struct strings items = {0};
        strings_split_quoted(&items, entry->value);
        ok = items.count % 2 == 0 ||
             config_error(err, entry,
                          "load needs an address and a file, as in 'load = 0x4000 input.hex'; a "
                          "name with a space needs quotes");
        for (size_t i = 0; ok && i < items.count; i += 2)
            ok = convert_load(builder, number, entry, items.items[i], items.items[i + 1], err);
        strings_free(&items);
    }
    return ok;
}

static bool make_memory(struct bus_builder *builder, size_t number, struct error *err)
{
    struct bus_stimulus *buses = builder->buses, *bus = &buses[number];
    config_get(builder->config, query_of(builder, number), &bus->memory);
    bus->memory.space = bus->memory.space ? bus->memory.space : "";
    while (!builder->port_map->buses[bus->space].is_master ||
           strcmp(buses[bus->space].memory.space, bus->memory.space) != 0)
        bus->space++;
    return read_loads(builder, number, err);
}

static bool make_script(struct bus_builder *builder, size_t number, struct error *err)
{
    const struct mapped_bus *mapped = &builder->port_map->buses[number];
    struct script *script = &builder->buses[number].script;
    struct registers_settings given;
    config_get(builder->config, query_of(builder, number), &given);
    if (!given.script)
        return error_at(err, builder->config->path, 0,
                        "[registers %s] has no script; add 'script = FILE', with a step such as "
                        "'write 0x00 1' on each line",
                        mapped->group);
    *script = (struct script){given.script,
                              .converted = mem_format("%s-script-%zu", builder->stem, number)};
    builder->buses[number].idle_cycles = given.idle_cycles;
    builder->digest = builder->digest * 31 + build_manifest_file_hash(script->path);
    return script_convert(script, mapped, err);
}

bool bus_stimuli_make(struct bus_stimulus *buses, const struct config *config, const char *name,
                      const struct port_map *port_map, const char *stem, uint64_t *digest,
                      struct error *err)
{
    struct bus_builder builder = {buses, config, name, stem, port_map, *digest};
    bool ok = true;
    for (size_t i = 0; ok && i < port_map->bus_count; i++)
        ok = port_map->buses[i].is_master ? make_memory(&builder, i, err)
                                          : make_script(&builder, i, err);
    *digest = builder.digest;
    return ok;
}

void bus_stimuli_free(struct bus_stimulus *buses, size_t count)
{
    for (struct bus_stimulus *bus = buses; bus < buses + count; bus++) {
        for (size_t i = 0; i < bus->load_count; i++) {
            free(bus->loads[i].path);
            free(bus->loads[i].converted);
        }
        free(bus->loads);
        free(bus->script.converted);
    }
    free(buses);
}
