/* Finds which FIFO each probe was in, and has the waveform reader measure them. */
#include "simulate/command/bench_probes.h"

#include "base/os/output.h"
#include "config/fifo_sections.h"
#include "fifo/waveform/waveform.h"

#include <stdlib.h>
#include <string.h>

/* Simulators number unnamed generate blocks differently, and some leave them out. */
static char *without_unnamed_blocks(const char *path)
{
    char *plain = mem_strdup(path);
    for (char *block = plain, *end; (block = strstr(block, ".genblk")); block += *end != '.') {
        end = block + strlen(".genblk");
        end += strspn(end, "0123456789");
        if (*end == '.') {
            memmove(block, end, strlen(end) + 1);
            end = block;
        }
    }
    return plain;
}

/* The bench may have a top of its own, so the longest path below the design's top that ends `path`
 * wins. Gives the length of what is before it, or 0. */
static size_t find_gauge(const struct testbench *bench, size_t module, const char *path,
                         size_t *gauge)
{
    size_t best = SIZE_MAX, ties = 0;
    for (size_t i = 0; module < bench->probed.count && i < bench->gauge_count; i++) {
        char *own =
            without_unnamed_blocks(bench->netlist.instances[bench->gauges[i].instance].path);
        const char *below = own + strcspn(own, ".");
        size_t length = strlen(path) - strlen(below);
        if (bench->gauges[i].ports == &bench->probed.items[module].ports &&
            string_ends_with(path, below) && length <= best) {
            ties = length == best;
            best = length;
            *gauge = i;
        }
        free(own);
    }
    return ties || best == SIZE_MAX ? 0 : best;
}

/* A FIFO that comes again under the same top starts another simulation. */
static size_t find_simulation(const struct probe_results *results, const struct sighting *new)
{
    size_t first = 0, found = SIZE_MAX, count = 0;
    const struct sighting *end = results->sightings + results->count;
    for (const struct sighting *old = results->sightings; old < end; old++) {
        count = MAX(count, old->simulation + 1);
        if (old->gauge == new->gauge && strcmp(old->top, new->top) == 0)
            first = old->simulation + 1;
    }
    for (const struct sighting *old = results->sightings; old < end; old++)
        if (old->simulation >= first && strcmp(old->top, new->top) == 0)
            found = MIN(found, old->simulation);
    return MIN(found, count);
}

static void read_list(struct probe_results *results, const struct testbench *bench,
                      const char *list)
{
    FILE *in = fopen(list, "re");
    char *line = NULL;
    size_t room = 0, offset = 0;
    for (ssize_t length; in && (length = getline(&line, &room, in)) > 0;) {
        struct strings words = {0};
        struct sighting new = {0};
        offset += (size_t)length;
        strings_split(&words, line, " \n");
        char *path = words.count == 4 ? without_unnamed_blocks(words.items[3]) : NULL;
        size_t top = path ? find_gauge(bench, strtoull(line, NULL, 10), path, &new.gauge) : 0;
        if (top) {
            new.log = mem_format("%s.%08zx", list, offset);
            new.top = mem_strndup(path, top);
            new.values = mem_strdup(words.items[2]);
            new.depth = (uint64_t)MAX(strtoll(words.items[1], NULL, 10), 0);
            new.simulation = find_simulation(results, &new);
            *ARRAY_PUSH(results->sightings, results->count) = new;
        }
        free(path);
        strings_free(&words);
    }
    free(line);
    if (in)
        fclose(in);
}

static void sighting_free(struct sighting *sighting)
{
    free(sighting->log);
    free(sighting->top);
    free(sighting->values);
}

/* A FIFO of the bench's own may be named like one of the design's, but has fewer beside it. */
static void drop_bench_fifos(struct probe_results *results)
{
    size_t *sizes = mem_alloc(results->count, sizeof *sizes), most = 0, kept = 0;
    struct strings tops = {0};
    for (size_t i = 0; i < results->count; i++) {
        size_t size = ++sizes[results->sightings[i].simulation];
        most = MAX(most, size);
    }
    for (size_t i = 0; i < results->count; i++)
        if (sizes[results->sightings[i].simulation] == most &&
            !strings_contain(&tops, results->sightings[i].top))
            strings_add(&tops, results->sightings[i].top);
    for (size_t i = 0; i < results->count; i++)
        if (strings_contain(&tops, results->sightings[i].top))
            results->sightings[kept++] = results->sightings[i];
        else
            sighting_free(&results->sightings[i]);
    results->count = kept;
    strings_free(&tops);
    free(sizes);
}

