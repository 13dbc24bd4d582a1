/* The depth that an answer shows for a FIFO of the user's own. */
#include "unit.h"

#include "simulate/size/answer.h"

/* Of 8 entries, where an earlier run saw it hold `extra` words more. */
static uint64_t depth_shown(int64_t extra, uint64_t last_capacity)
{
    struct design_fifo own = {.is_own = true};
    struct setting_fifo fifo = {.entries = {8, 16}, .extra = extra};
    struct depth_setting setting = {.has_origin = true, .samples = {8, 16}};
    struct fifo_level level = {.entries = 8, .capacity = last_capacity};
    return answer_size_fifo(&(struct design){.fifos = &own}, &setting, &fifo, 8, &level).depth;
}

UNIT_TEST(output_registers_count_even_if_the_last_run_cannot_fill_them)
{
    assert_int_equal(depth_shown(2, 0), 8 + 2);
    assert_int_equal(depth_shown(0, 0), 8);
    assert_int_equal(depth_shown(2, 9), 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(output_registers_count_even_if_the_last_run_cannot_fill_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
