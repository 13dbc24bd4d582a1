#include "simulate/stimulus/stream_lanes.h"

#include "rtl/pin_names.h"

#include <inttypes.h>

static bool take_pin(const struct port_map *port_map, size_t port, uint64_t lane, uint64_t lanes,
                     struct bits *pin)
{
    *pin = port_map_share(port_map, port, lane, lanes);
    return port == INDEX_NONE || pin->width == 1;
}

/* The field whose name matches, if it has a bit for each lane of the data. */
static struct bits find_qualifier(const struct port_map *port_map,
                                  const struct mapped_stream *stream, const char *pattern)
{
    struct bits found = {0};
    for (size_t i = 1; i < stream->field_count; i++) {
        const struct port *port = &port_map->ports->items[stream->fields[i].port];
        if (pin_name_matches(pattern, port->usual_name) &&
            stream->fields[i - 1].port != stream->fields[i].port &&
            stream->fields[1].port != stream->fields[0].port &&
            stream->fields[0].width % stream->fields[i].width == 0)
            found = stream->fields[i];
    }
    return found;
}

bool stream_lanes_add(struct port_map *port_map, const struct stream_group *group, const char *path,
                      struct error *err)
{
    const struct port *valid = &port_map->ports->items[group->valid];
    uint64_t lanes = valid->width * valid->elements;
    bool ok = true;
    for (uint64_t lane = 0; ok && lane < lanes; lane++) {
        struct mapped_stream *stream = ARRAY_PUSH(port_map->streams, port_map->stream_count);
        stream->name =
            lanes > 1 ? mem_format("%s.%" PRIu64, group->name, lane) : mem_strdup(group->name);
        stream->group = mem_strdup(group->name);
        stream->is_source = valid->direction == PORT_INPUT;
        stream->is_control = group->is_control;
        stream->is_valid_low = group->is_valid_low;
        stream->is_ready_low = group->is_ready_low;
        stream->is_strobe = group->is_strobe;
        stream->is_data_late = group->is_data_late;
        if (group->is_valid_low || group->is_ready_low || group->is_strobe || group->is_data_late)
            stream->kind = STREAM_STROBED;
        ok = take_pin(port_map, group->valid, lane, lanes, &stream->valid) &&
             take_pin(port_map, group->ready, lane, lanes, &stream->ready) &&
             take_pin(port_map, group->last, lane, lanes, &stream->last);
        for (size_t i = 0; ok && i < group->payload_count; i++)
            ok = port_map_add_share(port_map, group->payload[i], lane, lanes, &stream->fields,
                                    &stream->field_count);
        for (size_t i = 0; i < stream->field_count; i++)
            if (stream->fields[i].port == group->output_last && stream->fields[i].width == 1)
                stream->last = stream->fields[i];
        stream->user = port_map_share(port_map, group->zeroed[0], lane, lanes);
        stream->id = port_map_share(port_map, group->zeroed[1], lane, lanes);
        stream->destination = port_map_share(port_map, group->zeroed[2], lane, lanes);
        stream->keep = stream->is_source
                           ? port_map_share(port_map, group->keep, lane, lanes)
                           : find_qualifier(port_map, stream, "(^|_)t?keep(_o|_out)?$");
        stream->strobe = stream->is_source
                             ? port_map_share(port_map, group->strobe, lane, lanes)
                             : find_qualifier(port_map, stream, "(^|_)t?strb(_o|_out)?$");
    }
    return ok || error_at(err, path, 0,
                          "the ports of the stream %s do not divide evenly among the %" PRIu64
                          " bit%s of %s, each of which is a stream; give each stream one bit of "
                          "valid, ready and last, or tie the odd port in [ports]",
                          group->name, lanes, plural(lanes), valid->name);
}
