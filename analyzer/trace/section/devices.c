/* What the devices' idle gaps wait for. */
#include "trace/model/producers.h"
#include "trace/section/sections.h"

#include <stdlib.h>

enum { DEFAULT_GAPS = 100 };

struct device {
    const char *name;
    uint32_t file;
    const struct trace_task **work;
    size_t work_count;
    int64_t busy, before_launch, after_launch, unexplained;
};

struct gap {
    const struct trace_task *next;
    size_t device;
    int64_t start, length, before_launch;
};

struct host_wait {
    const char *name;
    double time;
    size_t gaps, last_gap;
};

struct survey {
    const struct trace_view *view;
    struct index keys, names;
    struct device *devices;
    struct gap *gaps;
    size_t device_count, gap_count;
    struct host_wait *waits; /* by word, and one more for time outside any span */
};

static size_t device_of(struct survey *survey, const struct trace_thread *thread)
{
    const struct trace *trace = survey->view->trace;
    const struct trace_process *process = &trace->processes[thread->process];
    char *name = producer_device_name(trace, process);
    const size_t key[] = {process->file, index_add(&survey->names, name)};
    size_t number = index_add_bytes(&survey->keys, key, sizeof key);
    if (number == survey->device_count)
        *ARRAY_PUSH(survey->devices, survey->device_count) =
            (struct device){.name = survey->names.keys[key[1]].bytes, .file = process->file};
    free(name);
    return number;
}

static void collect_work(struct survey *survey, const struct trace_task *tasks, size_t count)
{
    const struct trace *trace = survey->view->trace;
    for (size_t i = 0, number = 0; i < count; i++) {
        if (i == 0 || tasks[i].thread != tasks[i - 1].thread)
            number = device_of(survey, tasks[i].thread);
        struct device *device = &survey->devices[number];
        if (trace_span_is_work(trace, tasks[i].span))
            *ARRAY_PUSH(device->work, device->work_count) = &tasks[i];
    }
}

static void charge(struct survey *survey, const struct trace_span *span, int64_t time)
{
    const struct trace *trace = survey->view->trace;
    struct host_wait *wait = &survey->waits[span ? span->name : trace->words.count];
    if (time <= 0)
        return;
    wait->name = span ? trace_name(trace, span->name) : "(outside any span)";
    wait->time += (double)time;
    wait->gaps += wait->last_gap != survey->gap_count;
    wait->last_gap = survey->gap_count;
}

/* Shares the time among the thread's spans, as self time is shared. */
static void charge_host(struct survey *survey, const struct trace_thread *thread, int64_t now,
                        int64_t end)
{
    const struct trace_span *spans = thread->spans;
    for (size_t next = trace_spans_until(thread, now); now < end; next++) {
        int64_t until = next < thread->span_count ? MIN(spans[next].start, end) : end;
        for (uint32_t open = next ? (uint32_t)next - 1 : NO_PARENT;
             open != NO_PARENT && now < until; open = spans[open].parent) {
            charge(survey, &spans[open], MIN(spans[open].end, until) - now);
            now = MAX(now, MIN(spans[open].end, until));
        }
        charge(survey, NULL, until - now);
        now = until;
    }
}

static void add_gap(struct survey *survey, size_t number, int64_t start,
                    const struct trace_task *next)
{
    struct device *device = &survey->devices[number];
    int64_t end = MIN(next->span->start, survey->view->window.end);
    start = MAX(start, survey->view->window.start);
    if (end <= start)
        return;
    int64_t launched = next->origin.thread ? MIN(MAX(next->handed_over, start), end) : start;
    *ARRAY_PUSH(survey->gaps, survey->gap_count) =
        (struct gap){next, number, start, end - start, launched - start};
    device->before_launch += launched - start;
    *(next->origin.thread ? &device->after_launch : &device->unexplained) += end - launched;
    if (launched > start)
        charge_host(survey, next->origin.thread, start, launched);
}

/* Of two that start together, the one with a launch explains the gap. */
static int compare_starts(const void *a, const void *b)
{
    const struct trace_task *left = *(const struct trace_task *const *)a;
    const struct trace_task *right = *(const struct trace_task *const *)b;
    if (left->span->start != right->span->start)
        return COMPARE(left->span->start, right->span->start);
    int by_launch = COMPARE(!left->origin.thread, !right->origin.thread);
    return by_launch ? by_launch : COMPARE(left, right);
}

static void walk_device(struct survey *survey, size_t number)
{
    struct device *device = &survey->devices[number];
    struct trace_window window = survey->view->window;
    array_sort(device->work, device->work_count, sizeof *device->work, compare_starts);
    int64_t now = device->work_count ? device->work[0]->span->start : 0;
    for (size_t i = 0; i < device->work_count; i++) {
        const struct trace_span *span = device->work[i]->span;
        add_gap(survey, number, now, device->work[i]);
        now = MAX(now, span->start);
        device->busy += MAX(MIN(span->end, window.end) - MAX(now, window.start), 0);
        now = MAX(now, span->end);
    }
}

