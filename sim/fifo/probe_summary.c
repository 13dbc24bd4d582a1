/* What a probe's counts come to at the end of a run. */
#include "log_file.h"
#include "probe.h"

#include <inttypes.h>
#include <stdio.h>

uint64_t flowgauge_probe_empty_reads(const struct gauge *gauge)
{
    const struct probe *probe = gauge->probe;
    uint64_t end = probe->has_two_clocks || probe->parts ? probe->out_cycle : gauge->cycle;
    bool only_waits = 2 * probe->last_empty_read_cycle + 2 >= probe->read_until + end;
    return !gauge->settings.has_read_strobe ? 0
           : only_waits                     ? probe->empty_reads - probe->late_empty_reads
                                            : probe->empty_reads;
}

bool flowgauge_probe_seems_one_to_one(const struct gauge *gauge)
{
    return gauge->probe->parts && gauge->words_out && gauge->words_out == gauge->words_in &&
           (gauge->occupancy || gauge->probe->wrong_words);
}

/* Any two widths do no harm where each word in gave one word out, as with a flag that is added. */
enum obstacle flowgauge_probe_obstacle(const struct gauge *gauge)
{
    const struct probe *probe = gauge->probe;
    if (probe->has_uneven_clock)
        return OBSTACLE_UNEVEN_CLOCK;
    bool has_odd_widths =
        probe->out_width != gauge->width && !probe->parts && !gauge->settings.is_one_to_one;
    return has_odd_widths && (gauge->occupancy || probe->wrong_words) ? OBSTACLE_TWO_WIDTHS
                                                                      : OBSTACLE_NONE;
}

/* As analyzer/fifo/log/log_comments.c reads it. */
static void describe_observation(const struct gauge *gauge, char *line, size_t size)
{
#define FIELD(owner, member)     \
    {                            \
#member, (owner)->member \
    }
    const struct probe *probe = gauge->probe;
    const struct {
        const char *name;
        uint64_t value;
    } fields[] = {FIELD(gauge, occupancy),
                  FIELD(gauge, required_depth),
                  FIELD(gauge, resets),
                  FIELD(gauge, full_cycles),
                  FIELD(probe, out_cycle),
                  FIELD(probe, declared_depth),
                  FIELD(probe, full_level),
                  FIELD(probe, stall_cycles),
                  FIELD(probe, longest_stall),
                  FIELD(probe, latency),
                  FIELD(probe, withheld_cycles),
                  FIELD(probe, wrong_words),
                  FIELD(probe, first_wrong_cycle),
                  FIELD(probe, overflows),
                  FIELD(probe, first_overflow_cycle),
                  FIELD(&gauge->settings, may_follow_depth),
                  FIELD(probe, has_packets),
                  FIELD(probe, packets_in),
                  FIELD(probe, packets_out),
                  FIELD(probe, largest_packet),
                  FIELD(probe, early_refusals),
                  FIELD(probe, early_until),
                  FIELD(&gauge->settings, may_wait_for_room),
                  FIELD(&gauge->settings, has_read_strobe),
                  {"empty_reads", flowgauge_probe_empty_reads(gauge)},
                  FIELD(probe, first_empty_read_cycle)};
    size_t length = (size_t)snprintf(line, size, "# observed:");
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        length += (size_t)snprintf(line + length, size - length, " %s=%" PRIu64, fields[i].name,
                                   fields[i].value);
    snprintf(line + length, size - length, "\n");
}

const char *flowgauge_probe_close(void *handle)
{
    static const char *const obstacles[] = {"", "# not measured: uneven clock\n",
                                            "# not measured: two widths\n"};
    static char observation[1024];
    struct gauge *gauge = handle;
    struct probe *probe = gauge->probe;
    flowgauge_probe_settle(gauge);
    const char *line = obstacles[flowgauge_probe_obstacle(gauge)];
    if (!line[0] && (gauge->settings.logs_observation || probe->has_two_clocks || probe->parts)) {
        describe_observation(gauge, observation, sizeof observation);
        line = observation;
    }
    if (line[0] && gauge->log)
        log_file_write_text(gauge->log, line);
    return line;
}
