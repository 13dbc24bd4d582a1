#include "plan.h"

#include "fault.h"
#include "model.h"
#include "record.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APPEND(items, count)                                          \
    ((items) = flowgauge_resize(items, (count) + 1, sizeof *(items)), \
     memset(&(items)[count], 0, sizeof *(items)), &(items)[(count)++])
/* Sets a member from the field of the same name. */
#define TAKE(owner, member) ((owner)->member = record_number(record, #member))

static _Noreturn void refuse(const char *path, const char *action)
{
    flowgauge_fault("%s: cannot %s it: %s; check the path", path, action, strerror(errno));
}

static struct signal take_signal(const struct record *record)
{
    struct model_port port = model_port(record_number(record, "port"));
    size_t element_bytes = port.size / record_number(record, "elements");
    struct signal signal = {.bytes = port.bytes + record_number(record, "element") * element_bytes};
    TAKE(&signal, first_bit);
    TAKE(&signal, width);
    signal.whole_bytes =
        record_number(record, "is_whole") && signal.width <= 64 ? element_bytes : 0;
    return signal;
}

static struct word_file take_file(const struct record *record, const char *name, const char *mode)
{
    struct word_file file = {.path = record_text(record, name)};
    if (file.path[0] && !(file.stream = fopen(file.path, mode)))
        refuse(file.path, "open");
    return file;
}

static void read_run(struct plan *plan, const struct record *record)
{
    const char *folder = record_text(record, "workdir");
    if (chdir(folder) != 0)
        refuse(folder, "work in");
    plan->results_path = record_text(record, "results_path");
    TAKE(plan, only_describe);
    TAKE(plan, finds_end_of_reset);
    TAKE(plan, drains);
    TAKE(plan, dumps);
    TAKE(plan, stop_at_wrong_word);
    TAKE(plan, reset_cycles);
    TAKE(plan, idle_cycles);
    TAKE(plan, max_cycles);
    TAKE(plan, deadline);
    TAKE(plan, hertz);
    TAKE(plan, checkpoint_cycles);
    TAKE(plan, milestone_overtime);
    TAKE(plan, gives_up);
}

static void read_milestone(struct plan *plan, const struct record *record)
{
    struct milestone *milestone = APPEND(plan->milestones, plan->milestone_count);
    TAKE(milestone, stream);
    TAKE(milestone, frames);
    TAKE(milestone, cycle);
}

static void read_clock(struct plan *plan, const struct record *record)
{
    *APPEND(plan->clocks, plan->clock_count) =
        (struct clock){.signal = take_signal(record),
                       .period = record_number(record, "period"),
                       .phase = record_number(record, "phase")};
}

static void read_reset(struct plan *plan, const struct record *record)
{
    *APPEND(plan->resets, plan->reset_count) =
        (struct reset){take_signal(record), record_number(record, "active_level")};
}

static void read_tie(struct plan *plan, const struct record *record)
{
    struct signal signal = take_signal(record);
    uint64_t *limbs = flowgauge_alloc(signal_limbs(&signal), sizeof *limbs);
    char *digits = (char *)record_text(record, "limbs");
    (void)plan;
    for (size_t i = 0; i < signal_limbs(&signal); i++)
        limbs[i] = strtoull(digits, &digits, 10);
    signal_write(&signal, limbs);
    free(limbs);
}

static void read_space(struct plan *plan, const struct record *record)
{
    struct address_space *space = flowgauge_alloc(1, sizeof *space);
    plan->spaces =
        flowgauge_resize(plan->spaces, plan->space_count + 1, sizeof(struct address_space *));
    plan->spaces[plan->space_count++] = space;
    TAKE(space, seed);
    space->pattern = (enum pattern)record_number(record, "pattern");
}

static void read_load(struct plan *plan, const struct record *record)
{
    address_space_load(plan->spaces[record_number(record, "space")],
                       record_number(record, "address"), record_number(record, "word_bytes"),
                       take_file(record, "words", "rbe"));
}

