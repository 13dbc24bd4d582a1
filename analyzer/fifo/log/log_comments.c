#include "fifo/log/log_comments.h"

#include "base/number.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

bool log_read_labelled(const char **at, const char *label, uint64_t *number)
{
    const char *digits = strstr(*at, label);
    if (!digits)
        return false;
    digits += strlen(label);
    digits += strspn(digits, " \t");
    size_t length = strcspn(digits, "; \t");
    char *copy = mem_strndup(digits, length);
    bool ok = number_parse_count(copy, number) && *number <= EVENT_LAST_CYCLE + 1;
    free(copy);
    *at = digits + length;
    return ok;
}

bool log_refuse_order(struct error *err)
{
    return error_set(err,
                     "by the clocks that the graph gives, this line does not come after the one "
                     "above it, or its cycle is beyond 2^44; use the graph.csv of this very run");
}

/* As sim/fifo/probe_summary.c writes it. */
static bool take_observation(struct log_decoder *decoder, const char *line, struct error *err)
{
#define FIELD(owner, member)              \
    {                                     \
        " " #member "=", &(owner)->member \
    }
    struct logged_observation *logged = &decoder->observation;
    struct observation *seen = &logged->seen;
    const struct {
        const char *label;
        uint64_t *value;
    } fields[] = {FIELD(logged, occupancy),
                  FIELD(logged, required_depth),
                  FIELD(logged, resets),
                  FIELD(seen, full_cycles),
                  FIELD(logged, out_cycle),
                  FIELD(seen, declared_depth),
                  FIELD(seen, full_level),
                  FIELD(seen, stall_cycles),
                  FIELD(seen, longest_stall),
                  FIELD(seen, latency),
                  FIELD(seen, withheld_cycles),
                  FIELD(seen, wrong_words),
                  FIELD(seen, first_wrong_cycle),
                  FIELD(seen, overflows),
                  FIELD(seen, first_overflow_cycle),
                  FIELD(logged, may_follow_depth),
                  FIELD(logged, has_packets),
                  FIELD(seen, packets_in),
                  FIELD(seen, packets_out),
                  FIELD(seen, largest_packet),
                  FIELD(seen, early_refusals),
                  FIELD(seen, early_until),
                  FIELD(logged, may_wait_for_room),
                  FIELD(logged, has_read_strobe),
                  FIELD(seen, empty_reads),
                  FIELD(seen, first_empty_read_cycle)};
    /* Release 0.2 ends the line at largest_packet. */
    for (size_t i = 0; i < COUNT_OF(fields) && (*line || fields[i].value != &seen->early_refusals);
         i++)
        if (!log_read_labelled(&line, fields[i].label, fields[i].value))
            return error_set(err,
                             "this comment lacks%sNUMBER; delete the line, or log the run again",
                             fields[i].label);
    seen->kind = OBSERVED_HANDSHAKES;
    seen->has_packets = logged->has_packets != 0;
    seen->has_read_strobe = logged->has_read_strobe != 0;
    seen->has_two_clocks = sides_have_two_clocks(&decoder->fifo->sides);
    return true;
}

static bool take_emptying(struct log_decoder *decoder, const char *line, struct error *err)
{
    static const struct {
        const char *start;
        enum line_kind kind;
        enum side side;
    } forms[] = {{"# flushed in cycle", LINE_FLUSHES, SIDE_IN},
                 {"# reset in cycle", LINE_RESETS, SIDE_IN},
                 {"# reset in output cycle", LINE_RESETS, SIDE_OUT}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        uint64_t cycle;
        if (!string_starts_with(line, forms[i].start) ||
            (forms[i].kind == LINE_RESETS && !decoder->sided.replay))
            continue;
        if (!log_read_labelled(&line, forms[i].start, &cycle) || cycle > EVENT_LAST_CYCLE)
            return error_set(err,
                             "the cycle of this %s is not a whole decimal number below 2^62; fix "
                             "the line, or log the run again",
                             forms[i].kind == LINE_RESETS ? "reset" : "flush");
        if (decoder->sided.replay)
            return sided_log_take(&decoder->sided, forms[i].kind, forms[i].side, cycle, 0, 0) ||
                   log_refuse_order(err);
        replay_flush(decoder->replay, cycle);
    }
    return true;
}

static enum obstacle obstacle_in(const struct sides *sides, const char *line)
{
    if (strcmp(line, "# not measured: uneven clock") == 0)
        return OBSTACLE_UNEVEN_CLOCK;
    if (strcmp(line, "# not measured: two widths") == 0)
        return OBSTACLE_TWO_WIDTHS;
    bool lacks_sides = (strcmp(line, "# two clocks") == 0 && !sides->clocks[SIDE_OUT].unit) ||
                       (strcmp(line, "# two widths") == 0 && !sides->out_width);
    return lacks_sides ? OBSTACLE_NO_SIDES : OBSTACLE_NONE;
}

bool log_comments_take(struct log_decoder *decoder, const char *line, struct error *err)
{
    static const char parts[] = "# parts of the next word:";
    enum obstacle obstacle = obstacle_in(&decoder->fifo->sides, line);
    if (obstacle)
        decoder->fifo->seen.obstacle = obstacle;
    if (string_starts_with(line, "# observed: occupancy="))
        return take_observation(decoder, line, err);
    if (decoder->form != FORM_VERBOSE || decoder->fifo->seen.obstacle)
        return true;
    if (string_starts_with(line, parts))
        return log_read_labelled(&line, parts, &decoder->sided.parts) ||
               error_set(err, "the count of parts is not a whole decimal number; fix the line, or "
                              "log the run again");
    return take_emptying(decoder, line, err);
}
