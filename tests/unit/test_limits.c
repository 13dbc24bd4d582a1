#include "unit.h"

#include "base/index.h"

UNIT_TEST(an_index_holds_four_million_keys_of_a_file)
{
    struct index index = {0};
    for (uint32_t key = 0; key < 4000000; key++)
        index_add_bytes(&index, &key, sizeof key);
    assert_false(index_is_overfull(&index));
    index_add(&index, "one more");
    assert_true(index_is_overfull(&index));
    index_free(&index);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_holds_four_million_keys_of_a_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
