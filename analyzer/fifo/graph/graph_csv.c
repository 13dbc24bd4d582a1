#include "fifo/graph/graph.h"

#include "base/csv/csv_reader.h"
#include "base/csv/csv_writer.h"
#include "base/number.h"
#include "base/utf8.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FIFO, FROM, TO, WIDTH, DEPTH, LATENCY, FRAME_WORDS };
enum { LONGEST_NAMES = 16 << 10 };

static const struct csv_field fields[] = {
    {"fifo", true},   {"from", true},     {"to", true},           {"width", false},
    {"depth", false}, {"latency", false}, {"frame_words", false},
};

struct reading {
    struct graph *graph;
    const char *path;
};

/* Names that look alike must be one unit, or the graph would fall apart unseen. */
static size_t unit_named(struct graph *graph, const char *cell)
{
    char *name = mem_strdup(cell);
    utf8_make_blanks_plain(name);
    size_t unit = graph_unit(graph, string_trim(name));
    free(name);
    return unit;
}

static bool on_link(void *context, const char *const *values, uint64_t line, struct error *err)
{
    const struct reading *reading = context;
    struct link link = {.name = values[FIFO]};
    uint64_t *numbers[] = {[WIDTH] = &link.width, &link.capacity, &link.latency, &link.frame_words};
    for (size_t i = WIDTH; i < COUNT_OF(fields); i++)
        if (values[i][0] && !number_parse_whole_cell(values[i], numbers[i]))
            return error_at(
                err, reading->path, line,
                "%s is '%s'; write a whole number below 2^32 in plain digits, or leave it empty",
                fields[i].name, values[i]);
    if (!link.name[0])
        return error_at(err, reading->path, line,
                        "the FIFO has no name; give that of its log, without .log");
    if (reading->graph->link_count == MOST_FIFOS)
        return refuse_many_fifos(reading->path, line, err);
    if (strlen(link.name) + strlen(values[FROM]) + strlen(values[TO]) > LONGEST_NAMES)
        return error_at(
            err, reading->path, line,
            "this row's names are longer than the limit of 16 KiB; look for a missing quote");
    link.from = unit_named(reading->graph, values[FROM]);
    link.to = unit_named(reading->graph, values[TO]);
    if (!graph_add_link(reading->graph, link))
        return error_at(err, reading->path, line,
                        "the FIFO '%s' is listed twice; keep one row for it", link.name);
    return true;
}

bool graph_read_csv(struct graph *graph, const char *path, struct error *err)
{
    struct reading reading = {graph, path};
    if (!csv_read_records(path, fields, COUNT_OF(fields), on_link, &reading, err))
        return false;
    graph_find_loops(graph);
    return true;
}

static void write_end(const struct unit *unit, FILE *out)
{
    fputc(',', out);
    if (unit->role == ROLE_UNIT)
        csv_write_text(out, unit->name);
}

void graph_write_csv(const struct graph *graph, FILE *out)
{
    bool has_bounds = false, has_latencies = false;
    for (size_t i = 0; i < graph->link_count; i++) {
        has_bounds |= graph->links[i].capacity > 0;
        has_latencies |= graph->links[i].latency > 1;
    }
    fprintf(out, "fifo,from,to,width%s%s\n", has_bounds ? ",depth" : "",
            has_latencies ? ",latency" : "");
    for (const struct link *link = graph->links; link < graph->links + graph->link_count; link++) {
        csv_write_text(out, link->name);
        write_end(&graph->units[link->from], out);
        write_end(&graph->units[link->to], out);
        fprintf(out, ",%" PRIu64 "%s", link->width, has_bounds ? "," : "");
        if (link->capacity)
            fprintf(out, "%" PRIu64, link->capacity);
        if (has_latencies)
            fprintf(out, ",%" PRIu64, link->latency);
        fputc('\n', out);
    }
}
