#include "plan.h"

#include "fault.h"
#include "model.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APPEND(items, count)                                          \
    ((items) = flowgauge_resize(items, (count) + 1, sizeof *(items)), \
     memset(&(items)[count], 0, sizeof *(items)), &(items)[(count)++])

struct fields {
    const char *path;
    char *text;
    size_t length, next;
};

static _Noreturn void refuse(const char *path, const char *action)
{
    flowgauge_fault("%s: cannot %s it: %s; check the path", path, action, strerror(errno));
}

static const char *take_text(struct fields *fields)
{
    if (fields->next >= fields->length)
        flowgauge_fault("%s: the plan is cut short; check the disk, and run again", fields->path);
    const char *text = fields->text + fields->next;
    fields->next += strlen(text) + 1;
    return text;
}

static uint64_t take_number(struct fields *fields)
{
    return strtoull(take_text(fields), NULL, 10);
}

static struct signal take_signal(struct fields *fields)
{
    struct signal signal = {.width = take_number(fields)};
    if (signal.width == 0)
        return signal;
    struct model_port port = model_port(take_number(fields));
    size_t element_bytes = port.size / take_number(fields);
    signal.bytes = port.bytes + take_number(fields) * element_bytes;
    signal.first_bit = take_number(fields);
    bool is_whole = take_number(fields);
    signal.whole_bytes = is_whole && signal.width <= 64 ? element_bytes : 0;
    return signal;
}

static struct word_file take_file(struct fields *fields, const char *mode)
{
    struct word_file file = {.path = take_text(fields)};
    if (file.path[0] && !(file.stream = fopen(file.path, mode)))
        refuse(file.path, "open");
    return file;
}

static void read_run(struct plan *plan, struct fields *fields)
{
    plan->results_path = take_text(fields);
    const char *folder = take_text(fields);
    if (chdir(folder) != 0)
        refuse(folder, "work in");
    plan->only_describe = take_number(fields);
    plan->stop_at_wrong_word = take_number(fields);
    plan->reset_cycles = take_number(fields);
    plan->idle_cycles = take_number(fields);
    plan->max_cycles = take_number(fields);
    plan->deadline = take_number(fields);
}

static void read_tie(struct fields *fields)
{
    struct signal signal = take_signal(fields);
    uint64_t *limbs = flowgauge_alloc(signal_limbs(&signal), sizeof *limbs);
    for (size_t i = 0; i < signal_limbs(&signal); i++)
        limbs[i] = take_number(fields);
    signal_write(&signal, limbs);
    free(limbs);
}

static void read_stream(struct stream *stream, struct fields *fields)
{
    stream->is_source = take_number(fields);
    stream->valid = take_signal(fields);
    stream->ready = take_signal(fields);
    stream->last = take_signal(fields);
    for (uint64_t count = take_number(fields); count > 0; count--)
        *APPEND(stream->fields, stream->field_count) = take_signal(fields);
    stream->total = take_number(fields);
    stream->frame_words = take_number(fields);
    stream->start = take_number(fields);
    stream->interval = take_number(fields);
    stream->frame_gap = take_number(fields);
    stream->pause_chance = take_number(fields);
    stream->seed = take_number(fields);
    stream->stallable = take_number(fields);
    stream->counts = take_number(fields);
    stream->given = take_file(fields, "rbe");
    stream->given_limbs = take_number(fields);
    stream->recording = take_file(fields, "wbe");
    stream->reference = take_file(fields, "rbe");
    stream_begin(stream);
}

static void read_gauge(struct planned_gauge *gauge, struct fields *fields)
{
    gauge->path = take_text(fields);
    gauge->settings.depth = take_number(fields);
    gauge->settings.latency = take_number(fields);
    gauge->settings.digest = take_number(fields);
    gauge->settings.log_path = take_text(fields);
    gauge->settings.verbose = take_number(fields);
    gauge->settings.by_fwrite = take_number(fields);
    gauge->settings.flush_lines = take_number(fields);
    gauge->settings.flush_cycles = take_number(fields);
}

static void read_record(struct plan *plan, const char *keyword, struct fields *fields)
{
    if (strcmp(keyword, "run") == 0) {
        read_run(plan, fields);
    } else if (strcmp(keyword, "clock") == 0) {
        struct signal signal = take_signal(fields);
        *APPEND(plan->clocks, plan->clock_count) = (struct clock){signal, take_number(fields)};
    } else if (strcmp(keyword, "reset") == 0) {
        struct signal signal = take_signal(fields);
        *APPEND(plan->resets, plan->reset_count) = (struct reset){signal, take_number(fields)};
    } else if (strcmp(keyword, "tie") == 0) {
        read_tie(fields);
    } else if (strcmp(keyword, "stream") == 0) {
        read_stream(APPEND(plan->streams, plan->stream_count), fields);
    } else if (strcmp(keyword, "gauge") == 0) {
        read_gauge(APPEND(plan->gauges, plan->gauge_count), fields);
    } else {
        flowgauge_fault(
            "%s: unknown record '%s'; flowgauge and its sim/ folder must be of one release",
            fields->path, keyword);
    }
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const struct planned_gauge *)a)->path, ((const struct planned_gauge *)b)->path);
}

void plan_read(struct plan *plan, const char *path)
{
    static struct fields fields; /* The plan points into its text. */
    FILE *in = fopen(path, "rbe");
    long length = in && fseek(in, 0, SEEK_END) == 0 ? ftell(in) : -1;
    if (length < 0)
        refuse(path, "open");
    rewind(in);
    fields = (struct fields){path, flowgauge_alloc((size_t)length + 1, 1), (size_t)length, 0};
    if (fread(fields.text, 1, fields.length, in) != fields.length)
        refuse(path, "read");
    fclose(in);
    for (const char *keyword; strcmp(keyword = take_text(&fields), "end") != 0;)
        read_record(plan, keyword, &fields);
    if (plan->gauge_count)
        qsort(plan->gauges, plan->gauge_count, sizeof *plan->gauges, compare_paths);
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
