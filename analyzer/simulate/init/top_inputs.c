#include "simulate/init/top_inputs.h"

#include "rtl/pin_names.h"
#include "rtl/signals/held_levels.h"
#include "rtl/signals/walk.h"
#include "simulate/init/ini_writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char USUALLY_HIGH[] =
    "(^|_)(en|enable|ce|clken|start|run|go|t?ready|rdy|continue)(_i|_in)?$|"
    "^(i_)?(en|enable)_|_ni?$";
static const char USUALLY_LOW[] = "test|scan|debug|dbg|loopback|bypass|pause|(^|_)(wr?|write|rd?|"
                                  "read)_en(_|$)|(^|_)(wr?|write)_en";

struct timing {
    struct strings clocks, resets;
    const char
        *inner_reset; /* what the last reset is called inside, if its own name does not tell */
};

static bool is_called(const char *(*find)(const struct strings *names), const char *name)
{
    struct strings one = {0};
    strings_add(&one, name);
    bool fits = find(&one) != NULL;
    strings_free(&one);
    return fits;
}

/* By its own name, or else by what it is wired to. */
static void classify(const struct netlist *netlist, size_t input, struct timing *timing)
{
    const char *name = netlist->variables[input].name, *inner_reset = NULL;
    bool is_clock = netlist->variables[input].is_clock;
    struct walk walk = {.netlist = netlist};
    walk_add(&walk, netlist_whole(netlist, input));
    for (struct step step; walk_next(&walk, &step);) {
        const struct netlist_variable *copy = &netlist->variables[step.far.variable];
        if (step.flow->kind != FLOW_COPY || step.flow->is_clocked || !step.flow->is_pin)
            continue;
        is_clock |= copy->is_clock;
        inner_reset = !inner_reset && pin_is_usual_reset(copy->name) ? copy->name : inner_reset;
        walk_add(&walk, step.far);
    }
    walk_free(&walk);
    if (is_called(pin_find_reset, name) && !pin_name_matches("busy|done|req|count", name)) {
        strings_add(&timing->resets, name);
    } else if (is_clock ||
               (is_called(pin_find_clock, name) && !pin_name_matches("_(en|sel|div)", name))) {
        strings_add(&timing->clocks, name);
    } else if (inner_reset && !timing->resets.count) {
        strings_add(&timing->resets, name);
        timing->inner_reset = inner_reset;
    }
}

static void write_polarity(struct text *out, const struct netlist *netlist,
                           const struct timing *timing)
{
    struct bit_span reset;
    bool is_low = false;
    if (timing->resets.count == 1 &&
        netlist_find_signal(netlist, 0, timing->resets.items[0], &reset) &&
        reset_level_by_use(netlist, reset.variable, &is_low)) {
        text_format(out, "reset_active = %s", is_low ? "low" : "high");
        ini_end_line(out, "found from how the RTL uses it");
    } else if (timing->inner_reset && timing->resets.count == 1) {
        text_format(out, "reset_active = %s",
                    pin_is_low_reset(timing->inner_reset) ? "low" : "high");
        ini_end_line(out, "check: it is wired to a port called %s", timing->inner_reset);
    } else if (timing->resets.count == 1) {
        text_format(out, "reset_active = %s",
                    pin_is_low_reset(timing->resets.items[0]) ? "low" : "high");
        ini_end_line(out, "guessed from its name");
    }
}

static bool is_doubled(const char *clock)
{
    return pin_name_matches("2x|x2", clock);
}

static void write_clocks(struct text *out, const struct strings *clocks, const char *main)
{
    bool has_unrelated = false;
    for (size_t i = 0; i < clocks->count; i++)
        has_unrelated |= strcmp(clocks->items[i], main) != 0 && !is_doubled(clocks->items[i]);
    text_format(out, "\n[clock %s]\nmhz = 100%s", main, has_unrelated ? " guess" : "");
    ini_end_line(out, "check: the frequency of the main clock");
    for (size_t i = 0; i < clocks->count; i++) {
        bool is_locked = is_doubled(clocks->items[i]);
        if (strcmp(clocks->items[i], main) == 0)
            continue;
        text_format(out, "\n[clock %s]\n%s", clocks->items[i],
                    is_locked ? "multiple = 2" : "mhz = 100 guess");
        ini_end_line(out,
                     is_locked ? "check: how many times as fast as %s"
                               : "check: its frequency; or its 'multiple', if it is locked to %s",
                     main);
    }
}

