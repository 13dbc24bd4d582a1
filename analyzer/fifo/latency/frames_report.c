#include "fifo/latency/frames_report.h"

#include "base/number.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char CHART_NAME[] = "frame_latency";

static struct value latency_of(const struct frames *frames, size_t kept)
{
    return frames->count && frames->has_inputs ? value_count(frame_latency(&frames->kept[kept]))
                                               : value_null();
}

static struct value interval_of(const struct frames *frames, size_t kept)
{
    return frames->count && kept ? value_count(frame_interval(&frames->kept[kept])) : value_null();
}

static struct value longest_latency_of(const struct frames *frames)
{
    size_t longest = 0;
    for (size_t i = 1; i < frames->count; i++)
        if (frame_latency(&frames->kept[i]) > frame_latency(&frames->kept[longest]))
            longest = i;
    return latency_of(frames, longest);
}

static struct value steady_interval_of(const struct frames *frames)
{
    double interval = frames_steady_interval(frames);
    return value_if(interval > 0, value_count((uint64_t)llround(interval)));
}

static void note_unsteady(const struct frames *frames, struct report *report)
{
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 1; i < frames->count; i++) {
        least = MIN(least, frame_interval(&frames->kept[i]));
        most = MAX(most, frame_interval(&frames->kept[i]));
    }
    report_add_note(report,
                    "There is no steady frame interval: the %s frames left %s%s%s cycle%s apart, "
                    "and the last ones of a run may drain early. Simulate more frames.",
                    number_grouped(frames->total).text, number_grouped(least).text,
                    least < most ? " to " : "", least < most ? number_grouped(most).text : "",
                    plural(most));
}

static void add_times(const struct frames *frames, struct report *report)
{
    double interval = frames_steady_interval(frames);
    report_set_fact(report, "frame_latency_us", "First frame's latency (us)",
                    value_real(value_number(latency_of(frames, 0)) / frames->mhz));
    report_set_fact(report, "frame_latency_max_us", "Longest frame latency (us)",
                    value_real(value_number(longest_latency_of(frames)) / frames->mhz));
    report_set_fact(report, "frame_interval_us", "Steady frame interval (us)",
                    value_if(interval > 0, value_real(interval / frames->mhz)));
    report_set_fact(report, "frames_per_second", "Frames per second",
                    interval > 0 ? value_real(frames->mhz * 1e6 / interval) : value_null());
}

static void add_facts(const struct frames *frames, struct report *report)
{
    struct value interval = steady_interval_of(frames);
    report_set_fact(report, "frame_latency", "First frame's latency (cycles)",
                    latency_of(frames, 0));
    report_set_fact(report, "frame_latency_max", "Longest frame latency (cycles)",
                    longest_latency_of(frames));
    report_set_fact(report, "frame_interval", "Steady frame interval (cycles)", interval);
    if (frames->count > 1 && interval.kind == VALUE_NULL)
        note_unsteady(frames, report);
    if (frames->mhz > 0)
        add_times(frames, report);
    if (!frames->count)
        return;
    report_set_fact(report, "frames_inferred", NULL, value_bool(frames->is_inferred));
    report_set_fact(report, "frames_measured_at", NULL,
                    value_text(frames->is_at_ports ? "ports" : "fifos"));
}

static void add_table(const struct frames *frames, struct report *report)
{
    static const struct column columns[] = {
        {.name = "frame", .style = STYLE_ID},
        {.name = "first_in", .help = "The cycle of its first word on any input"},
        {.name = "last_in"},
        {.name = "first_out"},
        {.name = "last_out", .help = "The cycle of its last word on any output"},
        {.name = "latency", .help = "Cycles from first_in to last_out, both included"},
        {.name = "interval", .help = "Cycles since the last_out of the frame before"},
    };
    struct table *table = REPORT_ADD_TABLE(report, "frames", "Frames", columns, 0);
    for (size_t i = 0; i < frames->count; i++) {
        const struct frame *frame = &frames->kept[i];
        char *key = mem_format("frame %" PRIu64, frame->number);
        TABLE_ADD_ROW(table, key, value_count(frame->number),
                      value_if(frames->has_inputs, value_count(frame->in.first)),
                      value_if(frames->has_inputs, value_count(frame->in.last)),
                      value_count(frame->out.first), value_count(frame->out.last),
                      latency_of(frames, i), interval_of(frames, i));
        free(key);
    }
    if (frames->count < frames->total)
        report_add_note(report,
                        "Of %s frames, the table 'frames' and its chart have the first %d, one in "
                        "every %s after them, and the last.",
                        number_grouped(frames->total).text, LEADING_FRAMES,
                        number_grouped(frames_stride(frames->total)).text);
}

