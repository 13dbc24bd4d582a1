#include "simulate/stimulus/stimulus.h"

#include "base/number.h"
#include "base/suggest.h"
#include "simulate/build/build_manifest.h"
#include "simulate/stimulus/packet_streams.h"
#include "simulate/stimulus/word_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct stimuli_builder {
    struct stimuli *stimuli;
    const struct config *config;
    const struct port_map *port_map;
    const char *scratch;
};

/* A key that only the other kind of stream has would be ignored in silence. */
static bool check_direction(const struct config *config, struct config_query query, bool is_source,
                            struct error *err)
{
    static const char *const source_keys[] = {"data", "pattern", "idle_percent", "max_gap", NULL};
    static const char *const sink_keys[] = {"expect", "backpressure_percent", "max_pause", NULL};
    for (const char *const *key = is_source ? sink_keys : source_keys; *key; key++) {
        const struct config_entry *entry = config_find(config, query, *key);
        if (entry && !strchr(entry->name, '*'))
            return config_error(
                err, entry, "%s is an %s, and %s is for %ss; %s", query.name,
                is_source ? "input" : "output", *key, is_source ? "output" : "input",
                is_source ? "use data or idle_percent" : "use expect or backpressure_percent");
    }
    return true;
}

/* A pattern that also matches an input is about that: [stream *] does not mean every sink. */
static bool is_meant_for_inputs(const struct port_map *port_map, const struct config_entry *entry)
{
    for (size_t i = 0; i < port_map->stream_count; i++)
        if (port_map->streams[i].is_source && !stream_is_bus(&port_map->streams[i]) &&
            strchr(entry->name, '*') && config_name_matches(entry->name, port_map->streams[i].name))
            return true;
    return false;
}

static bool check_sink(const struct stimuli_builder *builder, struct config_query query,
                       const struct mapped_stream *mapped, struct stream_stimulus *stream,
                       struct error *err)
{
    struct stream_settings *given = &stream->settings;
    const struct config_entry *entry = config_find(builder->config, query, "stallable");
    given->stallable |= entry && is_meant_for_inputs(builder->port_map, entry);
    bool stalls = given->backpressure_percent > 0 || stream_max_pause(stream);
    if (entry && stalls && !given->stallable)
        return config_error(err, entry,
                            "the output %s cannot wait, and so takes a word every 'interval' "
                            "cycles; remove its backpressure_percent and max_pause",
                            mapped->name);
    bool holds_back =
        stalls || given->start || given->frame_gap || (given->interval > 1 && given->stallable);
    return mapped->ready.width || !holds_back ||
           error_at(err, builder->config->path, 0,
                    "the output %s has no ready, so it cannot be held back; remove the keys that "
                    "stall it",
                    mapped->name);
}

static bool convert_words(const struct config_entry *entry, const struct mapped_stream *mapped,
                          char *converted, struct stream_stimulus *stream, struct error *err)
{
    stream->word_file = converted;
    if (!word_file_convert(entry->value, mapped, converted, &stream->file_words,
                           &stream->word_limbs, err))
        return false;
    if (stream->settings.words == SETTING_NOT_GIVEN)
        stream->frame_words = stream->file_words;
    if (stream->frame_words == 0 || stream->file_words % stream->frame_words != 0)
        return config_error(
            err, entry,
            "%s has %" PRIu64 " word%s, which is not a whole number of frames of %" PRIu64
            "; fix the file, or the stream's words",
            entry->value, stream->file_words, plural(stream->file_words), stream->frame_words);
    return true;
}

static bool load_words(const struct stimuli_builder *builder, const char *name, const char *stem,
                       size_t number, struct stream_stimulus *stream, struct error *err)
{
    const struct mapped_stream *mapped = &builder->port_map->streams[number];
    struct config_query query = {"stream", mapped->name, mapped->group, name};
    const struct config_entry *entry =
        config_find(builder->config, query, mapped->is_source ? "data" : "expect");
    const struct config_entry *pattern = config_find(builder->config, query, "pattern");
    stream->is_data_stated =
        (entry && entry->value[0]) || (pattern && strcasecmp(pattern->value, "random") == 0);
    uint64_t *digest = &builder->stimuli->digest;
    if (stream->packets.count)
        *digest = hash_bytes(stream->packets.lengths,
                             stream->packets.count * sizeof *stream->packets.lengths, *digest);
    if (!entry || !entry->value[0] || mapped->is_control || !stream_has_own_words(mapped))
        return true;
    if (!stream->packets.count &&
        !convert_words(entry, mapped, mem_format("%s-%zu", stem, number), stream, err))
        return false;
    *digest = *digest * 31 + build_manifest_file_hash(entry->value);
    return true;
}

