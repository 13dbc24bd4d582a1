#include "unit.h"

#include "base/csv/csv_writer.h"
#include "base/histogram.h"
#include "base/index.h"
#include "base/number.h"
#include "base/os/parallel.h"
#include "base/os/process.h"
#include "base/suggest.h"
#include "base/utf8.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

UNIT_TEST(percentiles_are_by_nearest_rank)
{
    struct histogram histogram = {0};
    for (uint64_t value = 1; value <= HISTOGRAM_EXACT; value++)
        histogram_add(&histogram, value, 1);
    assert_int_equal(histogram_percentile(&histogram, 50), 2048);
    assert_int_equal(histogram_percentile(&histogram, 99), 4056); /* 4055.04, rounded up */
    assert_int_equal(histogram_percentile(&histogram, 100), 4096);
    histogram_free(&histogram);
}

UNIT_TEST(large_percentiles_are_within_one_percent)
{
    for (uint64_t value = HISTOGRAM_EXACT + 1; value < UINT64_MAX / 4; value += value / 7) {
        struct histogram ends = {0};
        histogram_add(&ends, 0, 1);
        histogram_add(&ends, UINT64_MAX, 1);
        histogram_add(&ends, value, 1);
        assert_in_range(histogram_percentile(&ends, 50), value - value / 100, value + value / 100);
        histogram_free(&ends);
    }
}

UNIT_TEST(an_index_numbers_keys_as_first_seen)
{
    struct index index = {0};
    for (size_t round = 0; round < 2; round++)
        for (size_t key = 0; key < 1000; key++)
            assert_int_equal(index_add_bytes(&index, &key, sizeof key), key);
    assert_int_equal(index_find(&index, "absent"), INDEX_NONE);
    index_free(&index);
}

UNIT_TEST(numbers_are_read_strictly)
{
    static const char *const bad[] = {"", "-1", "1 ", "1e3", "0x10", "9223372036854775808"};
    uint64_t count = 0;
    double real = 0;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(number_parse_count(bad[i], &count));
    assert_true(number_parse_count("9223372036854775807", &count));
    assert_int_equal(count, INT64_MAX);
    assert_false(number_parse_real("nan", &real) || number_parse_real("1,5", &real));
    assert_string_equal(number_fixed(-1234567.891, 2).text, "-1,234,567.89");
    assert_string_equal(number_bytes(1536).text, "1.5 KiB");
}

UNIT_TEST(text_is_measured_in_terminal_columns)
{
    struct text out = {0};
    assert_int_equal(utf8_width("队列é"), 5);
    utf8_append_shortened(&out, "abcdefghij", 6);
    utf8_append_printable(&out, "\033[\xC0\x80");
    assert_string_equal(out.data, "ab…hij [\xEF\xBF\xBD\xEF\xBF\xBD");
    text_free(&out);
}

UNIT_TEST(slips_get_a_suggestion)
{
    static const char *const keys[] = {"words", "frames", "fifo_log_verbose", NULL};
    assert_string_equal(suggest_closest("farmes", keys), "frames");
    assert_string_equal(suggest_closest("verbose", keys), "fifo_log_verbose");
    assert_null(suggest_closest("banana", keys));
}

UNIT_TEST(a_guarded_cell_reads_back)
{
    static const char *const cases[][2] = {{"=1", "'=1"}, {"'=1", "''=1"}, {"'a", "'a"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char cell[16] = {0};
        FILE *out = fmemopen(cell, sizeof cell, "w");
        csv_write_text(out, cases[i][0]);
        fclose(out);
        assert_string_equal(cell, cases[i][1]);
        assert_string_equal(csv_unguarded(cell), cases[i][0]);
    }
}

static bool fail_from_third(void *context, size_t task, struct error *err)
{
    (void)context;
    return task < 3 || error_set(err, "task %zu", task);
}

UNIT_TEST(the_lowest_failing_task_is_reported)
{
    struct error err;
    assert_false(parallel_run(100, 8, fail_from_third, NULL, &err));
    assert_string_equal(err.message, "task 3");
}

static bool always(void *context)
{
    (void)context;
    return true;
}

UNIT_TEST(a_child_is_run_with_no_shell_and_can_be_stopped)
{
    struct error err;
    struct process_result result;
    struct process_spec echo = {.argv = (const char *[]){"echo", "$HOME `id`", NULL}};
    assert_true(process_run(&echo, &result, &err));
    assert_string_equal(result.output.data, "$HOME `id`\n");
    text_free(&result.output);

    struct process_spec slow = {.argv = (const char *[]){"sleep", "600", NULL},
                                .should_stop = always};
    assert_true(process_run(&slow, &result, &err));
    assert_int_equal(result.signal, SIGTERM);
    text_free(&result.output);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_by_nearest_rank),
        cmocka_unit_test(large_percentiles_are_within_one_percent),
        cmocka_unit_test(an_index_numbers_keys_as_first_seen),
        cmocka_unit_test(numbers_are_read_strictly),
        cmocka_unit_test(text_is_measured_in_terminal_columns),
        cmocka_unit_test(slips_get_a_suggestion),
        cmocka_unit_test(a_guarded_cell_reads_back),
        cmocka_unit_test(the_lowest_failing_task_is_reported),
        cmocka_unit_test(a_child_is_run_with_no_shell_and_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
