#include "fifo/latency/path_report.h"

#include "base/number.h"
#include "fifo/latency/latency_path.h"
#include "fifo/latency/logged_frames.h"

#include <inttypes.h>
#include <stdlib.h>

enum { PREVIEW_ROWS = 4, NAMED_PARTS = 6, FEATURED_FRAMES = 10 };
/* Passes in the paths of the frames between the first and the last. It bounds their time. */
enum { MOST_MIDDLE_PASSES = 200000 };

static const char NO_PATH[] = "There is no breakdown of the latency";

struct frame_path {
    struct latency_path path;
    char *label;
    uint64_t latency;
};

struct paths {
    const struct traffic *traffic;
    struct frame_path *items; /* in the order of their frames */
    size_t count;
};

/* Why counting cannot match that FIFO's words with its neighbours'; NULL if it can. */
static const char *find_obstacle(struct traffic *traffic, size_t link, const struct frames *frames)
{
    const struct graph *graph = traffic->graph;
    const struct link *ends = &graph->links[link];
    const struct fifo *fifo = traffic_fifo(traffic, link);
    if (!fifo)
        return "has no verbose log";
    if (fifo->stats.words_flushed || fifo->seen.lost_words || fifo->faults.wrong_words ||
        fifo->faults.crowded_words)
        return "dropped, changed or reordered words, or kept some back";
    if (!fifo->stats.complete || traffic->set->window.to != NO_CYCLE)
        return "was not followed to the end of the run";
    /* A loop may keep its state in a FIFO, and a store of weights may run ahead. */
    bool may_keep = (graph->units[ends->from].loop && graph->units[ends->to].loop) ||
                    (link_is_input(graph, ends) && graph->units[ends->from].role != ROLE_SOURCE);
    if (fifo->stats.final_occupancy && !(may_keep && frames->count))
        return "still held words at the end";
    if (frames->count && ends->frame_words && link_is_input(graph, ends) &&
        traffic_index(traffic, link)->words[SIDE_OUT] > frames->total * ends->frame_words)
        return "gave words of a frame that never came out";
    return NULL;
}

static bool can_follow(struct traffic *traffic, const struct frames *frames, struct report *report)
{
    bool has_events = false;
    for (size_t link = 0; link < traffic->graph->link_count; link++)
        has_events |= traffic_fifo(traffic, link) != NULL;
    if (!has_events || !design_has_units(&traffic->set->designs[traffic->design]) ||
        traffic->set->window.from || report->design_failed)
        return false;
    for (size_t link = 0; link < traffic->graph->link_count; link++) {
        const char *name = traffic->graph->links[link].name,
                   *obstacle = name ? find_obstacle(traffic, link, frames) : "has no FIFO";
        if (obstacle) {
            report_add_note(report, "%s, since %s %s.", NO_PATH, name ? name : "a link", obstacle);
            return false;
        }
    }
    return true;
}

/* The caller frees both. */
static char *name_of(const struct traffic *traffic, const struct path_part *part)
{
    if (part->kind == PART_UNIT)
        return graph_end_name(traffic->graph, part->place);
    return mem_format("%s%s",
                      part->kind == PART_INPUT    ? "before "
                      : part->kind == PART_OUTPUT ? "after "
                                                  : "",
                      traffic->graph->links[part->place].name);
}

static char *key_of(const struct traffic *traffic, const struct path_part *part)
{
    if (part->kind == PART_UNIT)
        return fifo_set_unit_key(traffic->set, traffic->design,
                                 &traffic->graph->units[part->place]);
    return part->kind == PART_FIFO ? mem_strdup(traffic_fifo(traffic, part->place)->key)
                                   : name_of(traffic, part);
}

