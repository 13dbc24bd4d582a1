/* The search against made-up designs, whose verdicts need no simulator. */
#include "unit.h"

#include "base/index.h"
#include "base/memory.h"
#include "simulate/minimize/search.h"

#include <string.h>

enum { FIFOS = 4, PEAK = 1000 };

typedef bool design_fn(const uint64_t *depths, uint64_t seed);

static void run_search(const struct search_fifo *fifos, const uint64_t *unbounded_peaks,
                       design_fn *passes, uint64_t seed, uint64_t *answer)
{
    struct search search;
    search_start(&search, fifos, FIFOS, (uint64_t[FIFOS]){0}, unbounded_peaks);
    for (uint64_t trial[FIFOS], peaks[FIFOS]; search_next(&search, trial);) {
        for (size_t i = 0; i < FIFOS; i++)
            peaks[i] = fifos[i].width > 1 ? MIN(trial[i], PEAK)
                                          : 1; /* Those of one bit stay nearly empty. */
        search_learn(&search, passes(trial, seed) ? peaks : NULL);
    }
    assert_int_equal(search.stage, SEARCH_DONE);
    memcpy(answer, search.depths, FIFOS * sizeof *answer);
    search_free(&search);
}

static bool passes_by_chance(const uint64_t *depths, uint64_t seed)
{
    return depths[0] + depths[1] + depths[2] + depths[3] == (uint64_t)FIFOS * (PEAK + 1) ||
           hash_bytes(depths, FIFOS * sizeof *depths, seed) % 3 == 0;
}

UNIT_TEST(the_guarantee_holds_where_deeper_is_not_better)
{
    static const struct search_fifo fifos[FIFOS] = {
        {8, 1, 1, false}, {8, 1, 1, false}, {8, 1, 5, false}, {8, 1, 1, false}};
    for (uint64_t seed = 0; seed < 300; seed++) {
        uint64_t answer[FIFOS];
        run_search(fifos, (uint64_t[]){PEAK, PEAK, PEAK, PEAK}, passes_by_chance, seed, answer);
        assert_true(passes_by_chance(answer, seed));
        for (size_t i = 0; i < FIFOS; i++) {
            assert_true(answer[i] >= fifos[i].floor);
            answer[i]--;
            assert_true(answer[i] < fifos[i].floor || !passes_by_chance(answer, seed));
            answer[i]++;
        }
    }
}

static bool holds_a_burst_between_two(const uint64_t *depths, uint64_t burst)
{
    return depths[1] + depths[2] >= burst;
}

UNIT_TEST(words_wait_in_the_narrower_fifo)
{
    static const struct search_fifo fifos[FIFOS] = {
        {1, 1, 1, false}, {4, 1, 1, false}, {512, 1, 1, false}, {1, 1, 1, false}};
    uint64_t answer[FIFOS];
    run_search(fifos, (uint64_t[]){1, 1, 100, 1}, holds_a_burst_between_two, 100, answer);
    assert_int_equal(answer[2], 1);
    assert_int_equal(answer[1], 99);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_guarantee_holds_where_deeper_is_not_better),
        cmocka_unit_test(words_wait_in_the_narrower_fifo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