static void add_curve(struct chart *chart, const struct frames *frames, const char *label,
                      enum series_style style,
                      struct value (*figure)(const struct frames *frames, size_t kept))
{
    if (figure(frames, frames->count - 1).kind == VALUE_NULL)
        return;
    bool is_one_point = frames->count == 1 || figure(frames, frames->count - 2).kind == VALUE_NULL;
    size_t series = chart_add_series(chart, label, NULL, is_one_point ? SERIES_POINTS : style);
    for (size_t i = 0; i < frames->count; i++)
        chart_add_point(chart, series, (double)frames->kept[i].number,
                        value_number(figure(frames, i)));
}

void frames_report(const struct frames *frames, struct report *report)
{
    add_facts(frames, report);
    if (!frames->count)
        return;
    add_table(frames, report);
    struct chart *chart =
        report_add_chart(report, (struct chart_spec){.kind = CHART_LINES,
                                                     .name = CHART_NAME,
                                                     .title = "Latency and interval of each frame",
                                                     .x_label = "Frame",
                                                     .y_label = "Time (cycles)",
                                                     .x_key = "frame"});
    add_curve(chart, frames, "Latency", SERIES_LINE, latency_of);
    add_curve(chart, frames, "Interval", SERIES_LINE, interval_of);
}

static void set_fact_before(const char *figure, const char *suffix, const char *title,
                            const char *label, struct value value, struct report *report)
{
    char *name = mem_format("%s_%s", figure, suffix), *shown = mem_format("%s %s", title, label);
    report_set_fact(report, name, shown, value);
    free(name);
    free(shown);
}

void frames_report_before(const struct frames *frames, const char *suffix, const char *label,
                          struct report *report)
{
    set_fact_before("frame_latency", suffix, "First frame's latency", label, latency_of(frames, 0),
                    report);
    set_fact_before("frame_interval", suffix, "Steady frame interval", label,
                    steady_interval_of(frames), report);
    char *curve = mem_format("Latency %s", label);
    for (size_t i = 0; i < report->chart_count; i++)
        if (strcmp(report->charts[i]->spec.name, CHART_NAME) == 0)
            add_curve(report->charts[i], frames, curve, SERIES_LIMIT, latency_of);
    free(curve);
}

static void note_unlike_ends(const struct report *baseline, struct report *report)
{
    struct value was = report_fact(baseline, "frames_measured_at"),
                 now = report_fact(report, "frames_measured_at");
    if (was.kind == VALUE_TEXT && now.kind == VALUE_TEXT && strcmp(was.text, now.text) != 0)
        report_add_note(report, "One run's frames were timed at the design's ports, and the "
                                "other's at its outermost FIFOs. Logic between those counts in the "
                                "change of latency.");
}

void frames_report_changes(const struct report *baseline, struct report *report)
{
    static const char *const figures[] = {"frame_latency", "frame_interval"};
    static const struct column columns[] = {
        {.name = "figure"},
        {.name = "baseline", .heading = "was"},
        {.name = "cycles"},
        {.name = "change", .help = "This run minus the baseline", .style = STYLE_CHANGE},
    };
    struct table *table = NULL;
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        struct value was = report_fact(baseline, figures[i]), now = report_fact(report, figures[i]);
        if (was.kind != VALUE_INT || now.kind != VALUE_INT || was.integer < 0)
            continue;
        if (!table)
            table = report_add_table(report, "frame_changes", "Frames against the baseline",
                                     columns, COUNT_OF(columns));
        TABLE_ADD_ROW(
            table, NULL, value_text(figures[i]), was, now,
            value_emphasised(value_int(now.integer - was.integer),
                             now.integer == was.integer ? EMPHASIS_NONE : EMPHASIS_STRONG));
    }
    if (table)
        note_unlike_ends(baseline, report);
}
