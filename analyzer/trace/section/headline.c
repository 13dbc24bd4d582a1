/* The answer in a few sentences, from the tables. */
#include "base/utf8.h"
#include "trace/model/producers.h"
#include "trace/model/time.h"
#include "trace/section/sections.h"

#include <string.h>

enum { NAME_COLUMNS = 60 };

void trace_append_row_name(struct text *out, const struct table *table, size_t row)
{
    text_append(out, "'");
    utf8_append_shortened(out, cell_text(table, row, "name"), NAME_COLUMNS);
    if (cell_text(table, row, "group")[0]) {
        text_append(out, ": ");
        utf8_append_shortened(out, cell_text(table, row, "group"), NAME_COLUMNS);
    }
    text_append(out, "'");
}

bool trace_row_may_lead(const struct table *events, size_t row)
{
    const char *name = cell_text(events, row, "name");
    const char *category = cell_text(events, row, "category");
    return !row_is_on(events, row, SIDE_SUMMARY) && !producer_is_wrapper(name, category) &&
           !(row_is_on(events, row, SIDE_DEVICE) && producer_is_device_wait(name, category));
}

static size_t find_leader(const struct table *events, enum trace_side side)
{
    for (size_t row = 0; row < events->row_count; row++) {
        if (row_is_on(events, row, side) && trace_row_may_lead(events, row))
            return row;
    }
    return INDEX_NONE;
}

static struct number_text time_text(struct value microseconds)
{
    return trace_time_text(1000 * value_number(microseconds));
}

static void describe_leader(struct text *out, const struct table *events, size_t row,
                            const char *place)
{
    double share = value_number(table_cell(events, row, "self_share"));
    text_format(out, "%s%s", out->length ? " " : "", place);
    trace_append_row_name(out, events, row);
    size_t first = 0;
    while (strcmp(cell_text(events, first, "side"), cell_text(events, row, "side")) != 0)
        first++;
    text_format(out, " has the most self time%s: %s",
                first < row ? ", wrappers and waits aside" : "",
                time_text(table_cell(events, row, "self_us")).text);
    if (!place[0] && !isnan(share))
        text_format(out, ", %.0f%% of all events' self time", 100 * share);
    text_append(out, ".");
}

static void describe_idle_devices(struct text *out, const struct report *report)
{
    const struct table *devices = report_find_table(report, "devices");
    const struct table *waits = report_find_table(report, "host_waits");
    double idle = table_sum(devices, "idle_us");
    if (idle <= 0)
        return;
    text_format(out, " The device%s idle for %s, %.0f%% of the time",
                devices->row_count > 1 ? "s are" : " is", trace_time_text(1000 * idle).text,
                100 * idle / (idle + table_sum(devices, "busy_us")));
    if (waits->row_count)
        text_format(out, "; %.0f%% of that is before the host's next launch",
                    100 * table_sum(devices, "before_launch_us") / idle);
    text_append(out, ".");
}

void trace_set_headline(struct report *report)
{
    const struct table *events = report_find_table(report, "events");
    size_t host = find_leader(events, SIDE_HOST), device = find_leader(events, SIDE_DEVICE);
    size_t async = find_leader(events, SIDE_ASYNC);
    struct text headline = {0};
    if (host != INDEX_NONE)
        describe_leader(&headline, events, host,
                        report_find_table(report, "devices") ? "On the host, " : "");
    if (device != INDEX_NONE)
        describe_leader(&headline, events, device, "On the device, ");
    if (!headline.length && async != INDEX_NONE)
        describe_leader(&headline, events, async, "Of the async spans, ");
    if (!headline.length)
        text_append(&headline, events->row_count
                                   ? "The only spans are the profiler's wrappers, sums or waits."
                                   : "There are no spans to time.");
    describe_idle_devices(&headline, report);
    report_set_headline(report, "%s", headline.data);
    text_free(&headline);
}
