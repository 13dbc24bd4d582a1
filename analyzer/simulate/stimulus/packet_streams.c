#include "simulate/stimulus/packet_streams.h"

#include "base/os/output.h"
#include "simulate/stimulus/capture.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The runs that check a run have up to so many times its frames. */
enum { LONGEST_CHECK = 4 };

struct packet_stream {
    const struct config *config;
    struct config_query query;
    const struct mapped_stream *mapped;
    struct stream_stimulus *stream;
    const struct config_entry *lengths, *file; /* NULL where not given */
};

static const struct config_entry *find_given(const struct packet_stream *one, const char *key)
{
    const struct config_entry *entry = config_find(one->config, one->query, key);
    return entry && entry->value[0] ? entry : NULL;
}

static struct packet_stream stream_at(struct stimulus *stimulus, const struct config *config,
                                      const char *name, const struct port_map *port_map, size_t i)
{
    const struct mapped_stream *mapped = &port_map->streams[i];
    struct packet_stream one = {config,
                                {"stream", mapped->name, mapped->group, name},
                                mapped,
                                .stream = &stimulus->streams[i]};
    if (!mapped->is_control && stream_has_own_words(mapped)) {
        const struct config_entry *bytes = find_given(&one, "packet_bytes"),
                                  *words = find_given(&one, "packet_words");
        /* A stimulus's own wins, and otherwise the later. */
        bool is_one_own = words && bytes && !words->stimulus[0] != !bytes->stimulus[0];
        one.lengths =
            words && (!bytes || (is_one_own ? words->stimulus[0] : words > bytes)) ? words : bytes;
        one.file = find_given(&one, mapped->is_source ? "data" : "expect");
    }
    return one;
}

static bool are_side_by_side(const struct config_entry *a, const struct config_entry *b)
{
    return a && b && !a->line == !b->line && strcmp(a->name, b->name) == 0 &&
           strcmp(a->stimulus, b->stimulus) == 0;
}

/* Packets take the place of `words` from a pattern or from the base of a stimulus or --set. */
static bool check_keys(const struct packet_stream *one, const struct config_entry *entry,
                       struct error *err)
{
    const struct config_entry *words = find_given(one, "words");
    const struct config_entry *bytes = find_given(one, "packet_bytes");
    if (one->lengths && one->file)
        return config_error(err, one->lengths, "%s has both %s and a file in %s; keep one of them",
                            one->mapped->name, one->lengths->key, one->file->key);
    if (are_side_by_side(bytes, find_given(one, "packet_words")))
        return config_error(err, bytes,
                            "%s has both packet_bytes and packet_words; keep one of them",
                            one->mapped->name);
    return !are_side_by_side(words, entry) ||
           config_error(err, words,
                        "each frame of %s is a packet, as long as its %s says; remove words",
                        one->mapped->name, entry->key);
}

static bool check_ports(const struct packet_stream *one, const struct config_entry *entry,
                        struct error *err)
{
    const struct mapped_stream *mapped = one->mapped;
    if (!mapped->last.width)
        return config_error(err, entry,
                            "%s has no tlast to end a packet; name its port with 'last' in "
                            "[stream %s], and take it out of [ports]",
                            mapped->name, mapped->group);
    if (strcmp(entry->key, "packet_words") == 0)
        return true;
    uint64_t width = mapped->fields ? mapped->fields[0].width : 0;
    if (!width || width % 8 ||
        (mapped->field_count > 1 && mapped->fields[1].port == mapped->fields[0].port))
        return config_error(err, entry,
                            "the data of %s is not one vector of whole bytes, so it cannot carry "
                            "packets; name that port first in 'payload', or use packet_words",
                            mapped->name);
    one->stream->packets.word_bytes = width / 8;
    uint64_t lanes = MAX(mapped->keep.width, 1), strobes = MAX(mapped->strobe.width, 1);
    return (width / 8 % lanes == 0 && width / 8 % strobes == 0) ||
           config_error(err, entry,
                        "the bits of the tkeep or tstrb of %s do not divide its %" PRIu64
                        " byte%s; use packet_words",
                        mapped->name, width / 8, plural(width / 8));
}