static struct stream_stimulus make_bus_stream(const struct mapped_stream *mapped,
                                              const struct bus_stimulus *bus, uint64_t seed)
{
    const uint64_t frame_words[] = {[STREAM_READS] = 0,
                                    [STREAM_WRITES] = SETTING_NOT_GIVEN,
                                    [STREAM_SCRIPT] = 1,
                                    [STREAM_POLLS] = bus->script.counts[STEP_POLL]};
    return (struct stream_stimulus){
        {.interval = 1,
         .stallable = true,
         .backpressure_percent = bus->memory.idle_percent,
         .max_pause = mapped->kind < STREAM_SCRIPT ? bus->memory.max_pause : SETTING_NOT_GIVEN},
        frame_words[mapped->kind],
        .seed = hash_bytes(mapped->name, strlen(mapped->name), seed)};
}

static bool find_packet_stream(const struct stimuli_builder *builder, struct config_query query,
                               const struct mapped_stream *mapped, struct stream_stimulus *stream,
                               struct error *err)
{
    const struct port_map *map = builder->port_map;
    const struct config_entry *entry = config_find(builder->config, query, "per_packet");
    size_t partner = port_map_find_partner(map, mapped, entry->value);
    struct strings names = {0};
    stream->packet_stream = INDEX_NONE;
    for (size_t i = 0; i < map->stream_count; i++) {
        const struct mapped_stream *other = &map->streams[i];
        if (!other->is_source || !other->last.width || strcmp(other->name, query.name) == 0)
            continue;
        strings_add(&names, other->name);
        if (i == partner)
            stream->packet_stream = i;
    }
    char *list = strings_summary(&names, 8);
    bool ok = stream->packet_stream != INDEX_NONE;
    if (!ok) {
        config_error(err, entry, "'%s' is not another input with a tlast", entry->value);
        suggest_remedy(err, entry->value, (const char *const *)names.items,
                       "name one that has packets: the design has %s", names.count ? list : "none");
    } else if (stream->settings.packet_words || stream->settings.packet_bytes) {
        ok = config_error(err, entry, "%s has both per_packet and packets of its own; keep one",
                          query.name);
    }
    stream->settings.words = 1;
    free(list);
    strings_free(&names);
    return ok;
}

static bool make_stream(const struct stimuli_builder *builder, const char *name, uint64_t run_words,
                        uint64_t seed, const struct mapped_stream *mapped,
                        struct stream_stimulus *stream, struct error *err)
{
    struct config_query query = {"stream", mapped->name, mapped->group, name};
    config_get(builder->config, query, &stream->settings);
    if (mapped->is_control) {
        *stream = (struct stream_stimulus){
            {.start = stream->settings.start, .interval = 1, .stallable = true}, .frame_words = 1};
        return true;
    }
    if (stream->settings.per_packet && !find_packet_stream(builder, query, mapped, stream, err))
        return false;
    uint64_t words = stream->settings.words, seeds[] = {seed, stream->settings.seed};
    stream->frame_words =
        words == SETTING_RUN_WORDS || (words == SETTING_NOT_GIVEN && mapped->is_source) ? run_words
                                                                                        : words;
    stream->is_default_length =
        mapped->is_source && words == SETTING_NOT_GIVEN && !stream->settings.data &&
        !config_find(builder->config, (struct config_query){.section = "run", .stimulus = name},
                     "words");
    if (stream_is_link(mapped)) {
        stream->frame_words = 0;
        stream->is_default_length = false;
    }
    stream->seed =
        hash_bytes(mapped->name, strlen(mapped->name), hash_bytes(seeds, sizeof seeds, 0));
    return (mapped->is_source || check_sink(builder, query, mapped, stream, err)) &&
           check_direction(builder->config, query, mapped->is_source, err);
}

static bool make_streams(const struct stimuli_builder *builder, const char *name,
                         uint64_t run_words, uint64_t seed, struct stimulus *stimulus,
                         struct error *err)
{
    const struct port_map *map = builder->port_map;
    char *stem = mem_format("%s/words-%zu", builder->scratch, builder->stimuli->count);
    bool ok = bus_stimuli_make(stimulus->buses, builder->config, name, map, stem,
                               &builder->stimuli->digest, err);
    for (size_t i = 0; ok && i < map->stream_count; i++) {
        const struct mapped_stream *mapped = &map->streams[i];
        if (stream_is_bus(mapped))
            stimulus->streams[i] = make_bus_stream(mapped, &stimulus->buses[mapped->bus], seed);
        else
            ok = make_stream(builder, name, run_words, seed, mapped, &stimulus->streams[i], err);
    }
    ok = ok && packet_streams_make(stimulus, builder->config, name, map, seed, stem, err);
    for (size_t i = 0; ok && i < map->stream_count; i++)
        ok = load_words(builder, name, stem, i, &stimulus->streams[i], err);
    free(stem);
    return ok;
}

