#include "trace/read/batch.h"

#include "trace/model/time.h"
#include "trace/read/arguments.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

struct decoder {
    struct batch *batch;
    struct detail_policy policy;
    struct templates *templates;
    struct prepared prepared;

    /* Of the current event. */
    uint64_t line;
    const struct event_template *template;
    struct lifted lifted;
    json_t *args;
};

static uint32_t keep(struct decoder *decoder, const char *string)
{
    struct text *strings = &decoder->batch->strings;
    if (!string || !string[0])
        return 0;
    uint32_t offset = (uint32_t)strings->length;
    text_append_bytes(strings, string, strlen(string) + 1);
    return offset;
}

static void add(struct decoder *decoder, struct event event)
{
    event.line = decoder->line;
    *ARRAY_PUSH(decoder->batch->events, decoder->batch->event_count) = event;
}

static uint32_t keep_and_free(struct decoder *decoder, char *string)
{
    uint32_t offset = keep(decoder, string);
    free(string);
    return offset;
}

PRINTF_LIKE(2, 3) static void skip(struct decoder *decoder, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    uint32_t reason = keep_and_free(decoder, mem_vformat(format, args));
    va_end(args);
    add(decoder, (struct event){.kind = EVENT_SKIPPED, .detail = reason});
}

/* Arguments are most of a profiler's trace, and few are needed. False if they are not JSON. */
static bool parse_args(struct decoder *decoder)
{
    if (!decoder->lifted.args.bytes)
        return true;
    trace_prepare_json(decoder->lifted.args, &decoder->prepared, NULL);
    decoder->args = json_loadb(decoder->prepared.bytes, decoder->prepared.length, 0, NULL);
    return decoder->args;
}

static bool require_args(struct decoder *decoder)
{
    if (parse_args(decoder))
        return true;
    skip(decoder, "has \"args\" that are not valid JSON");
    return false;
}

/* A span keeps its time whatever its arguments are, since the policy decides whether they are
 * looked at, and that depends on the threads. */
static void describe(struct decoder *decoder, struct event *event)
{
    struct detail_policy policy = decoder->policy;
    bool is_end = event->kind == EVENT_END || event->kind == EVENT_ASYNC_END;
    bool wants_detail = event->kind == EVENT_COMPLETE ? event->length > policy.longer_than
                                                      : !is_end && policy.of_marks;
    if (!wants_detail && !policy.group_by)
        return;
    if (!parse_args(decoder)) {
        event->detail = event->group = keep(decoder, "(its arguments are not valid JSON)");
        return;
    }
    if (wants_detail)
        event->detail = keep_and_free(decoder, trace_arguments_text(decoder->args));
    if (policy.group_by)
        event->group = keep_and_free(decoder, trace_arguments_pick(decoder->args, policy.group_by));
}

/* NULL if the event has none. */
static const char *varying(const struct decoder *decoder, size_t which, const char *key)
{
    if (decoder->lifted.values[which][0])
        return decoder->lifted.values[which];
    const json_t *value = json_object_get(decoder->template->object, key);
    if (!value || json_is_null(value))
        return NULL;
    return json_is_string(value) ? json_string_value(value) : "neither number nor string";
}

/* If not, the event is skipped. */
static bool read_time(struct decoder *decoder, size_t which, const char *key, int64_t most,
                      int64_t *time)
{
    const char *text = varying(decoder, which, key);
    if (!text)
        skip(decoder, "has no \"%s\"", key);
    else if (!trace_parse_microseconds(text, time))
        skip(decoder, "has a \"%s\" that is not a time: '%.40s' (write microseconds, like 12.5)",
             key, text);
    else if (*time > most || *time < -most)
        skip(decoder,
             "has a \"%s\" too large for microseconds: %.40s (if it counts nanoseconds, divide it "
             "by 1000)",
             key, text);
    else
        return true;
    return false;
}

static struct event located(struct decoder *decoder, enum event_kind kind)
{
    struct event event = {.kind = kind};
    event.pid = keep(decoder, decoder->template->pid);
    event.tid = keep(decoder, decoder->template->tid);
    return event;
}

static void decode_metadata(struct decoder *decoder)
{
    static const struct {
        const char *name, *key;
        enum event_kind kind;
    } kinds[] = {{"process_name", "name", EVENT_PROCESS_NAME},
                 {"process_labels", "labels", EVENT_PROCESS_LABEL},
                 {"thread_name", "name", EVENT_THREAD_NAME}};
    for (size_t i = 0; decoder->template->name && i < COUNT_OF(kinds); i++) {
        if (strcmp(decoder->template->name, kinds[i].name) == 0 && require_args(decoder)) {
            struct event event = located(decoder, kinds[i].kind);
            event.name = keep(decoder, trace_json_member(decoder->args, kinds[i].key));
            add(decoder, event);
        }
    }
}