static void add_table(const struct paths *paths, struct report *report)
{
    static const char *const kinds[] = {"input", "fifo", "unit", "output"};
    static const char *const bases[] = {"exact", "in order", "by ratio", "nearest read",
                                        "remainder"};
    static const struct column columns[] = {
        {.name = "path", .help = "The frame whose last word is followed"},
        {.name = "step",
         .help = "Its place on the path, counted from the input",
         .style = STYLE_ID,
         .detail = true},
        {.name = "name", .heading = "part"},
        {.name = "kind"},
        {.name = "passes",
         .help = "How often the word passed through it: more than once in a loop"},
        {.name = "cycles", .help = "The cycles spent there, over all passes"},
        {.name = "share", .help = "Its share of the frame's latency", .style = STYLE_PERCENT},
        {.name = "basis", .help = "How it was found; all but 'exact' are estimates"},
    };
    struct table *table =
        REPORT_ADD_TABLE(report, "latency_path", "Where the latency goes", columns, PREVIEW_ROWS);
    table->group_by = "path";
    table->rank_by = "cycles";
    struct text note = {0};
    text_append(&note, "The parts add up to the latency");
    for (size_t i = 0; i < MIN(paths->count, 2); i++) {
        const struct frame_path *frame = &paths->items[i ? paths->count - 1 : 0];
        text_format(&note, "%s of %s, %s cycle%s", i ? ", and" : "", frame->label,
                    number_grouped(frame->latency).text, plural(frame->latency));
        for (size_t step = 0; step < frame->path.count; step++) {
            const struct path_part *part = &frame->path.parts[step];
            char *name = name_of(paths->traffic, part), *key = key_of(paths->traffic, part);
            TABLE_ADD_ROW(table, key, value_text(frame->label), value_count(step + 1),
                          value_text(name), value_text(kinds[part->kind]),
                          value_count(part->passes), value_count(part->cycles),
                          value_real((double)part->cycles / (double)frame->latency),
                          value_text(bases[part->basis]));
            free(name);
            free(key);
        }
    }
    text_append(&note, ". They trace the frame's last word back to the input. Its time in a FIFO "
                       "is exact; which input word a unit made it from is an estimate. 'before' is "
                       "the time until it entered the first FIFO, backpressure included.");
    table_set_note(table, note.data);
    text_free(&note);
}

static bool is_same_place(const struct path_part *a, const struct path_part *b)
{
    return a->kind == b->kind && a->place == b->place;
}

static size_t find_part(const struct path_part *const *parts, size_t count,
                        const struct path_part *part)
{
    size_t at = 0;
    while (at < count && !is_same_place(parts[at], part))
        at++;
    return at;
}

/* The parts with the largest shares of any path, while those are wide enough to see. */
static size_t choose_parts(const struct paths *paths, const struct path_part **chosen)
{
    size_t count = 0;
    for (; count < NAMED_PARTS; count++) {
        double largest = 0.005;
        chosen[count] = NULL;
        for (size_t i = 0; i < paths->count; i++) {
            const struct latency_path *path = &paths->items[i].path;
            for (const struct path_part *part = path->parts; part < path->parts + path->count;
                 part++) {
                double share = (double)part->cycles / (double)paths->items[i].latency;
                if (share > largest && find_part(chosen, count, part) == count) {
                    largest = share;
                    chosen[count] = part;
                }
            }
        }
        if (!chosen[count])
            break;
    }
    return count;
}

static void add_part_series(struct chart *chart, const struct paths *paths,
                            const struct path_part *part)
{
    char *name = name_of(paths->traffic, part), *key = key_of(paths->traffic, part),
         *label = mem_format("%s%s", name, part->kind == PART_UNIT ? " (unit)" : "");
    size_t series = chart_add_series(chart, label, key, SERIES_LINE);
    for (size_t i = 0; i < paths->count; i++)
        for (size_t step = 0; step < paths->items[i].path.count; step++)
            if (is_same_place(&paths->items[i].path.parts[step], part))
                chart_add_point(chart, series, (double)i,
                                (double)paths->items[i].path.parts[step].cycles);
    free(name);
    free(key);
    free(label);
}

