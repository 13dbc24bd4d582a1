#include "simulate/run/run_traffic.h"

#include "base/number.h"
#include "base/os/path.h"
#include "simulate/bus/bus_report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_stated_in(const struct port_map *map, const struct stimulus *stimulus, size_t number)
{
    const struct stream_stimulus *stream = &stimulus->streams[number];
    const struct stream_settings *given = &stream->settings;
    if (stream_is_link(&map->streams[number]))
        return true;
    if (map->streams[number].kind == STREAM_READS)
        return stimulus->buses[map->streams[number].bus].memory.latency != SETTING_NOT_GIVEN;
    if (map->streams[number].is_source)
        return stream->packets.count || stream->word_file || given->per_packet;
    bool is_stated = given->max_pause != SETTING_NOT_GIVEN || given->interval > 1 ||
                     given->backpressure_percent > 0 || given->frame_gap || !given->stallable;
    for (size_t i = 0; i < map->stream_count; i++)
        is_stated |= map->streams[i].is_source && !stimulus->streams[i].settings.stallable;
    return is_stated;
}

bool run_traffic_is_stated(const struct testbench *bench, size_t stream)
{
    for (size_t i = 0; i < bench->stimuli.count; i++)
        if (is_stated_in(&bench->port_map, &bench->stimuli.items[i], stream))
            return true;
    return false;
}

static void describe_amount(const struct mapped_stream *mapped,
                            const struct stream_stimulus *stream, uint64_t frames,
                            struct text *text)
{
    const struct packets *packets = &stream->packets;
    if (!packets->count) {
        text_format(text, "%s %s%s of %s word%s", number_grouped(frames).text,
                    mapped->last.width ? "packet" : "frame", plural(frames),
                    number_grouped(stream->frame_words).text, plural(stream->frame_words));
        return;
    }
    uint32_t least = UINT32_MAX, most = 0;
    for (size_t i = 0; i < MIN(packets->count, packets->in_run); i++) {
        least = MIN(least, packets->lengths[i]);
        most = MAX(most, packets->lengths[i]);
    }
    text_format(text, "%s packet%s of ", number_grouped(packets->in_run).text,
                plural(packets->in_run));
    if (least < most)
        text_format(text, "%s to ", number_grouped(least).text);
    text_format(text, "%s %s%s", number_grouped(most).text, packets->word_bytes ? "byte" : "word",
                plural(most));
}

/* Gives whether it has any. */
static bool describe_pace(const struct stream_stimulus *stream, bool is_source, struct text *text)
{
    const struct stream_settings *given = &stream->settings;
    double percent = is_source ? given->idle_percent : given->backpressure_percent;
    uint64_t pause = is_source ? 0 : stream_max_pause(stream);
    size_t length = text->length;
    if (given->interval > 1)
        text_format(text, ", a word every %s cycles", number_grouped(given->interval).text);
    if (percent > 0)
        text_format(text, ", %s in %g%% of cycles", is_source ? "idle" : "stalled", percent);
    if (given->frame_gap)
        text_format(text, ", %s cycle%s between frames", number_grouped(given->frame_gap).text,
                    plural(given->frame_gap));
    if (pause)
        text_format(text, ", pauses of up to %s cycle%s", number_grouped(pause).text,
                    plural(pause));
    if (given->start)
        text_format(text, ", from cycle %s", number_grouped(given->start).text);
    return text->length > length;
}

/* The caller frees it. */
static char *describe_stream(const struct mapped_stream *mapped,
                             const struct stream_stimulus *stream, uint64_t frames)
{
    const struct stream_settings *given = &stream->settings;
    struct text text = {0};
    if (mapped->is_control)
        return mem_format("%s call%s", number_grouped(frames).text, plural(frames));
    if (mapped->kind == STREAM_LINK_INPUT)
        return mem_format("the words of %s, %s cycle%s later", given->from,
                          number_grouped(given->delay).text, plural(given->delay));
    if (given->per_packet)
        text_format(&text, "a word for each packet of %s", given->per_packet);
    else if (stream->frame_words == SETTING_NOT_GIVEN)
        text_append(&text, "any number of words");
    else
        describe_amount(mapped, stream, frames, &text);
    if (stream->word_file)
        text_format(&text, ", %s %s", mapped->is_source ? "from" : "as in",
                    path_name(mapped->is_source ? given->data : given->expect));
    else if (mapped->is_source)
        text_append(&text, given->pattern ? ", counting" : ", random");
    if (!describe_pace(stream, mapped->is_source, &text))
        text_append(&text, mapped->is_source ? ", at full rate" : ", always ready");
    text_append(&text, given->stallable ? "" : ", cannot wait");
    return text_take(&text);
}