bool top_inputs_write_timing(struct text *out, const struct netlist *netlist, struct error *err)
{
    const struct netlist_instance *top = &netlist->instances[0];
    struct timing timing = {0};
    struct strings main = {0};
    for (size_t i = 0; i < top->port_count; i++)
        if (top->ports[i].direction == DIRECTION_INPUT &&
            netlist_whole(netlist, top->ports[i].variable).width == 1 &&
            netlist->variables[top->ports[i].variable].is_bits)
            classify(netlist, top->ports[i].variable, &timing);
    const char *usual = pin_find_clock(&timing.clocks);
    if (timing.clocks.count)
        strings_add(&main, usual ? usual : timing.clocks.items[0]);
    bool ok = ini_list(out, "clock", &main, err) && ini_list(out, "reset", &timing.resets, err);
    write_polarity(out, netlist, &timing);
    if (timing.clocks.count > 1)
        write_clocks(out, &timing.clocks, main.items[0]);
    strings_free(&main);
    strings_free(&timing.clocks);
    strings_free(&timing.resets);
    return ok;
}

/* An interface of the top's own has no plain ports beside it. */
static bool is_interface_port(const struct netlist *netlist,
                              const struct netlist_instance *instance)
{
    const struct netlist_instance *top = &netlist->instances[0];
    size_t length = strcspn(instance->name, "[");
    if (instance->parent != 0 || netlist->modules[instance->module].kind != MODULE_INTERFACE)
        return false;
    for (size_t i = 0; i < top->port_count; i++)
        if (strncmp(top->ports[i].name, instance->name, length) == 0 &&
            top->ports[i].name[length] == '_')
            return true;
    return false;
}

void top_inputs_write_interfaces(struct text *out, const struct netlist *netlist)
{
    struct strings seen = {0};
    for (const struct netlist_instance *port = netlist->instances;
         port < netlist->instances + netlist->instance_count; port++) {
        char *name = mem_strndup(port->name, strcspn(port->name, "["));
        struct text values = {0};
        bool is_new = is_interface_port(netlist, port) && !strings_contain(&seen, name);
        for (size_t i = 0; is_new && i < port->variable_count; i++) {
            const struct netlist_variable *variable = &netlist->variables[port->first_variable + i];
            if (variable->is_parameter && variable->has_value && !variable->is_local)
                text_format(&values, " %s=%" PRId64, variable->name, variable->value);
        }
        if (values.length)
            ini_comment(out, "Check: the interface %s has%s. Set one as in 'parameters = %s.%.*s'.",
                        name, values.data, name, (int)strcspn(values.data + 1, " "),
                        values.data + 1);
        strings_adopt(&seen, name);
        text_free(&values);
    }
    strings_free(&seen);
}