/* An output's sidebands are not in a capture, and an input's are sent as 0. */
static bool read_capture(const struct packet_stream *one, uint64_t most, char *converted,
                         struct error *err)
{
    struct stream_stimulus *stream = one->stream;
    stream->word_file = converted;
    for (size_t i = 0;
         i < (one->mapped->is_source ? one->mapped->field_count : MIN(one->mapped->field_count, 1));
         i++)
        stream->word_limbs += (one->mapped->fields[i].width + 63) / 64;
    return check_keys(one, one->file, err) && check_ports(one, one->file, err) &&
           capture_convert(one->file->value, most, stream->word_limbs, converted, &stream->packets,
                           err);
}

/* Not by the stream's name, so that an output with the same lengths expects the same packets. */
static bool draw_lengths(const struct packet_stream *one, uint64_t frames, uint64_t seed,
                         struct error *err)
{
    return check_keys(one, one->lengths, err) && check_ports(one, one->lengths, err) &&
           (packets_draw(&one->stream->packets, one->lengths->value, frames, seed, err) ||
            config_error(err, one->lengths, "%s", err->message));
}

bool packet_stream_save(struct stream_stimulus *stream, char *path, struct error *err)
{
    const struct packets *packets = &stream->packets;
    stream->length_file = path;
    stream->frame_words = packets_words(packets, 1);
    stream->is_default_length = false;
    return output_write_file(path, packets->lengths, packets->count * sizeof *packets->lengths,
                             err);
}

/* With packets on every input, nothing has the length run.words. */
static bool check_outputs(const struct stimulus *stimulus, const struct config *config,
                          const char *name, const struct port_map *port_map, struct error *err)
{
    const struct mapped_stream *counted = NULL;
    bool has_packets = false, has_frames = false;
    for (size_t i = 0; i < port_map->stream_count; i++) {
        const struct stream_stimulus *stream = &stimulus->streams[i];
        if (port_map->streams[i].is_source)
            *(stream->packets.count ? &has_packets : &has_frames) = true;
        else if (!stream->packets.count && stream->settings.words == SETTING_RUN_WORDS)
            counted = &port_map->streams[i];
    }
    return !counted || !has_packets || has_frames ||
           config_error(
               err,
               config_find(config,
                           (struct config_query){"stream", counted->name, counted->group, name},
                           "words"),
               "the input is packets, which are not run.words long; give %s the same "
               "packet_bytes or packet_words, or the capture as expect, in place of words",
               counted->name);
}

bool packet_streams_make(struct stimulus *stimulus, const struct config *config, const char *name,
                         const struct port_map *port_map, uint64_t seed, const char *stem,
                         struct error *err)
{
    bool has_frames = config_find(config, (struct config_query){.section = "run", .stimulus = name},
                                  "frames"),
         ok = true;
    uint64_t captured = 0, most = has_frames ? LONGEST_CHECK * stimulus->frames : UINT64_MAX;
    for (size_t i = 0; ok && i < port_map->stream_count; i++) {
        struct packet_stream one = stream_at(stimulus, config, name, port_map, i);
        if (one.file && capture_is_one(one.file->value))
            ok = read_capture(&one, most, mem_format("%s-%zu", stem, i), err);
        captured = MAX(captured, one.mapped->is_source ? one.stream->packets.count : 0);
    }
    stimulus->frames = has_frames || !captured ? stimulus->frames : captured;
    for (size_t i = 0; ok && i < port_map->stream_count; i++) {
        struct packet_stream one = stream_at(stimulus, config, name, port_map, i);
        uint64_t seeds[] = {seed, one.stream->settings.seed};
        struct packets *packets = &one.stream->packets;
        packets->in_run = has_frames || !packets->is_captured ? stimulus->frames : packets->count;
        ok = (!one.lengths ||
              draw_lengths(&one, stimulus->frames, hash_bytes(seeds, sizeof seeds, 0), err)) &&
             (!packets->count ||
              packet_stream_save(one.stream, mem_format("%s-%zu-lengths", stem, i), err));
    }
    return ok && check_outputs(stimulus, config, name, port_map, err);
}