static bool is_tied_by_user(const struct config *config, const char *port)
{
    for (const struct config_entry *entry = config->entries;
         entry < config->entries + config->entry_count; entry++)
        if (entry->key && strcmp(entry->section, "ports") == 0 &&
            config_name_matches(entry->key, port))
            return true;
    return false;
}

static void list_ties(const struct config *config, const struct port_map *map,
                      struct traffic_list *list)
{
    for (const struct tie *tie = map->ties; tie < map->ties + map->tie_count; tie++) {
        const char *name = map->ports->items[tie->bits.port].name;
        bool is_marked = false; /* by its stream, which drives it lane by lane */
        for (size_t i = 0; i < map->stream_count; i++)
            is_marked |=
                (map->streams[i].keep.width && map->streams[i].keep.port == tie->bits.port) ||
                (map->streams[i].strobe.width && map->streams[i].strobe.port == tie->bits.port);
        bool is_last = true;
        for (const struct tie *later = tie + 1; later < map->ties + map->tie_count; later++)
            is_last &= later->bits.port != tie->bits.port;
        if (is_marked || !is_last)
            continue;
        struct text words = {0};
        size_t limbs = (tie->bits.width + 63) / 64;
        while (limbs > 1 && !tie->limbs[limbs - 1])
            limbs--;
        text_format(&words,
                    limbs == 1 && tie->limbs[0] < 0x1000 ? "tied to %" PRIu64
                                                         : "tied to 0x%" PRIx64,
                    tie->limbs[limbs - 1]);
        while (--limbs)
            text_format(&words, "%016" PRIx64, tie->limbs[limbs - 1]);
        *ARRAY_PUSH(list->items, list->count) = (struct traffic_item){
            "", name, "tie", text_take(&words), !tie->is_guess && is_tied_by_user(config, name)};
    }
}

void run_traffic_list(const struct testbench *bench, bool is_for_sim, struct traffic_list *list)
{
    const struct port_map *map = &bench->port_map;
    size_t listed = 0, count = is_for_sim ? 1 : bench->stimuli.count;
    for (size_t i = 0; i < bench->stimuli.count; i++)
        listed += !bench->stimuli.items[i].is_shifted_copy;
    for (const struct stimulus *stimulus = bench->stimuli.items;
         stimulus < bench->stimuli.items + count; stimulus++) {
        for (size_t i = 0; !stimulus->is_shifted_copy && i < map->stream_count; i++) {
            struct stream_stimulus stream = stimulus->streams[i];
            if (stream_is_bus(&map->streams[i]) || map->streams[i].kind == STREAM_LINK_OUTPUT)
                continue;
            stream.settings.max_pause = is_for_sim ? SETTING_NOT_GIVEN : stream.settings.max_pause;
            *ARRAY_PUSH(list->items, list->count) =
                (struct traffic_item){listed > 1 ? stimulus->label : "", map->streams[i].name,
                                      map->streams[i].is_source ? "input" : "output",
                                      describe_stream(&map->streams[i], &stream, stimulus->frames),
                                      is_stated_in(map, stimulus, i)};
        }
        for (size_t i = 0; !stimulus->is_shifted_copy && i < map->bus_count; i++)
            *ARRAY_PUSH(list->items, list->count) = (struct traffic_item){
                listed > 1 ? stimulus->label : "", map->buses[i].name,
                map->buses[i].is_master ? "memory" : "registers", bus_describe(map, stimulus, i),
                !bus_assumes_latency(&map->buses[i], &stimulus->buses[i]) &&
                    !stimulus->buses[i].script.first_guess};
    }
    list_ties(bench->config, map, list);
}

void run_traffic_report(const struct testbench *bench, struct report *report)
{
    struct traffic_list list = {0};
    run_traffic_list(bench, true, &list);
    traffic_list_report(&list, report);
    traffic_list_free(&list);
}
