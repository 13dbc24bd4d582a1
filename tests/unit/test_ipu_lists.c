#include "ipu/container/integer_list.h"
#include "unit.h"

#define LIST(encoding, bytes) \
    ((struct integer_list){(const unsigned char *)(bytes), sizeof(bytes) - 1, encoding})

UNIT_TEST(plain_numbers_put_the_high_bits_first)
{
    const uint64_t expected[] = {0, 127, 128, 2942, 16384, 212992};
    uint64_t values[COUNT_OF(expected)];
    struct integer_list list =
        LIST(INTEGERS_PLAIN, "\x80\xff\x01\x80\x16\xfe\x01\x00\x80\x0d\x00\x80");
    assert_int_equal(integer_list_length(list, 6), 6);
    integer_list_expand(list, values, COUNT_OF(values));
    assert_memory_equal(values, expected, sizeof expected);
}

UNIT_TEST(a_spread_cuts_runs_at_the_selection)
{
    struct integer_list zero_then_fours = LIST(INTEGERS_RUN_LENGTH, "\x83\x80\x16\xfe\x84");
    struct ipu_spread spread = {0};
    assert_int_equal(integer_list_length(zero_then_fours, 1472), 1472);
    integer_list_spread(zero_then_fours, 100, (struct ipu_range){90, .end = 110}, &spread);
    assert_int_equal(spread.sum, 36);
    assert_int_equal(spread.tiles, 10);
    assert_int_equal(spread.active_tiles, 9);
}

UNIT_TEST(bad_lists_have_no_length)
{
    const struct integer_list bad[] = {
        LIST(INTEGERS_PLAIN, "\x80\x01"),                         /* a number does not end */
        LIST(INTEGERS_PLAIN, "\x7f\x7f\x7f\x7f\x7f\x7f\x7f\xff"), /* too large */
        LIST(INTEGERS_RUN_LENGTH, "\x85\x80"),                    /* one of two literals */
        LIST(INTEGERS_RUN_LENGTH, "\x84"),                        /* a run of nothing */
        LIST(INTEGERS_RUN_LENGTH, "\x17\x80\x80"),                /* 1,472 zeros */
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_true(integer_list_length(bad[i], 1471) == INDEX_NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_numbers_put_the_high_bits_first),
        cmocka_unit_test(a_spread_cuts_runs_at_the_selection),
        cmocka_unit_test(bad_lists_have_no_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
