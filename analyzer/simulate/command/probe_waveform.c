/* Merges the probes' logs by time. An edge becomes two steps: the pins, and then the clock. */
#include "simulate/command/bench_probes.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct log {
    const struct bench_gauge *gauge;
    FILE *in;
    char *line;
    size_t room, widths[FIELD_COUNT];
    const char *fields[FIELD_COUNT]; /* inside the line; NULL for one that it has not */
    enum side side;
    uint64_t time, edges[2];
    bool has_line;
};

/* A line that is torn, or unlike those before, ends the log. */
static bool next_line(struct log *log, bool counts_edges)
{
    ssize_t length = getline(&log->line, &log->room, log->in);
    if (length < 2 || log->line[length - 1] != '\n')
        return log->has_line = false;
    char *at = log->line + 2;
    log->side = log->line[0] == '0' ? SIDE_IN : SIDE_OUT;
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        if (!probe_has_field(log->gauge->ports, field))
            continue;
        size_t width = strspn(at, "01xzXZ");
        if (!width || at[width] != ' ' || (log->widths[field] && log->widths[field] != width))
            return log->has_line = false;
        log->fields[field] = at;
        log->widths[field] = width;
        at[width] = '\0';
        at += width + 1;
    }
    log->edges[log->side]++;
    /* $timeformat may have given it decimals. */
    log->time = counts_edges ? log->edges[SIDE_IN]
                             : (uint64_t)fmin(fmax(round(strtod(at, NULL) * 1000), 0), 0x1p62);
    return log->has_line = true;
}

static bool pin_is_known_as(const struct log *log, enum pin pin, bool value)
{
    if (!log->fields[pin])
        return value == (pin >= PIN_IN_VALID && pin <= PIN_OUT_READY);
    return log->fields[pin][0] == (value != log->gauge->ports->inverted[pin] ? '1' : '0');
}

static bool is_known_transfer(const struct log *log, enum pin valid)
{
    return pin_is_known_as(log, valid, true) && pin_is_known_as(log, valid + 1, true);
}

static bool is_undecided(const struct log *log, enum pin valid)
{
    return !is_known_transfer(log, valid) && !pin_is_known_as(log, valid, false) &&
           !pin_is_known_as(log, valid + 1, false);
}

/* Reads it through, and gives why it cannot be measured, or NULL. */
static const char *check(struct log *log, bool *lacks_time)
{
    uint64_t times[2] = {0};
    bool has_moved = false, is_unknown = false;
    while (next_line(log, false)) {
        *lacks_time |= log->edges[log->side] > 1 && log->time <= times[log->side];
        times[log->side] = log->time;
        if (!pin_is_known_as(log, PIN_RESET, false) ||
            !pin_is_known_as(log, PIN_OUT_RESET, false)) {
            is_unknown &= has_moved; /* Much is unknown until the first reset. */
            continue;
        }
        has_moved |= is_known_transfer(log, PIN_IN_VALID);
        is_unknown |= is_undecided(log, PIN_IN_VALID) || is_undecided(log, PIN_OUT_VALID);
    }
    if (!feof(log->in))
        return "its log is damaged; check that the disk is not full";
    if (log->edges[SIDE_OUT] && *lacks_time)
        return "it has two clocks, and the bench does not advance $time; in C++, call timeInc()";
    return is_unknown ? "x or z on a handshake hides whether a word moved; drive each valid and "
                        "ready from reset on"
                      : NULL;
}

static void declare(const struct log *log, size_t number, uint64_t depth, FILE *out,
                    struct signal_map *map)
{
    const struct fifo_ports *own = log->gauge->ports;
    struct map_section *section = ARRAY_PUSH(map->sections, map->section_count);
    struct fifo_ports *ports = &section->ports;
    section->name = mem_format("top.%s", log->gauge->name);
    fifo_ports_copy(ports, own);
    strings_free(&ports->in_data);
    strings_free(&ports->out_data);
    ports->data_is_given = true;
    ports->is_ambiguous = false;
    fprintf(out, "$scope module %s $end\n", section->name);
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        bool is_clock = field == PIN_CLOCK || (field == PIN_OUT_CLOCK && log->edges[SIDE_OUT]),
             has = is_clock || probe_has_field(own, field);
        char *name = !has       ? mem_strdup("")
                     : is_clock ? mem_strdup(field == PIN_CLOCK ? "clock" : "out_clock")
                                : mem_format("pin%zu", field);
        if (has)
            fprintf(out, "$var wire %zu %zu_%zu %s $end\n", MAX(log->widths[field], 1), number,
                    field, name);
        if (field < PIN_COUNT) {
            free(ports->pins[field]);
            ports->pins[field] =
                field == PIN_DEPTH ? mem_format("%" PRIu64, depth) : mem_strdup(name);
        } else if (has) {
            strings_add(field == FIELD_IN_DATA ? &ports->in_data : &ports->out_data, name);
        }
        free(name);
    }
    fputs("$upscope $end\n", out);
}