static void decode_counter(struct decoder *decoder, struct event event)
{
    if (!require_args(decoder))
        return;
    const char *key, *id = varying(decoder, LIFTED_ID, "id");
    if (id) /* The format says that a counter's id is part of its name. */
        event.name = keep_and_free(
            decoder, mem_format("%s %s", decoder->batch->strings.data + event.name, id));
    size_t before = decoder->batch->event_count;
    json_t *value;
    json_object_foreach(decoder->args, key, value)
    {
        if (json_is_string(value) && number_parse_real(json_string_value(value), &event.value)) {
            event.detail = keep(decoder, key);
            add(decoder, event);
        }
    }
    if (decoder->batch->event_count == before)
        skip(decoder, "is a counter with no number");
}

static uint64_t hash_text(const char *text, uint64_t seed)
{
    return text ? hash_bytes(text, strlen(text), seed) : seed;
}

/* False if it has none. */
static bool read_id(const struct decoder *decoder, struct event *event)
{
    const json_t *object = decoder->template->object, *id2 = json_object_get(object, "id2");
    const char *id = varying(decoder, LIFTED_ID, "id"), *global = trace_json_member(id2, "global");
    id = id ? id : global ? global : trace_json_member(id2, "local");
    event->is_global = global;
    event->id = hash_text(id, hash_text(trace_json_member(object, "scope"),
                                        hash_text(decoder->template->category, 0)));
    return id;
}

static void decode_flow(struct decoder *decoder, enum event_kind kind)
{
    struct event event = located(decoder, kind);
    if (!read_id(decoder, &event))
        add(decoder, (struct event){.kind = EVENT_UNUSED});
    else if (read_time(decoder, LIFTED_TS, "ts", TRACE_LATEST, &event.time))
        add(decoder, event);
}

static void decode_timed(struct decoder *decoder, enum event_kind kind)
{
    struct event event = located(decoder, kind);
    if (!read_time(decoder, LIFTED_TS, "ts", TRACE_LATEST, &event.time) ||
        (kind == EVENT_COMPLETE &&
         !read_time(decoder, LIFTED_DUR, "dur", TRACE_LONGEST, &event.length)))
        return;
    event.name = keep(decoder, decoder->template->name);
    event.category = keep(decoder, decoder->template->category);
    if (event.length < 0) {
        skip(decoder, "has a negative \"dur\"");
    } else if (kind == EVENT_COUNTER) {
        decode_counter(decoder, event);
    } else if ((kind == EVENT_ASYNC_BEGIN || kind == EVENT_ASYNC_END) &&
               !read_id(decoder, &event)) {
        skip(decoder, "is async and has no \"id\"");
    } else {
        describe(decoder, &event);
        add(decoder, event);
    }
}

static enum event_kind timed_kind(char phase)
{
    switch (phase) {
    case 'X':
        return EVENT_COMPLETE;
    case 'B':
        return EVENT_BEGIN;
    case 'E':
        return EVENT_END;
    case 'b':
    case 'S':
        return EVENT_ASYNC_BEGIN;
    case 'e':
    case 'F':
        return EVENT_ASYNC_END;
    case 'i':
    case 'I':
    case 'R':
    case 'n':
        return EVENT_INSTANT;
    case 'C':
        return EVENT_COUNTER;
    default:
        return EVENT_UNUSED;
    }
}

static void decode_phase(struct decoder *decoder, const char *text)
{
    char phase = (char)(text[0] && !text[1] ? text[0] : '?');
    if (timed_kind(phase) != EVENT_UNUSED)
        decode_timed(decoder, timed_kind(phase));
    else if (phase == 's')
        decode_flow(decoder, EVENT_FLOW_START);
    else if (phase == 'f')
        decode_flow(decoder, json_object_get(decoder->template->object, "bp")
                                 ? EVENT_FLOW_END
                                 : EVENT_FLOW_END_NEXT);
    else if (phase == 'M')
        decode_metadata(decoder);
    else
        add(decoder, (struct event){.kind = EVENT_UNUSED});
}

static void decode_event(struct decoder *decoder, struct slice text)
{
    json_error_t problem;
    decoder->args = NULL;
    decoder->lifted = (struct lifted){0};
    trace_prepare_json(text, &decoder->prepared, &decoder->lifted);
    decoder->template = templates_parse(decoder->templates, &decoder->prepared, &problem);
    if (!decoder->template)
        skip(decoder, "is not valid JSON (%s)", problem.text);
    else if (decoder->template->phase)
        decode_phase(decoder, decoder->template->phase);
    else if (json_object_size(decoder->template->object)) /* Some writers end with {}. */
        skip(decoder, "has no \"ph\"");
    json_decref(decoder->args);
}

void batch_decode(struct batch *batch, struct detail_policy policy, struct templates *templates)
{
    struct decoder decoder = {.batch = batch, .policy = policy, .templates = templates};
    text_append_bytes(&batch->strings, "", 1);
    for (size_t i = 0, start = 0; i < batch->source_count; start = batch->sources[i++].end) {
        size_t length = batch->sources[i].end - start;
        decoder.line = batch->sources[i].line;
        if (length)
            decode_event(&decoder, (struct slice){batch->json.data + start, length});
        else
            skip(&decoder, "is not valid JSON (a quote or bracket is missing or out of place)");
    }
    free(decoder.prepared.bytes);
}

void batch_free(struct batch *batch)
{
    text_free(&batch->json);
    text_free(&batch->strings);
    free(batch->sources);
    free(batch->events);
    *batch = (struct batch){0};
}