static struct chart *add_chart(const struct paths *paths, struct report *report)
{
    struct chart *chart = report_add_chart(
        report, (struct chart_spec){.kind = CHART_BARS,
                                    .name = "latency_path",
                                    .title = "Where the latency goes, along the slowest path",
                                    .y_label = "Latency (cycles)",
                                    .stacked = true,
                                    .featured = FEATURED_FRAMES});
    const struct path_part *chosen[NAMED_PARTS], *shown[NAMED_PARTS];
    size_t count = choose_parts(paths, chosen), shown_count = 0;
    uint64_t *others = mem_alloc(paths->count, sizeof *others);
    bool has_others = false;
    for (size_t i = 0; i < paths->count; i++) {
        const struct frame_path *frame = &paths->items[i];
        chart_add_category(chart, frame->label, frame->label); /* the key of its row in `frames` */
        for (size_t step = 0; step < frame->path.count; step++) {
            const struct path_part *part = &frame->path.parts[step];
            if (find_part(chosen, count, part) == count)
                others[i] += part->cycles;
            else if (find_part(shown, shown_count, part) == shown_count)
                add_part_series(chart, paths, shown[shown_count++] = part);
        }
        has_others |= others[i] > 0;
    }
    if (has_others) {
        size_t series = chart_add_series(chart, "all other parts", "all other parts", SERIES_LINE);
        for (size_t i = 0; i < paths->count; i++)
            chart_add_point(chart, series, (double)i, (double)others[i]);
    }
    free(others);
    return chart;
}

/* False unless the first and the last frame have a path. Others may be left out. */
static bool find_paths(struct paths *paths, struct unit_causes *causes, const struct frames *frames,
                       bool is_whole_run)
{
    uint64_t passes = 0;
    for (size_t i = 0; i < frames->count; i++) {
        const struct frame *frame = &frames->kept[i];
        bool is_needed = i == 0 || i + 1 == frames->count;
        struct latency_path path;
        if (!is_needed && passes > MOST_MIDDLE_PASSES)
            continue;
        if (!latency_path_find(causes, frames, frame, &path)) {
            if (is_needed)
                return false;
            passes += MOST_PATH_STEPS;
            continue;
        }
        for (size_t step = 0; step < path.count; step++)
            passes += path.parts[step].passes;
        char *label = is_whole_run ? mem_strdup("the whole run")
                                   : mem_format("frame %" PRIu64, frame->number);
        *ARRAY_PUSH(paths->items, paths->count) =
            (struct frame_path){path, label, frame_latency(frame)};
    }
    return true;
}

static void report_paths(struct traffic *traffic, const struct frames *frames, bool is_whole_run,
                         struct report *report)
{
    struct paths paths = {.traffic = traffic};
    struct unit_causes causes;
    unit_causes_open(&causes, traffic, frames->total);
    if (find_paths(&paths, &causes, frames, is_whole_run)) {
        add_table(&paths, report);
        struct chart *chart = add_chart(&paths, report);
        if (paths.count < frames->count)
            chart_set_note(
                chart,
                "Some frames have no bar: their paths are too long to follow, or end at no FIFO.");
    } else {
        report_add_note(report,
                        "%s: the last word leaves by no FIFO of the graph, or goes round a loop "
                        "for more than %s steps.",
                        NO_PATH, number_grouped(MOST_PATH_STEPS).text);
    }
    for (size_t i = 0; i < paths.count; i++) {
        free(paths.items[i].path.parts);
        free(paths.items[i].label);
    }
    free(paths.items);
    unit_causes_close(&causes);
}

void path_report(struct traffic *traffic, const struct frames *frames, struct report *report)
{
    if (!can_follow(traffic, frames, report))
        return;
    struct frames run = {0};
    if (frames->has_inputs) {
        report_paths(traffic, frames, false, report);
        return;
    }
    logged_frames_of_run(traffic, &run);
    if (run.count)
        report_paths(traffic, &run, true, report);
    frames_free(&run);
}
