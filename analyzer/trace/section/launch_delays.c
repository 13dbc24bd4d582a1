/* Each launch, with its task and the delay between them. */
#include "trace/model/producers.h"
#include "trace/model/time.h"
#include "trace/section/sections.h"

#include <stdlib.h>

enum { DEFAULT_LAUNCHES = 1000 };

struct launch {
    int64_t delay;
    const struct trace_task *task;
};

static int compare_launches(const void *a, const void *b)
{
    const struct launch *left = a, *right = b;
    return left->delay != right->delay ? COMPARE(right->delay, left->delay)
                                       : COMPARE(left->task, right->task);
}

static bool is_wanted(const struct trace_view *view, const struct trace_task *task)
{
    struct trace_origin origin = task->origin;
    return origin.thread && task->span->start >= view->window.start &&
           task->span->start <= view->window.end &&
           (trace_filter_matches(view->trace, view->filter, task->thread, task->span) ||
            (origin.call &&
             trace_filter_matches(view->trace, view->filter, origin.thread, origin.call)));
}

static void add_launch_rows(struct report *report, const struct trace_view *view,
                            const struct launch *launches, size_t count)
{
    static const struct column columns[] = {
        {"delay_us", "delay µs", "From the launch to the start of its task", .decimals = 1},
        {"launch_us", "launch at µs", "Since the first event", .decimals = 1},
        {"call", .help = "The host's span that launched it"},
        {"caller", .help = "The span around that call", .detail = true},
        {"kernel", "task", .help = "A kernel, a copy or a collective"},
        {"kernel_us", "task µs", "Its duration", .decimals = 1},
        {"device", .detail = true},
        {"stream", .style = STYLE_ID, .detail = true},
        {"file", .detail = true},
    };
    const struct trace *trace = view->trace;
    struct table *table =
        REPORT_ADD_TABLE(report, "launches", "Launches, longest delay first", columns, 5);
    size_t kept = rows_wanted(view, view->lists_launches ? count : DEFAULT_LAUNCHES);
    if (kept < count && !view->top_n)
        report_add_note(
            report, "The table launches has the first %s of %s rows; --table launches lists all.",
            number_grouped(kept).text, number_grouped(count).text);
    for (size_t i = 0; i < MIN(count, kept); i++) {
        const struct trace_task *task = launches[i].task;
        const struct trace_process *process = &trace->processes[task->thread->process];
        char *device = producer_device_name(trace, process);
        TABLE_ADD_ROW(table, NULL, value_microseconds((double)launches[i].delay),
                      value_moment(trace, task->origin.time), value_name(trace, task->origin.call),
                      value_caller(trace, task->origin), value_name(trace, task->span),
                      value_microseconds((double)(task->span->end - task->span->start)),
                      value_text(device), value_identifier(trace, task->thread->tid),
                      value_file(trace, process->file));
        free(device);
    }
}

static double median_delay(const struct launch *sorted, size_t count)
{
    int64_t upper = sorted[(count - 1) / 2].delay, lower = sorted[count / 2].delay;
    return ((double)upper + (double)lower) / 2;
}

void trace_report_launches(struct report *report, const struct trace_view *view,
                           const struct trace_task *tasks, size_t task_count)
{
    struct launch *launches = mem_alloc(task_count, sizeof *launches);
    size_t count = 0, early = 0;
    for (const struct trace_task *task = tasks; task < tasks + task_count; task++) {
        if (is_wanted(view, task) && trace_span_is_work(view->trace, task->span)) {
            launches[count++] = (struct launch){task->span->start - task->origin.time, task};
            early += task->span->start < task->origin.time;
        }
    }
    array_sort(launches, count, sizeof *launches, compare_launches);
    add_launch_rows(report, view, launches, count);
    report_set_fact(report, "launches", "Launches", value_count(count));
    report_set_fact(report, "median_launch_delay_us", "Median launch delay (µs)",
                    count ? value_microseconds(median_delay(launches, count)) : value_null());
    if (!view->trace->flow_count)
        report_add_note(report, "The trace has no flows from the host to the device, so it does "
                                "not tell what the device waits for.");
    if (early)
        report_add_finding(report, "clock_skew", SEVERITY_INFO, report->title,
                           "The host's and the device's clocks disagree: %s of %s task%s began "
                           "before being launched, by up to %s. Delays are uncertain by that much.",
                           number_grouped(early).text, number_grouped(count).text, plural(count),
                           trace_time_text((double)-launches[count - 1].delay).text);
    free(launches);
}