static void add_devices(struct report *report, const struct survey *survey)
{
    const struct trace *trace = survey->view->trace;
    const struct column columns[] = {
        {.name = "device"},
        {"busy_us", "busy µs", "Time in a task, on any of its streams", .decimals = 1},
        {"idle_us", "idle µs", "The rest of the time from its first task to its last",
         .decimals = 1},
        {"before_launch_us", "before launch µs", "Idle, and the next task was not yet launched",
         .decimals = 1},
        {"after_launch_us", "after launch µs", "Idle, though the next task had been launched",
         .decimals = 1},
        {"unexplained_us", "no flow µs", "Idle before a task whose launch is not in the trace",
         .decimals = 1},
        {"file", .detail = trace->file_count == 1},
    };
    struct table *table = REPORT_ADD_TABLE(report, "devices", "Idle time by device", columns, 8);
    table->rank_by = "idle_us";
    for (size_t i = 0; i < survey->device_count; i++) {
        const struct device *device = &survey->devices[i];
        int64_t idle = device->before_launch + device->after_launch + device->unexplained;
        if (device->work_count)
            TABLE_ADD_ROW(
                table, NULL, value_text(device->name), value_microseconds((double)device->busy),
                value_microseconds((double)idle), value_microseconds((double)device->before_launch),
                value_microseconds((double)device->after_launch),
                value_microseconds((double)device->unexplained), value_file(trace, device->file));
    }
}

static int compare_waits(const void *a, const void *b)
{
    const struct host_wait *left = a, *right = b;
    return left->time != right->time ? COMPARE(right->time, left->time)
                                     : string_compare_natural(left->name, right->name);
}

static void add_host_waits(struct report *report, struct survey *survey)
{
    static const struct column columns[] = {
        {"name", "host call",
         .help = "The innermost span on the thread that launched the next task"},
        {"idle_us", "device idle µs", "How long a device waited while it ran", .decimals = 1},
        {"idle_share", "share", "Of all idle time before a launch", .style = STYLE_PERCENT},
        {"gaps", .help = "In how many gaps it ran"},
    };
    struct host_wait *waits = survey->waits;
    size_t count = 0;
    double all = 0;
    for (size_t word = 0; word <= survey->view->trace->words.count; word++) {
        all += waits[word].time;
        if (waits[word].gaps)
            waits[count++] = waits[word];
    }
    array_sort(waits, count, sizeof *waits, compare_waits);
    struct table *table =
        REPORT_ADD_TABLE(report, "host_waits", "Host calls that idle devices wait for", columns, 8);
    for (size_t i = 0; i < count; i++)
        TABLE_ADD_ROW(table, waits[i].name, value_text(waits[i].name),
                      value_microseconds(waits[i].time), value_real(waits[i].time / all),
                      value_count(waits[i].gaps));
}

static int compare_gaps(const void *a, const void *b)
{
    const struct gap *left = a, *right = b;
    return left->length != right->length ? COMPARE(right->length, left->length)
                                         : COMPARE(left->next, right->next);
}

static void add_gaps(struct report *report, struct survey *survey)
{
    static const struct column columns[] = {
        {"gap_us", "gap µs", "Time with no task on any of the device's streams", .decimals = 1},
        {"start_us", "at µs", "Since the first event", .decimals = 1},
        {"before_launch_us", "before launch µs", "The part before the next task was launched",
         .decimals = 1},
        {"kernel", "next task", .help = "The task that ended the gap"},
        {"call", "launched by", .help = "The host's span that launched it"},
        {"caller", .help = "The span around that call", .detail = true},
        {"device", .detail = true},
        {"file", .detail = true},
    };
    const struct trace *trace = survey->view->trace;
    struct table *table =
        REPORT_ADD_TABLE(report, "device_gaps", "Longest gaps of devices", columns, 5);
    array_sort(survey->gaps, survey->gap_count, sizeof *survey->gaps, compare_gaps);
    for (size_t i = 0; i < MIN(survey->gap_count, rows_wanted(survey->view, DEFAULT_GAPS)); i++) {
        const struct gap *gap = &survey->gaps[i];
        const struct device *device = &survey->devices[gap->device];
        struct trace_origin origin = gap->next->origin;
        TABLE_ADD_ROW(
            table, NULL, value_microseconds((double)gap->length), value_moment(trace, gap->start),
            value_if(origin.thread, value_microseconds((double)gap->before_launch)),
            value_name(trace, gap->next->span), value_name(trace, origin.call),
            value_caller(trace, origin), value_text(device->name), value_file(trace, device->file));
    }
}

void trace_report_devices(struct report *report, const struct trace_view *view,
                          const struct trace_task *tasks, size_t count)
{
    struct survey survey = {.view = view};
    survey.waits = mem_alloc(view->trace->words.count + 1, sizeof *survey.waits);
    collect_work(&survey, tasks, count);
    for (size_t i = 0; i < survey.device_count; i++) {
        walk_device(&survey, i);
        free(survey.devices[i].work);
    }
    add_devices(report, &survey);
    add_host_waits(report, &survey);
    add_gaps(report, &survey);
    index_free(&survey.keys);
    index_free(&survey.names);
    free(survey.devices);
    free(survey.gaps);
    free(survey.waits);
}