static size_t common_length(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

/* Of the inputs with packets, that with the most similar name; or NULL. */
static const char *find_packets_for(const struct port_map *port_map,
                                    const struct mapped_stream *header)
{
    const char *found = NULL;
    for (const struct mapped_stream *other = port_map->streams;
         other < port_map->streams + port_map->stream_count; other++)
        if (other->is_source && other->last.width && other->valid.width &&
            (!strchr(other->name, '.') || strchr(header->name, '.')) &&
            (!found ||
             common_length(other->group, header->group) > common_length(found, header->group)))
            found = other->group;
    return found;
}

static void write_per_packet(struct text *out, const struct port_map *port_map,
                             const struct mapped_stream *stream)
{
    static const char header[] = "hdr|head|meta|desc|cmd|len|(^|_)(ctrl|key|tag|ts|info)(_|$)";
    const char *packets = stream->last.width ? NULL : find_packets_for(port_map, stream);
    bool is_header = pin_name_matches(header, stream->group);
    if (!packets)
        return;
    text_format(out, "%sper_packet = ", is_header ? "" : "; ");
    ini_pattern(out, packets);
    ini_end_line(out, is_header ? "check: one word for each packet, as a header has"
                                : "if it has one word for each packet, as a header has");
}

static void write_stream(struct text *out, const struct port_map *port_map,
                         const struct mapped_stream *stream, uint64_t output_words)
{
    const struct port *ports = port_map->ports->items;
    text_append(out, "\n[stream ");
    ini_pattern(out, stream->group);
    text_append(out, "]");
    ini_end_line(out, "an %s, found by %s%s%s", stream->is_source ? "input" : "output",
                 ports[stream->valid.port].name,
                 !stream->ready.width             ? ", with no ready"
                 : stream->kind == STREAM_STROBED ? " and "
                                                  : "",
                 stream->kind == STREAM_STROBED ? ports[stream->ready.port].name : "");
    if (stream->is_source)
        write_per_packet(out, port_map, stream);
    if (!stream->is_source && stream->is_valid_low) {
        text_append(out, "; read_latency = 1");
        ini_end_line(out, "if a word follows its read, and the RTL does not show that");
    }
    if (!stream->is_source && output_words) {
        text_format(out, "words = %" PRIu64 "\n", output_words);
        return;
    }
    if (stream->is_source && stream->last.width) {
        text_append(out, "; packet_words = 1..256");
        ini_end_line(out, "your packet lengths; without them, no packet buffer shrinks");
        text_append(out, "; packet_bytes = 64..1518");
        ini_end_line(out, "the same in bytes; or data = a pcap file");
    }
    if (!stream->is_source && stream->ready.width) {
        text_append(out, "; max_pause = 16");
        ini_end_line(out, "its longest stall in cycles, if a FIFO must absorb stalls");
    }
    text_append(out, stream->is_source ? "; idle_percent = 20" : "; words = run.words");
    ini_end_line(out, stream->is_source
                          ? "default: random words at full rate"
                          : "words to expect per frame, so that a lost one is noticed");
}

static void explain_no_source(struct text *out, const struct progress *progress)
{
    text_append(out, "\n");
    ini_comment(out, "No input stream was found. If the top has one, name its valid, ready and "
                     "payload in a section [stream NAME], and take them out of [ports].");
    progress_say(progress, "Found no input stream, so this runs only if the design starts by "
                           "itself; see the comments");
}

static void write_run(struct text *out, const struct port_map *port_map,
                      struct known_lengths lengths, const struct progress *progress)
{
    bool has_sources = false, has_packets = false, has_calls = false;
    for (size_t i = 0; i < port_map->stream_count; i++) {
        has_sources |= port_map->streams[i].is_source;
        has_packets |= port_map->streams[i].is_source && port_map->streams[i].last.width;
        has_calls |= port_map->streams[i].is_control;
    }
    if (has_calls) {
        text_append(out, "\n[run]\nframes = 4");
        ini_end_line(out, "each frame is one call of the kernel");
    } else if (lengths.input) {
        text_format(out, "\n[run]\nwords = %" PRIu64, lengths.input);
        ini_end_line(out, "a frame, by the ONNX model");
        text_append(out, "frames = 4\n");
    } else if (has_sources) {
        text_format(out, "\n[run]\nwords = %" PRIu64, has_packets ? lengths.packet : 4096);
        ini_end_line(out, "check: words per %s; the depths are sized for this traffic",
                     has_packets ? "packet" : "frame");
        text_format(out, "frames = %d\n", has_packets ? 128 : 4);
    } else if (port_map->clock_count) {
        explain_no_source(out, progress);
    }
}

void top_inputs_write_streams(struct text *out, const struct port_map *port_map,
                              struct known_lengths lengths, const struct progress *progress)
{
    write_run(out, port_map, lengths, progress);
    for (size_t i = 0; i < port_map->stream_count; i++)
        if (!port_map->streams[i].is_control && !stream_is_bus(&port_map->streams[i]) &&
            (!i || strcmp(port_map->streams[i].group, port_map->streams[i - 1].group) != 0))
            write_stream(out, port_map, &port_map->streams[i], lengths.output);
}

static void write_value(struct text *out, const struct port_map *port_map, size_t number)
{
    const struct port *port = &port_map->ports->items[number];
    uint64_t value = port->width == 1 && pin_name_matches(USUALLY_HIGH, port->usual_name) &&
                     !pin_name_matches(USUALLY_LOW, port->usual_name) &&
                     !string_starts_with(port->name, "EN_");
    for (size_t i = 0; i < port_map->tie_count; i++)
        value = port_map->ties[i].bits.port == number ? port_map->ties[i].limbs[0] : value;
    if (value == UINT64_MAX)
        text_append(out, " = ones");
    else
        text_format(out, value > 1 ? " = 0x%" PRIx64 : " = %" PRIu64, value);
    if (!port_map->tied[number] || port_map_is_guessed(port_map, number))
        text_append(out, " guess");
}

void top_inputs_write_ties(struct text *out, const struct port_map *port_map,
                           const struct progress *progress)
{
    const char *heading =
        "\n[ports]\n"
        "; Check: each of these inputs is tied to this value for the whole run. Write your own\n"
        "; value, or the largest that you use, and remove 'guess'. While a number is a guess,\n"
        "; minimize may leave every depth unchanged.\n";
    for (size_t i = 0; i < port_map->ports->count; i++) {
        const struct port *port = &port_map->ports->items[i];
        bool is_left = port->direction != PORT_OUTPUT && !port->is_split &&
                       (!port_map->claimed[i] || port_map->tied[i]);
        if (is_left && !port->is_bits)
            progress_say(
                progress,
                "This configuration cannot run, since nothing can drive the input %s, which "
                "is not made of bits; leave it out in a wrapper",
                port->name);
        if (!is_left || !port->is_bits)
            continue;
        text_append(out, heading);
        heading = "";
        bool is_sideband = strings_contain(&port_map->zeroed, port->name);
        text_append(out, is_sideband ? "; " : "");
        ini_pattern(out, port->name);
        write_value(out, port_map, i);
        ini_end_line(out, "%" PRIu64 " bit%s%s", port->width, plural(port->width),
                     is_sideband ? "; default: 0, and random in stress traffic" : "");
    }
}
