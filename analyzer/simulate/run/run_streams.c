#include "simulate/run/run_report.h"

#include "base/number.h"
#include "simulate/bus/bus_report.h"

#include <stdlib.h>

static void add_packet_notes(const struct mapped_stream *mapped, const struct packets *packets,
                             struct report *report)
{
    if (packets->count > packets->in_run)
        report_add_action(
            report,
            "The run has only the first %s packet%s of %s; %s frames in [run] to use them all.",
            number_grouped(packets->in_run).text, plural(packets->in_run), mapped->name,
            packets->is_captured ? "remove" : "raise");
    if (packets->link_type)
        report_add_note(report,
                        "The capture of %s is not of Ethernet: its link type is %s. Each packet is "
                        "taken with the header and the length that it has there.",
                        mapped->name, packets->link_type);
    if (packets->padded)
        report_add_note(
            report,
            "The capture of %s has only the start of %s packet%s. The rest is filled with zeros.",
            mapped->name, number_grouped(packets->padded).text, plural(packets->padded));
}

static void add_stream_notes(const struct testbench *bench, const struct run_result *result,
                             struct report *report)
{
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *stream = &result->streams[i];
        const char *name = bench->port_map.streams[i].name;
        if (!stream_has_own_words(&bench->port_map.streams[i]))
            continue;
        if (stream->words > stream->total)
            report_add_action(report,
                              "%s gave more than the %s word%s that the configuration expects.",
                              name, number_grouped(stream->total).text, plural(stream->total));
        if (stream->has_stopped && !stream->words)
            report_add_action(
                report, "No word came out of %s. If some should, give that output its 'words'.",
                name);
        struct config_query query = {"stream", name, bench->port_map.streams[i].group, NULL};
        if (bench->port_map.streams[i].is_data_late &&
            !config_find(bench->config, query, "read_latency"))
            report_add_note(report,
                            "Each word of %s is taken a cycle after its read, since only a read "
                            "loads its data. If that is wrong, give 'read_latency = 0'.",
                            name);
        add_packet_notes(&bench->port_map.streams[i], &bench->stimuli.items[0].streams[i].packets,
                         report);
        if (bench->stimuli.items[0].streams[i].file_words > stream->total)
            report_add_action(
                report,
                "The file of %s has more frames than the run; raise frames in [run] to "
                "use them all.",
                name);
    }
    for (size_t i = 0; i < result->gauge_count; i++)
        if (result->gauges[i].offers_in_reset && !result->gauges[i].resets &&
            bench->port_map.stream_count)
            report_add_action(
                report,
                "%s was offered words while it was still in reset, and lost them. Make "
                "the sources wait with settle_cycles in [run].",
                bench->gauges[i].name);
    for (size_t i = 0; i < result->gauge_count; i++)
        if (bench->gauges[i].mode == FIFO_WATCHED && result->ending == ENDED_IDLE &&
            result->gauges[i].abandoned_offers && !result->gauges[i].seen.overflows)
            report_add_action(
                report,
                "The writer of %s withdrew %s word%s that the FIFO was not ready for. A fork or an "
                "arbiter may do that; otherwise those words are lost. To find out, give each "
                "output the number of 'words' to expect.",
                bench->gauges[i].name, number_grouped(result->gauges[i].abandoned_offers).text,
                plural(result->gauges[i].abandoned_offers));
    if (bench->port_map.zeroed.count) {
        char *list = strings_summary(&bench->port_map.zeroed, 8);
        report_add_note(report,
                        "These inputs are tied to 0, as is AXI4-Stream's default: %s. To change "
                        "that, set them in [ports].",
                        list);
        free(list);
    }
}

void run_report_streams(const struct testbench *bench, const struct run_result *result,
                        struct report *report)
{
    static const struct column columns[] = {
        {.name = "name", .heading = "stream"},
        {.name = "direction"},
        {.name = "words"},
        {.name = "stall_cycles",
         .heading = "stalled",
         .help = "Cycles in which a word was on offer and not taken"},
        {.name = "last_cycle", .heading = "last word", .help = "The cycle of its last word"},
        {.name = "clock", .help = "The clock in which its stalls are counted", .detail = true},
    };
    struct table *table =
        report_add_table(report, "streams", "Streams", columns, COUNT_OF(columns));
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *stream = &result->streams[i];
        if (!stream_has_own_words(&bench->port_map.streams[i]))
            continue;
        TABLE_ADD_ROW(
            table, NULL, value_text(bench->port_map.streams[i].name),
            value_text(bench->port_map.streams[i].is_source ? "in" : "out"),
            value_count(stream->words), value_count(stream->stalled_cycles),
            value_if(stream->words, value_count(stream->moved_until - 1)),
            value_text(port_map_clock_name(&bench->port_map, bench->port_map.streams[i].clock)));
    }
    bus_report_table(&(struct bus_run){&bench->port_map, bench->stimuli.items, result->buses},
                     report);
    add_stream_notes(bench, result, report);
}
