#include "unit.h"

#include "report/data/trace_events.h"

#include <jansson.h>
#include <stdlib.h>

static void assert_writes(void (*add)(struct trace_events *), const char *expected_events)
{
    char *written = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&written, &length);
    struct trace_events events = trace_events_begin(out);
    add(&events);
    trace_events_end(&events);
    assert_int_equal(fclose(out), 0);
    json_t *file = json_loads(written, 0, NULL), *expected = json_loads(expected_events, 0, NULL);
    if (!json_equal(json_object_get(file, "traceEvents"), expected))
        fail_msg("wrote %s", written);
    json_decref(file);
    json_decref(expected);
    free(written);
}

static void add_unknown_numbers(struct trace_events *events)
{
    trace_events_add_span(events, (struct trace_events_span){.name = "a", .start = NAN});
    trace_events_add_counter(events, 1, "a", "words", 0, INFINITY);
}

UNIT_TEST(unknown_numbers_are_left_out)
{
    assert_writes(add_unknown_numbers, "[]");
}

static void add_each_kind(struct trace_events *events)
{
    struct trace_events_arg args[] = {{"n", value_int(-3)}, {"unknown", value_null()}};
    trace_events_name_process(events, 1, "\"a\\\n\xff");
    trace_events_name_thread(events, 1, 20, "线程");
    trace_events_add_span(events,
                          (struct trace_events_span){1, 20, 10.0625, 0.9999999, "s", "c", args, 2});
    trace_events_add_counter(events, 1, "fill", "words", -0.5, 59);
}

UNIT_TEST(each_kind_of_event_reads_back)
{
    assert_writes(add_each_kind,
                  "[{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,\"tid\":0,"
                  "\"args\":{\"name\":\"\\\"a\\\\\\n\\ufffd\"}},"
                  "{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":20,"
                  "\"args\":{\"name\":\"线程\"}},"
                  "{\"ph\":\"X\",\"name\":\"s\",\"pid\":1,\"tid\":20,\"ts\":10.0625,\"dur\":1,"
                  "\"cat\":\"c\",\"args\":{\"n\":-3,\"unknown\":null}},"
                  "{\"ph\":\"C\",\"name\":\"fill\",\"pid\":1,\"tid\":0,\"ts\":-0.5,"
                  "\"args\":{\"words\":59}}]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unknown_numbers_are_left_out),
        cmocka_unit_test(each_kind_of_event_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
