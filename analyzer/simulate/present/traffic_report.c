/* The traffic that an answer holds for, and what it gives up. */
#include "simulate/present/presentation.h"

#include "base/number.h"
#include "base/utf8.h"

#include <stdlib.h>

/* The kinds that the design's ports allow. */
static const char *name_stress(const struct backend *backend)
{
    bool has_inputs = false, has_packets = false, can_stall = false;
    for (const struct backend_stream *stream = backend->streams;
         stream < backend->streams + backend->stream_count; stream++) {
        has_inputs |= stream->is_input;
        *(stream->is_input ? &has_packets : &can_stall) |= stream->can_vary;
    }
    if (!has_inputs)
        return can_stall ? "stalls and pauses" : "a longer run";
    if (has_packets)
        return can_stall ? "stalls, pauses, gaps, long and short packets, and extreme data"
                         : "gaps, long and short packets, and extreme data";
    return can_stall ? "stalls, pauses, gaps and extreme data" : "gaps and extreme data";
}

static struct value limit_value(uint64_t limit)
{
    return limit == NO_LIMIT ? value_text("no limit seen") : value_count(limit);
}

static bool is_reduced(const struct tolerance *row)
{
    return row->patched < row->written;
}

/* "packets of up to 64 words at s_axis". The caller frees it. */
static char *describe_limit(const struct tolerance *row)
{
    return mem_format("%s of up to %s %s%s at %s",
                      row->is_of_packets      ? "packets"
                      : row->stream->is_input ? "gaps"
                                              : "pauses",
                      number_grouped(row->patched).text, row->is_of_packets ? "word" : "cycle",
                      plural(row->patched), row->stream->name);
}

static void add_tolerance(const struct presentation *shown, struct report *report)
{
    static const struct column columns[] = {
        {.name = "condition",
         .help = "The longest packet in words, the longest pause of a sink or gap of a source with "
                 "no loss in cycles, or the "
                 "cycles of the run when each sink stalls half of the time"},
        {.name = "stream"},
        {.name = "as_written", .heading = "original"},
        {.name = "patched"},
        {.name = "tried",
         .heading = "tried up to",
         .help = "What the patched design was seen to pass. It is enough to fill every FIFO twice, "
                 "unless that would take too long"},
    };
    const struct answer *answer = shown->answer;
    bool is_written = answer->written.first;
    struct table *table = REPORT_ADD_TABLE(report, "tolerance", "Traffic limits", columns, 12);
    table->leads = true;
    if (answer->flipped) {
        char *note = mem_format("Measured with %s at %d, the other value of that guess.",
                                answer->flipped->name, answer->flipped->other_value);
        table_set_note(table, note);
        free(note);
    }
    for (const struct tolerance *row = answer->tolerances;
         row < answer->tolerances + answer->tolerance_count; row++)
        TABLE_ADD_ROW(table, NULL,
                      value_text(row->is_of_packets      ? "longest packet"
                                 : row->stream->is_input ? "longest gap"
                                                         : "longest pause"),
                      value_text(row->stream->name),
                      value_if(is_written, limit_value(row->written)),
                      value_emphasised(limit_value(row->patched),
                                       is_reduced(row) ? EMPHASIS_BAD : EMPHASIS_NONE),
                      value_if(row->patched == NO_LIMIT, value_count(row->tried)));
    if (answer->stalled_cycles[0] || answer->stalled_cycles[1])
        TABLE_ADD_ROW(table, NULL, value_text("cycles under a stalling sink"), value_null(),
                      value_if(answer->stalled_cycles[0], value_count(answer->stalled_cycles[0])),
                      value_if(answer->stalled_cycles[1], value_count(answer->stalled_cycles[1])),
                      value_null());
}

void present_left_settings(const struct design *design, struct report *report)
{
    for (const struct depth_setting *setting = design->settings;
         setting < design->settings + design->setting_count; setting++) {
        char *place = setting->has_origin ? setting_describe(setting) : mem_strdup("Its depth");
        if (setting->why_left)
            report_add_finding(report, "left_as_written", SEVERITY_INFO,
                               design_setting_name(design, setting), "%s stays at %s. %s", place,
                               number_grouped(setting_number(setting, setting->written)).text,
                               setting->why_left);
        free(place);
    }
}