/* Repeats the last stimulus with its unrelated clocks shifted. The odd degrees keep their edges
 * apart, which a quarter of a period does not at 5:4. */
static bool add_phases(const struct stimuli_builder *builder, const char *name, uint64_t phases,
                       struct error *err)
{
    enum { ODD_DEGREES = 1 };
    struct stimuli *stimuli = builder->stimuli;
    const struct stimulus first = stimuli->items[stimuli->count - 1];
    bool ok = true;
    for (uint64_t i = 1; ok && first.clocks.any_drifts && i < phases; i++) {
        uint64_t degrees = 360 * i / phases + ODD_DEGREES;
        struct stimulus *stimulus = ARRAY_PUSH(stimuli->items, stimuli->count);
        *stimulus = first;
        stimulus->label = mem_format("%s, phase %" PRIu64, first.label, degrees);
        stimulus->is_shifted_copy = true;
        ok = clock_rates_make(&stimulus->clocks, builder->config, builder->port_map, name, degrees,
                              err);
    }
    return ok;
}

static bool make_for_seeds(const struct stimuli_builder *builder, const char *name,
                           struct error *err)
{
    struct config_query query = {.section = "run", .stimulus = name};
    struct run_settings run;
    struct strings seeds = {0};
    config_get(builder->config, query, &run);
    config_list(builder->config, query, "seeds", &seeds);
    if (!seeds.count)
        strings_add(&seeds, "1");
    bool ok = true;
    for (size_t i = 0; ok && i < seeds.count; i++) {
        struct stimulus *stimulus = ARRAY_PUSH(builder->stimuli->items, builder->stimuli->count);
        uint64_t seed = strtoull(seeds.items[i], NULL, 10);
        stimulus->label = mem_format("%s%sseed %" PRIu64, name, name[0] ? ", " : "", seed);
        stimulus->frames = run.frames;
        stimulus->seed = seed;
        stimulus->buses = mem_alloc(builder->port_map->bus_count, sizeof *stimulus->buses);
        stimulus->streams = mem_alloc(builder->port_map->stream_count, sizeof *stimulus->streams);
        ok =
            clock_rates_make(&stimulus->clocks, builder->config, builder->port_map, name, 0, err) &&
            make_streams(builder, name, run.words, seed, stimulus, err) &&
            add_phases(builder, name, run.phases, err);
    }
    strings_free(&seeds);
    return ok;
}

bool stimuli_make(struct stimuli *stimuli, const struct config *config,
                  const struct port_map *port_map, const char *scratch, struct error *err)
{
    struct stimuli_builder builder = {stimuli, config, port_map, scratch};
    struct strings names = {0};
    *stimuli =
        (struct stimuli){.stream_count = port_map->stream_count, .bus_count = port_map->bus_count};
    strings_add(&names, "");
    for (size_t i = 0; i < config->entry_count; i++)
        if (!strings_contain(&names, config->entries[i].stimulus))
            strings_add(&names, config->entries[i].stimulus);
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        size_t first = stimuli->count;
        ok = make_for_seeds(&builder, names.items[i], err);
        for (size_t other = first + 1; other < stimuli->count; other++)
            stimuli->items[other].is_repeat = true;
    }
    if (stimuli->count == 1)
        stimuli->items[0].label[0] = '\0';
    strings_free(&names);
    return ok;
}

static void free_streams(struct stream_stimulus *streams, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(streams[i].word_file);
        free(streams[i].length_file);
        free(streams[i].packets.lengths);
    }
    free(streams);
}

void stimuli_free(struct stimuli *stimuli)
{
    for (size_t i = 0; i < stimuli->count; i++) {
        if (!stimuli->items[i].is_shifted_copy) {
            free_streams(stimuli->items[i].streams, stimuli->stream_count);
            bus_stimuli_free(stimuli->items[i].buses, stimuli->bus_count);
        }
        free(stimuli->items[i].label);
        free(stimuli->items[i].clocks.items);
    }
    free(stimuli->items);
    *stimuli = (struct stimuli){0};
}
