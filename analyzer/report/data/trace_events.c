#include "report/data/trace_events.h"

#include "base/utf8.h"
#include "report/data/json.h"

enum { MILLION = 1000000 };

/* Formats by hand what is common: printf and Jansson would take most of the time. */
static void put(FILE *out, const char *text)
{
    fputs_unlocked(text, out);
}

static void put_count(FILE *out, uint64_t count)
{
    char digits[20];
    size_t at = sizeof digits;
    do {
        digits[--at] = (char)('0' + count % 10);
        count /= 10;
    } while (count);
    fwrite_unlocked(digits + at, 1, sizeof digits - at, out);
}

/* To the picosecond. */
static void put_time(FILE *out, double time)
{
    if (time < 0 || time >= 1e18) {
        fprintf(out, "%.17g", time);
        return;
    }
    uint64_t whole = (uint64_t)time;
    uint64_t millionths = (uint64_t)llround((time - (double)whole) * MILLION);
    put_count(out, whole + millionths / MILLION);
    millionths %= MILLION;
    if (millionths)
        putc_unlocked('.', out);
    for (uint64_t place = MILLION / 10; millionths; place /= 10) {
        putc_unlocked('0' + (int)(millionths / place), out);
        millionths %= place;
    }
}

static void put_real(FILE *out, double real)
{
    if (real >= 0 && real < 1e18 && real == floor(real))
        put_count(out, (uint64_t)real);
    else
        fprintf(out, "%.15g", real);
}

static void put_string(FILE *out, const char *string)
{
    const char *end = string;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    if (!*end) {
        putc_unlocked('"', out);
        fwrite_unlocked(string, 1, (size_t)(end - string), out);
        putc_unlocked('"', out);
        return;
    }
    struct text valid = {0};
    utf8_append_valid(&valid, string);
    json_write_and_release(out, json_string(text_string(&valid)));
    text_free(&valid);
}

static void put_value(FILE *out, struct value value)
{
    if (value.kind == VALUE_TEXT)
        put_string(out, value.text);
    else if (value.kind == VALUE_REAL)
        put_real(out, value.real);
    else if (value.kind == VALUE_INT && value.integer >= 0)
        put_count(out, (uint64_t)value.integer);
    else
        json_write_and_release(out, json_of_value(value));
}

static void open_event(struct trace_events *events, char phase, const char *name, uint64_t process,
                       uint64_t thread)
{
    FILE *out = events->out;
    put(out, events->any_written ? ",\n{\"ph\":\"" : "\n{\"ph\":\"");
    events->any_written = true;
    putc_unlocked(phase, out);
    put(out, "\",\"name\":");
    put_string(out, name);
    put(out, ",\"pid\":");
    put_count(out, process);
    put(out, ",\"tid\":");
    put_count(out, thread);
}

static void close_event(FILE *out, const struct trace_events_arg *args, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        put(out, i ? "," : ",\"args\":{");
        put_string(out, args[i].name);
        putc_unlocked(':', out);
        put_value(out, args[i].value);
    }
    put(out, count ? "}}" : "}");
}

struct trace_events trace_events_begin(FILE *out)
{
    put(out, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    return (struct trace_events){.out = out};
}

void trace_events_end(struct trace_events *events)
{
    put(events->out, "\n]}\n");
}

void trace_events_name_process(struct trace_events *events, uint64_t process, const char *name)
{
    open_event(events, 'M', "process_name", process, 0);
    close_event(events->out, &(struct trace_events_arg){"name", value_text(name)}, 1);
}

void trace_events_name_thread(struct trace_events *events, uint64_t process, uint64_t thread,
                              const char *name)
{
    open_event(events, 'M', "thread_name", process, thread);
    close_event(events->out, &(struct trace_events_arg){"name", value_text(name)}, 1);
}

void trace_events_add_span(struct trace_events *events, struct trace_events_span span)
{
    if (!isfinite(span.start) || !isfinite(span.length))
        return;
    FILE *out = events->out;
    open_event(events, 'X', span.name, span.process, span.thread);
    put(out, ",\"ts\":");
    put_time(out, span.start);
    put(out, ",\"dur\":");
    put_time(out, span.length);
    if (span.category) {
        put(out, ",\"cat\":");
        put_string(out, span.category);
    }
    close_event(out, span.args, span.arg_count);
}

void trace_events_add_counter(struct trace_events *events, uint64_t process, const char *name,
                              const char *unit, double time, double value)
{
    if (!isfinite(time) || !isfinite(value))
        return;
    open_event(events, 'C', name, process, 0);
    put(events->out, ",\"ts\":");
    put_time(events->out, time);
    close_event(events->out, &(struct trace_events_arg){unit, value_real(value)}, 1);
}