/* A gauge has no depth as written to be left at. */
static void warn_of_assumptions(const struct presentation *shown, struct report *report)
{
    const struct backend *backend = shown->answer->problem->backend;
    bool has_gauges = false;
    for (size_t i = 0; i < shown->design->setting_count; i++)
        has_gauges |= !shown->design->settings[i].written && !shown->design->settings[i].is_fixed;
    if (has_gauges && backend->assumed_latency)
        report_add_finding(report, "traffic_limit", SEVERITY_WARNING, backend->assumed_memory,
                           "The gauges are sized for a memory latency of %s cycles, which is only "
                           "a guess. Give the real one as 'latency' in [memory %s].",
                           number_grouped(backend->assumed_latency).text, backend->assumed_memory);
    if (has_gauges && backend->guess)
        report_add_finding(report, "traffic_limit", SEVERITY_WARNING, backend->guess,
                           "The depths that the gauges need may depend on %s. To settle it, %s.",
                           backend->guess_cause, backend->guess_remedy);
}

static void add_findings(const struct presentation *shown, struct report *report)
{
    const struct answer *answer = shown->answer;
    present_left_settings(shown->design, report);
    for (const struct sized_fifo *fifo = shown->sizing.fifos;
         fifo < shown->sizing.fifos + shown->sizing.count; fifo++)
        if (fifo->caveat)
            report_add_finding(
                report, "never_used", SEVERITY_WARNING, fifo->name,
                "No word passed through it, so its depth was never tested. %s",
                answer->problem->backend->is_users
                    ? "Add a test that uses it."
                    : "Check the tied inputs in [ports], and send traffic that uses it.");
    for (const struct tolerance *row = answer->tolerances;
         row < answer->tolerances + answer->tolerance_count; row++) {
        if (!is_reduced(row) || row->stream->is_stated ||
            row->is_of_packets != row->stream->is_input)
            continue;
        char *limit = describe_limit(row);
        report_add_finding(
            report, "traffic_limit", SEVERITY_WARNING, row->stream->name,
            "At these depths the design tolerates only %s; deeper FIFOs tolerate longer ones. Give "
            "your longest as '%s' in [%s %s], and the depths will allow for it.",
            limit,
            row->stream->is_input   ? "packet_words"
            : row->stream->is_reads ? "latency"
                                    : "max_pause",
            row->stream->section, row->stream->heading);
        free(limit);
    }
    warn_of_assumptions(shown, report);
}

void present_traffic(const struct presentation *shown, struct report *report)
{
    struct table *table = traffic_list_report(&shown->answer->problem->backend->traffic, report);
    table->leads = true;
    add_findings(shown, report);
    if (!shown->answer->is_stressed)
        return;
    char *note =
        mem_format("Speed was checked with this traffic. Correct output was also checked under %s.",
                   name_stress(shown->answer->problem->backend));
    table_set_note(table, note);
    add_tolerance(shown, report);
    free(note);
}

/* No name can start a line of its own, which `patch` might read as part of the diff. */
static void add_line(struct text *text, char *line)
{
    text_append(text, "# ");
    utf8_append_printable(text, line);
    text_append(text, "\n");
    free(line);
}

void present_traffic_lines(const struct presentation *shown, struct text *text)
{
    enum { MOST_LINES = 24 };
    const struct answer *answer = shown->answer;
    const struct traffic_list *traffic = &answer->problem->backend->traffic;
    struct text goal = {0};
    goal_describe(shown->goal, shown->solution->slack, &goal);
    add_line(text, mem_format("From flowgauge. These depths %s%s", goal.data,
                              traffic->count ? " for this traffic:" : "."));
    for (const struct traffic_item *item = traffic->items;
         item < traffic->items + MIN(traffic->count, MOST_LINES); item++)
        add_line(text, mem_format("  %s%s%s: %s", item->name, item->stimulus[0] ? ", with " : "",
                                  item->stimulus, item->words));
    if (traffic->count > MOST_LINES)
        add_line(text, mem_strdup("  and more, in traffic.csv"));
    add_line(text, answer->is_stressed ? mem_format("Correct output was also checked under %s.",
                                                    name_stress(answer->problem->backend))
                                       : mem_strdup("No other traffic was tried."));
    for (const struct tolerance *row = answer->tolerances;
         row < answer->tolerances + answer->tolerance_count; row++) {
        char *limit = describe_limit(row);
        if (row->patched != NO_LIMIT)
            add_line(text,
                     mem_format("The design tolerates %s, %s.", limit,
                                is_reduced(row)                ? "which is less than before"
                                : row->patched == row->written ? "as before"
                                                               : "which is more than before"));
        free(limit);
    }
    text_free(&goal);
}
