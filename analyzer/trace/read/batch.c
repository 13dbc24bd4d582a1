#include "trace/read/batch.h"

#include "base/utf8.h"
#include "trace/model/time.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { DETAIL_BYTES = 400, ARGUMENT_COLUMNS = 120 };

struct decoder {
    struct batch *batch;
    const char *path;
    struct detail_policy policy;
    struct templates *templates;
    struct prepared prepared;
    struct error *err;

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

static bool skip(struct decoder *decoder, const char *reason)
{
    add(decoder, (struct event){.kind = EVENT_SKIPPED, .detail = keep(decoder, reason)});
    return true;
}

static bool refuse_syntax(const struct decoder *decoder, const json_error_t *problem)
{
    return error_at(decoder->err, decoder->path, decoder->line,
                    "the event that starts here is not valid JSON (%s); repair or remove it",
                    problem->text);
}

static json_t *parse(struct decoder *decoder, struct slice text, json_error_t *problem)
{
    trace_prepare_json(text, &decoder->prepared, NULL);
    return json_loadb(decoder->prepared.bytes, decoder->prepared.length, 0, problem);
}

/* Arguments are most of a profiler's trace, and few are needed. */
static bool parse_args(struct decoder *decoder)
{
    json_error_t problem;
    if (!decoder->lifted.args.bytes)
        return true;
    decoder->args = parse(decoder, decoder->lifted.args, &problem);
    return decoder->args || refuse_syntax(decoder, &problem);
}

static uint32_t keep_arguments(struct decoder *decoder)
{
    struct text lines = {0};
    const char *key;
    json_t *value;
    json_object_foreach(decoder->args, key, value)
    {
        text_append(&lines, lines.length ? "\n" : "");
        if (lines.length > DETAIL_BYTES) {
            text_append(&lines, "…");
            break;
        }
        char *dumped = json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY);
        utf8_append_shortened(&lines, key, ARGUMENT_COLUMNS);
        text_append(&lines, ": ");
        utf8_append_shortened(&lines, dumped ? dumped : json_string_value(value), ARGUMENT_COLUMNS);
        free(dumped);
    }
    uint32_t offset = keep(decoder, lines.data);
    text_free(&lines);
    return offset;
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

static bool read_time(const struct decoder *decoder, const char *key, const char *text,
                      int64_t most, int64_t *time)
{
    if (!trace_parse_microseconds(text, time))
        return error_at(decoder->err, decoder->path, decoder->line,
                        "\"%s\" is '%.40s', which is not a time; write microseconds, like 12.5",
                        key, text);
    if (*time > most || *time < -most)
        return error_at(decoder->err, decoder->path, decoder->line,
                        "\"%s\" is %.40s, too large for microseconds; if it counts nanoseconds, "
                        "divide it by 1000",
                        key, text);
    return true;
}

static struct event located(struct decoder *decoder, enum event_kind kind)
{
    struct event event = {.kind = kind};
    event.pid = keep(decoder, decoder->template->pid);
    event.tid = keep(decoder, decoder->template->tid);
    return event;
}

static bool decode_metadata(struct decoder *decoder)
{
    const char *name = decoder->template->name;
    bool of_process = name && strcmp(name, "process_name") == 0;
    if (!of_process && !(name && strcmp(name, "thread_name") == 0))
        return true;
    if (!parse_args(decoder))
        return false;
    struct event event = located(decoder, of_process ? EVENT_PROCESS_NAME : EVENT_THREAD_NAME);
    event.name = keep(decoder, trace_json_member(decoder->args, "name"));
    add(decoder, event);
    return true;
}

static bool decode_counter(struct decoder *decoder, struct event event)
{
    if (!parse_args(decoder))
        return false;
    const char *key, *id = varying(decoder, LIFTED_ID, "id");
    if (id) { /* The format says that a counter's id is part of its name. */
        char *name = mem_format("%s %s", decoder->batch->strings.data + event.name, id);
        event.name = keep(decoder, name);
        free(name);
    }
    size_t before = decoder->batch->event_count;
    json_t *value;
    json_object_foreach(decoder->args, key, value)
    {
        if (json_is_string(value) && number_parse_real(json_string_value(value), &event.value)) {
            event.detail = keep(decoder, key);
            add(decoder, event);
        }
    }
    return decoder->batch->event_count > before || skip(decoder, "is a counter with no number");
}

static bool decode_timed(struct decoder *decoder, enum event_kind kind)
{
    struct event event = located(decoder, kind);
    const char *time = varying(decoder, LIFTED_TS, "ts");
    const char *length = kind == EVENT_COMPLETE ? varying(decoder, LIFTED_DUR, "dur") : "0";
    if (!time)
        return skip(decoder, "has no \"ts\"");
    if (!length)
        return skip(decoder, "has no \"dur\"");
    if (!read_time(decoder, "ts", time, TRACE_LATEST, &event.time) ||
        !read_time(decoder, "dur", length, TRACE_LONGEST, &event.length))
        return false;
    if (event.length < 0)
        return skip(decoder, "has a negative \"dur\"");
    event.name = keep(decoder, decoder->template->name);
    event.category = keep(decoder, decoder->template->category);
    if (kind == EVENT_COUNTER)
        return decode_counter(decoder, event);
    if (kind == EVENT_COMPLETE ? event.length > decoder->policy.longer_than
                               : kind != EVENT_END && decoder->policy.of_marks) {
        if (!parse_args(decoder))
            return false;
        event.detail = keep_arguments(decoder);
    }
    add(decoder, event);
    return true;
}

static bool decode_object(struct decoder *decoder)
{
    const char *phase = decoder->template->phase;
    if (!phase) /* Some writers close the array with {}. */
        return json_object_size(decoder->template->object) == 0 || skip(decoder, "has no \"ph\"");
    switch (phase[0] && !phase[1] ? phase[0] : '?') {
    case 'X':
        return decode_timed(decoder, EVENT_COMPLETE);
    case 'B':
        return decode_timed(decoder, EVENT_BEGIN);
    case 'E':
        return decode_timed(decoder, EVENT_END);
    case 'i':
    case 'I':
    case 'R':
        return decode_timed(decoder, EVENT_INSTANT);
    case 'C':
        return decode_timed(decoder, EVENT_COUNTER);
    case 'M':
        return decode_metadata(decoder);
    default:
        add(decoder, (struct event){.kind = EVENT_UNUSED});
        return true;
    }
}

static bool decode_event(struct decoder *decoder, struct slice text)
{
    json_error_t problem;
    decoder->args = NULL;
    decoder->lifted = (struct lifted){0};
    trace_prepare_json(text, &decoder->prepared, &decoder->lifted);
    decoder->template = templates_parse(decoder->templates, &decoder->prepared, &problem);
    bool ok = decoder->template ? decode_object(decoder) : refuse_syntax(decoder, &problem);
    json_decref(decoder->args);
    return ok;
}

/* A lost quote or bracket also makes an event run to the end of the file, and hides all those after
 * it. In a file that is merely truncated, only the last token is invalid. */
static bool check_partial_event(struct decoder *decoder, struct slice text)
{
    enum { LONGEST_TOKEN = sizeof "\\ud83d\\ude00" };
    json_error_t problem;
    while (text.length > 0 && (unsigned char)text.bytes[text.length - 1] <= ' ')
        text.length--;
    json_decref(parse(decoder, text, &problem));
    return (size_t)problem.position + LONGEST_TOKEN >= decoder->prepared.length ||
           refuse_syntax(decoder, &problem);
}

bool batch_decode(struct batch *batch, const char *path, struct detail_policy policy,
                  struct templates *templates, struct error *err)
{
    struct decoder decoder = {
        .batch = batch, .path = path, .policy = policy, .templates = templates, .err = err};
    bool ok = true;
    text_append_bytes(&batch->strings, "", 1);
    for (size_t i = 0, start = 0; ok && i < batch->source_count; start = batch->sources[i++].end) {
        struct slice text = {batch->json.data + start, batch->sources[i].end - start};
        bool partial = batch->ends_in_partial_event && i + 1 == batch->source_count;
        decoder.line = batch->sources[i].line;
        ok = partial ? check_partial_event(&decoder, text) : decode_event(&decoder, text);
    }
    free(decoder.prepared.bytes);
    return ok;
}

void batch_free(struct batch *batch)
{
    text_free(&batch->json);
    text_free(&batch->strings);
    free(batch->sources);
    free(batch->events);
    *batch = (struct batch){0};
}