static void read_bus(struct plan *plan, const struct record *record)
{
    struct bus *bus = flowgauge_alloc(1, sizeof *bus);
    plan->buses = flowgauge_resize(plan->buses, plan->bus_count + 1, sizeof(struct bus *));
    plan->buses[plan->bus_count++] = bus;
    bus->steps = take_file(record, "steps", "rbe");
    bus->space = bus->steps.stream ? NULL : plan->spaces[record_number(record, "space")];
    TAKE(bus, latency);
    TAKE(bus, outstanding);
    TAKE(bus, reorders);
    TAKE(bus, strictness);
    TAKE(bus, idle_cycles);
}

/* Of the bus above it. */
static void read_bus_pin(struct plan *plan, const struct record *record)
{
    plan->buses[plan->bus_count - 1]
        ->pins[record_number(record, "channel")][record_number(record, "pin")] =
        take_signal(record);
}

static void read_stream(struct plan *plan, const struct record *record)
{
    /* In the order of enum stream_kind, in analyzer/simulate/stimulus/port_map.h. */
    static const struct agent *const agents[] = {
        &stream_agent,       &strobed_agent,       &link_input_agent, &link_output_agent,
        &memory_reads_agent, &memory_writes_agent, &script_agent,     &polls_agent};
    struct stream *stream = APPEND(plan->streams, plan->stream_count);
    uint64_t bus = record_number(record, "bus");
    stream->agent = agents[record_number(record, "kind")];
    stream->bus = bus < plan->bus_count ? plan->buses[bus] : NULL;
    plan->has_strobes |= stream->agent != &stream_agent && !stream->bus;
    TAKE(stream, other_number);
    TAKE(stream, delay);
    TAKE(&stream->strobed, is_strobe_low);
    TAKE(&stream->strobed, is_flag_low);
    TAKE(&stream->strobed, waits_for_flag);
    TAKE(&stream->strobed, is_data_late);
    TAKE(stream, is_source);
    TAKE(stream, clock);
    TAKE(stream, total);
    TAKE(stream, frame_words);
    TAKE(stream, start);
    TAKE(stream, interval);
    TAKE(stream, frame_gap);
    TAKE(stream, pause_chance);
    TAKE(stream, seed);
    TAKE(stream, stallable);
    stream->pattern = (enum pattern)record_number(record, "pattern");
    TAKE(stream, pause);
    TAKE(stream, pause_after);
    TAKE(stream, longest_stop);
    TAKE(stream, digests);
    TAKE(stream, word_bytes);
    TAKE(stream, given_limbs);
    stream->given = take_file(record, "given", "rbe");
    stream->lengths = take_file(record, "lengths", "rbe");
    stream->recording = take_file(record, "recording", "wbe");
    stream->reference = take_file(record, "reference", "rbe");
    TAKE(&stream->marks, frames);
    TAKE(&stream->marks, leading);
    TAKE(&stream->marks, stride);
    struct word_file transfers = take_file(record, "transfers", "w+be");
    if (transfers.stream)
        unlink(transfers.path);
    stream->marks.transfers = transfers.stream;
    stream->marks.transfers_path = transfers.path;
}

/* A signal of the stream above it. */
static void read_stream_signal(struct plan *plan, const struct record *record)
{
    struct stream *stream = &plan->streams[plan->stream_count - 1];
    const char *role = record_text(record, "role");
    *(strcmp(role, "valid") == 0         ? &stream->valid
      : strcmp(role, "ready") == 0       ? &stream->ready
      : strcmp(role, "last") == 0        ? &stream->last
      : strcmp(role, "keep") == 0        ? &stream->keep
      : strcmp(role, "strobe") == 0      ? &stream->strobe
      : strcmp(role, "user") == 0        ? &stream->user
      : strcmp(role, "id") == 0          ? &stream->id
      : strcmp(role, "destination") == 0 ? &stream->destination
                                         : APPEND(stream->fields, stream->field_count)) =
        take_signal(record);
}

