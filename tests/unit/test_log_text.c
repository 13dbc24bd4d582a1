/* The tuned writer and readers of log lines, against printf and against each other. */
#include "unit.h"

#include "../../sim/fifo/log_format.h"
#include "base/index.h"
#include "base/text.h"
#include "fifo/log/log_lines.h"

#include <inttypes.h>
#include <stdlib.h>

static uint64_t next_random(void)
{
    static uint64_t counter;
    counter++;
    return hash_bytes(&counter, sizeof counter, 0);
}

static uint64_t random_of_any_size(void)
{
    return next_random() >> next_random() % 64;
}

UNIT_TEST(words_of_every_width_are_written_as_printf_does)
{
    for (size_t bits = 1; bits <= 200; bits++) {
        uint64_t limbs[4] = {0};
        size_t top = (bits - 1) / 64;
        for (size_t i = 0; i <= top; i++)
            limbs[i] = i < top ? random_of_any_size()
                               : (next_random() | UINT64_C(1) << 63) >> (63 - (bits - 1) % 64);
        struct text expected = {0};
        for (size_t i = top + 1; i-- > 0;)
            text_format(&expected, i == top ? "%" PRIx64 : "%016" PRIx64, limbs[i]);
        char written[64 + LOG_FORMAT_SLACK];
        *log_format_word(written, limbs, 4) = '\0';
        assert_string_equal(written, expected.data);
        char portable[16];
        log_format_limb(written, limbs[0]);
        log_format_limb_portable(portable, limbs[0]);
        assert_memory_equal(written, portable, sizeof portable);
        text_free(&expected);
    }
}

UNIT_TEST(cycles_are_written_as_printf_does)
{
    struct log_ending ending = {0};
    for (uint64_t i = 0, cycle = 0; i < 300000; i++) {
        char written[2 * LOG_FORMAT_SLACK], expected[LOG_FORMAT_SLACK];
        log_ending_move(&ending, cycle);
        *log_format_ending(written, &ending, i % 2) = '\0';
        snprintf(expected, sizeof expected, " %" PRIu64 " %" PRIu64 "\n", i % 2, cycle);
        assert_string_equal(written, expected);
        cycle = i < 200000 ? cycle + next_random() % 3
                : i % 5    ? cycle + next_random() % 12
                           : random_of_any_size();
    }
}

UNIT_TEST(edges_are_written_as_printf_does_wherever_the_text_is_cut)
{
    struct log_edge edges[300];
    struct text expected = {0};
    for (uint64_t i = 0, cycle = 0; i < COUNT_OF(edges); i++) {
        cycle = i % 100 == 99 ? random_of_any_size() >> 3 : cycle + next_random() % 4;
        edges[i] = (struct log_edge){4 * cycle + 1 + next_random() % 3, random_of_any_size(),
                                     random_of_any_size()};
        if (edges[i].when & LOG_EDGE_IN)
            text_format(&expected, "%" PRIx64 " 0 %" PRIu64 "\n", edges[i].entering, cycle);
        if (edges[i].when & LOG_EDGE_OUT)
            text_format(&expected, "%" PRIx64 " 1 %" PRIu64 "\n", edges[i].leaving, cycle);
    }
    for (size_t room = 1; room < 200; room++) {
        struct text written = {0};
        char *text = mem_alloc(room + LOG_EDGE_LONGEST_TEXT + LOG_FORMAT_SLACK, 1);
        for (const struct log_edge *next = edges, *end = next + COUNT_OF(edges); next < end;)
            text_append_bytes(&written, text,
                              (size_t)(log_format_edges(text, text + room, &next, end) - text));
        assert_string_equal(written.data, expected.data);
        text_free(&written);
        free(text);
    }
    text_free(&expected);
}

static void add_line(struct text *log)
{
    size_t start = log->length;
    for (uint64_t digits = 1 + next_random() % (next_random() % 4 ? 17 : 70); digits > 0; digits--)
        text_format(log, "%x", (unsigned)(next_random() % 16));
    text_format(log, " %d %" PRIu64, (int)(next_random() % 2), random_of_any_size());
    if (next_random() % 3 == 0) /* any byte at all, in any place */
        log->data[start + next_random() % (log->length - start)] = (char)next_random();
    if (next_random() % 9 == 0)
        log->length = start + next_random() % (log->length - start);
    text_append(log, "\n");
}

UNIT_TEST(the_fast_parser_agrees_with_the_portable_one)
{
    for (size_t round = 0; round < 600; round++) {
        struct text log = {0};
        while (log.length <
               1 + 23 * round) /* so that it ends at every place of a block and strip */
            add_line(&log);
        char *buffer = mem_alloc(log.length + (size_t)2 * LOG_LINES_MARGIN, 1),
             *text = buffer + LOG_LINES_MARGIN;
        memset(buffer, '\n', log.length + (size_t)2 * LOG_LINES_MARGIN);
        memcpy(text, text_string(&log), log.length);
        struct event *fast = mem_alloc(log.length, sizeof *fast),
                     *portable = mem_alloc(log.length, sizeof *portable);
        size_t count = log_lines_parse_portable(text, log.length, portable);
        assert_int_equal(log_lines_best_parser()(text, log.length, fast), count);
        assert_memory_equal(fast, portable, count * sizeof *fast);
        free(fast);
        free(portable);
        free(buffer);
        text_free(&log);
    }
}

UNIT_TEST(a_line_gives_its_word_direction_and_cycle)
{
    struct event event = log_line_parse("001F0f\t1 30191\r\n", 0, 15);
    assert_int_equal(event.word, 0x1f0f);
    assert_int_equal(event.when, 2 * 30191 + DIRECTION_OUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_of_every_width_are_written_as_printf_does),
        cmocka_unit_test(cycles_are_written_as_printf_does),
        cmocka_unit_test(edges_are_written_as_printf_does_wherever_the_text_is_cut),
        cmocka_unit_test(the_fast_parser_agrees_with_the_portable_one),
        cmocka_unit_test(a_line_gives_its_word_direction_and_cycle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