bool bench_waveform_load(struct fifo_set *set, const struct testbench *bench, const char *path,
                         const char *copy, struct error *err)
{
    char *content, *graph = mem_format("%s.graph.csv", copy);
    size_t length;
    FILE *out = mem_open_stream(&content, &length);
    graph_write_csv(&bench->graph, out);
    mem_close_stream(out);
    bool ok = output_write_file(graph, content, length, err) &&
              waveform_load(set, path, bench->gauge_count ? graph : bench->config->design.graph, 1,
                            NULL, err);
    for (size_t i = 0; ok && bench->gauge_count && i < set->design_count; i++) {
        free(set->designs[i].graph_path); /* which goes with the copy */
        set->designs[i].graph_path = NULL;
    }
    free(content);
    free(graph);
    return ok;
}

static bool load_simulation(struct probe_results *results, const struct testbench *bench,
                            size_t simulation, const char *copy, struct error *err)
{
    struct fifo_set *set = results->set;
    struct signal_map map = {0};
    char *path = mem_format("%s" PROBE_LIST ".vcd", copy);
    size_t first = set->fifo_count;
    bool ok = probe_waveform_write(results, bench, simulation, path, &map, err);
    set->map = &map;
    /* It also fails where it can measure none, which each FIFO's reason then tells. */
    if (ok && map.section_count)
        bench_waveform_load(set, bench, path, copy, &(struct error){0});
    for (size_t i = 0; i < results->count; i++) {
        size_t gauge = results->sightings[i].gauge, fifo = first;
        while (fifo < set->fifo_count &&
               strcmp(set->fifos[fifo].name, bench->gauges[gauge].name) != 0)
            fifo++;
        if (results->sightings[i].simulation == simulation && fifo == set->fifo_count &&
            !results->why_not[gauge])
            results->why_not[gauge] =
                "it only wraps another FIFO, or its sides differ in width by no whole factor; if "
                "one word in is one word out, set 'in_data = none' in its [fifo] section";
    }
    for (size_t i = 0; i < map.section_count; i++)
        free(map.sections[i].name);
    fifo_sections_free(&map);
    set->map = NULL;
    free(path);
    return ok;
}

bool probe_results_read(struct probe_results *results, const struct testbench *bench,
                        const char *copy, struct error *err)
{
    struct fifo_set *set = results->set = fifo_set_new(WHOLE_RUN);
    char *list = mem_format("%s" PROBE_LIST, copy);
    size_t simulations = 0;
    read_list(results, bench, list);
    drop_bench_fifos(results);
    free(list);
    results->why_not = mem_alloc(bench->gauge_count, sizeof *results->why_not);
    for (size_t i = 0; i < bench->gauge_count; i++)
        results->why_not[i] =
            "no simulation had it under that name, in the copy of the sources; check that the "
            "bench runs the top of [design], and names its files by relative paths";
    for (size_t i = 0; i < results->count; i++) {
        results->why_not[results->sightings[i].gauge] = NULL;
        simulations = MAX(simulations, results->sightings[i].simulation + 1);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < simulations; i++)
        ok = load_simulation(results, bench, i, copy, err);
    for (size_t i = 0; i < set->design_count; i++) {
        free(set->designs[i].label);
        set->designs[i].label = mem_format("simulation %zu", i + 1);
    }
    fifo_set_connect(set);
    return ok;
}

void probe_results_free(struct probe_results *results)
{
    for (size_t i = 0; i < results->count; i++)
        sighting_free(&results->sightings[i]);
    free(results->sightings);
    free(results->why_not);
    fifo_set_free(results->set);
    *results = (struct probe_results){0};
}