static void take_gauge(struct planned_gauge *gauge, const struct record *record)
{
    struct gauge_plan *settings = &gauge->settings;
    gauge->path = record_text(record, "path");
    settings->log_path = record_text(record, "log_path");
    TAKE(settings, depth);
    TAKE(settings, latency);
    TAKE(settings, has_read_stages);
    TAKE(settings, memory_words);
    TAKE(settings, queue_words);
    TAKE(settings, digest);
    TAKE(settings, verbose);
    TAKE(settings, by_fwrite);
    TAKE(settings, flush_lines);
    TAKE(settings, flush_cycles);
    TAKE(settings, is_one_to_one);
    TAKE(settings, logs_observation);
    TAKE(settings, may_follow_depth);
    TAKE(settings, may_wait_for_room);
    TAKE(settings, has_read_strobe);
}

static void read_gauge(struct plan *plan, const struct record *record)
{
    take_gauge(APPEND(plan->gauges, plan->gauge_count), record);
}

static void read_record(struct plan *plan, const struct record *record)
{
    static const struct {
        const char *keyword;
        void (*read)(struct plan *plan, const struct record *record);
    } readers[] = {{"run", read_run},
                   {"clock", read_clock},
                   {"reset", read_reset},
                   {"tie", read_tie},
                   {"stream", read_stream},
                   {"stream_signal", read_stream_signal},
                   {"space", read_space},
                   {"load", read_load},
                   {"bus", read_bus},
                   {"bus_pin", read_bus_pin},
                   {"milestone", read_milestone},
                   {"gauge", read_gauge}};
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        if (strcmp(readers[i].keyword, record->keyword) == 0) {
            readers[i].read(plan, record);
            return;
        }
    }
    flowgauge_fault("%s: unknown record '%s'; flowgauge and its sim/ folder must be of one release",
                    record->path, record->keyword);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const struct planned_gauge *)a)->path, ((const struct planned_gauge *)b)->path);
}

void plan_read(struct plan *plan, const char *path)
{
    struct record record = plan->source = record_open(path);
    while (strcmp(record_next(&record), "end") != 0)
        read_record(plan, &record);
    for (size_t i = 0; i < plan->stream_count; i++)
        if (plan->streams[i].other_number < plan->stream_count)
            plan->streams[i].other_end = &plan->streams[plan->streams[i].other_number];
    for (size_t i = 0; i < plan->stream_count; i++)
        plan->streams[i].agent->begin(&plan->streams[i]);
    if (plan->gauge_count)
        qsort(plan->gauges, plan->gauge_count, sizeof *plan->gauges, compare_paths);
}

bool plan_read_changes(struct plan *plan, bool (*change)(const struct planned_gauge *gauge))
{
    static char *last_text; /* The first must stay, since the plan points into it. */
    struct record before = plan->source, now = plan->source = record_open(before.path);
    bool ok = true;
    while (ok && strcmp(record_next(&before), "end") != 0) {
        struct planned_gauge gauge = {0};
        ok = strcmp(record_next(&now), before.keyword) == 0;
        if (!ok || record_equals(&now, &before) || !(ok = strcmp(now.keyword, "gauge") == 0))
            continue;
        take_gauge(&gauge, &now);
        ok = change(&gauge);
    }
    free(last_text);
    last_text = (char *)plan->source.next;
    return ok && strcmp(record_next(&now), "end") == 0;
}

const struct gauge_plan *plan_gauge_settings(const struct plan *plan, const char *path)
{
    struct planned_gauge key = {.path = path};
    const struct planned_gauge *found =
        plan->gauge_count
            ? bsearch(&key, plan->gauges, plan->gauge_count, sizeof key, compare_paths)
            : NULL;
    return found ? &found->settings : NULL;
}