static enum side side_of(size_t field)
{
    return field == PIN_OUT_VALID || field == PIN_OUT_READY || field == PIN_OUT_RESET ||
                   field == PIN_OUT_LAST || field == PIN_OUT_KEEP || field == FIELD_OUT_DATA
               ? SIDE_OUT
               : SIDE_IN;
}

/* The second clock of one time may come after the first has changed its side's pins. */
static void write_edge(const struct log *log, size_t number, bool is_second, FILE *out,
                       struct text *rises)
{
    int clock = log->side == SIDE_IN ? PIN_CLOCK : PIN_OUT_CLOCK;
    for (size_t field = 0; field < FIELD_COUNT; field++)
        if (log->fields[field] && (!is_second || side_of(field) == log->side))
            fprintf(out, "b%s %zu_%zu\n", log->fields[field], number, field);
    fprintf(out, "0%zu_%d\n", number, clock);
    text_format(rises, "1%zu_%d\n", number, clock);
}

/* Gives whether a probe stopped before the simulation did, which ends the file. */
static bool merge(struct log *logs, size_t count, bool counts_edges, FILE *out)
{
    struct text rises = {0};
    bool is_cut = false;
    for (struct log *log = logs; log < logs + count; log++) {
        rewind(log->in);
        log->edges[SIDE_IN] = log->edges[SIDE_OUT] = 0;
        next_line(log, counts_edges);
    }
    while (!is_cut) {
        uint64_t time = UINT64_MAX;
        for (size_t i = 0; i < count; i++)
            time = logs[i].has_line ? MIN(time, logs[i].time) : time;
        if (time == UINT64_MAX)
            break;
        fprintf(out, "#%" PRIu64 "\n", 2 * time + 1);
        for (size_t i = 0; i < count; i++) {
            for (size_t taken = 0; logs[i].has_line && logs[i].time == time; taken++) {
                write_edge(&logs[i], i, taken > 0, out, &rises);
                is_cut |= logs[i].edges[logs[i].side] == PROBE_MOST_EDGES;
                next_line(&logs[i], counts_edges);
            }
        }
        fprintf(out, "#%" PRIu64 "\n%s", 2 * time + 2, text_string(&rises));
        text_clear(&rises);
    }
    text_free(&rises);
    return is_cut;
}

static void log_close(struct log *log)
{
    if (log->in)
        fclose(log->in);
    free(log->line);
}

bool probe_waveform_write(struct probe_results *results, const struct testbench *bench,
                          size_t simulation, const char *path, struct signal_map *map,
                          struct error *err)
{
    FILE *out = fopen(path, "we");
    if (!out)
        return error_system(err, "write it", path, errno);
    struct log *logs = NULL;
    size_t count = 0;
    bool counts_edges = false;
    for (size_t i = 0; i < results->count; i++) {
        const struct sighting *sighting = &results->sightings[i];
        if (sighting->simulation != simulation)
            continue;
        struct log log = {&bench->gauges[sighting->gauge], .in = fopen(sighting->log, "re")};
        bool lacks_time = false;
        const char *why_not =
            log.in ? check(&log, &lacks_time) : "its log could not be opened; raise 'ulimit -n'";
        if (why_not) {
            results->why_not[sighting->gauge] = why_not;
            log_close(&log);
            continue;
        }
        counts_edges |= lacks_time;
        declare(&log, count, sighting->depth, out, map);
        *ARRAY_PUSH(logs, count) = log;
    }
    fputs("$enddefinitions $end\n", out);
    results->is_cut |= merge(logs, count, counts_edges, out);
    for (size_t i = 0; i < count; i++)
        log_close(&logs[i]);
    free(logs);
    bool is_written = !ferror(out);
    return (fclose(out) == 0 && is_written) || error_system(err, "write it", path, errno);
}
