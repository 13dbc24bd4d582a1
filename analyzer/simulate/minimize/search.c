#include "simulate/minimize/search.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

uint64_t search_total_bits(const struct search *search, const uint64_t *depths)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < search->count; i++)
        bits += depths[i] * search->fifos[i].width;
    return bits;
}

/* A FIFO that is one deeper than its peak is never full, so the run stays the same edge for edge.
 */
static void tighten(const struct search *search, uint64_t *depths, const uint64_t *peaks)
{
    for (size_t i = 0; i < search->count; i++)
        if (!search->fifos[i].is_fixed && (depths[i] == 0 || depths[i] > peaks[i] + 1))
            depths[i] = MAX(peaks[i] + 1, search->fifos[i].floor);
}

static size_t current(const struct search *search)
{
    return search->order[search->position];
}

static void begin_fifo(struct search *search)
{
    search->too_low = search->fifos[current(search)].floor - 1;
    search->tries = 0;
}

/* Moves on until there is something to try. */
static void settle(struct search *search)
{
    while (search->stage < SEARCH_CONFIRMING &&
           search->depths[current(search)] <= search->too_low + 1) {
        if (search->stage == SEARCH_LOWERING && ++search->unchanged > search->order_count)
            search->stage = SEARCH_CONFIRMING;
        if (++search->position == search->order_count)
            search->position = 0;
        if (search->stage == SEARCH_BISECTING && search->position == 0) {
            search->stage = SEARCH_LOWERING;
            search->unchanged = 1;
        }
        begin_fifo(search);
    }
}

static bool goes_before(const struct search *search, size_t a, size_t b)
{
    const struct search_fifo *left = &search->fifos[a], *right = &search->fifos[b];
    return left->width != right->width ? left->width > right->width
                                       : search->depths[a] > search->depths[b];
}

void search_start(struct search *search, const struct search_fifo *fifos, size_t count,
                  const uint64_t *depths, const uint64_t *peaks)
{
    *search = (struct search){fifos, count, mem_duplicate(depths, count, sizeof *depths),
                              .order = mem_alloc(count, sizeof(size_t))};
    tighten(search, search->depths, peaks);
    for (size_t i = 0; i < count; i++) {
        if (fifos[i].is_fixed)
            continue;
        size_t place = search->order_count++;
        for (; place > 0 && goes_before(search, i, search->order[place - 1]); place--)
            search->order[place] = search->order[place - 1];
        search->order[place] = i;
    }
    search->stage = search->order_count ? SEARCH_BISECTING : SEARCH_CONFIRMING;
    if (search->order_count)
        begin_fifo(search);
    settle(search);
}

void search_copy(struct search *copy, const struct search *search)
{
    *copy = *search;
    copy->depths = mem_duplicate(search->depths, search->count, sizeof *search->depths);
    copy->order = mem_duplicate(search->order, search->count, sizeof *search->order);
}

void search_free(struct search *search)
{
    free(search->depths);
    free(search->order);
    *search = (struct search){0};
}

/* Most FIFOs need either next to nothing or all of their peak, so those two are tried first. */
static uint64_t depth_to_try(const struct search *search)
{
    uint64_t low = search->too_low, high = search->depths[current(search)];
    if (search->stage == SEARCH_LOWERING && search->tries == 0)
        return high - 1;
    if (search->stage == SEARCH_LOWERING && search->tries < 8)
        return MAX(high - MIN(high, UINT64_C(1) << (search->tries - 1)), low + (high - low) / 2);
    if (search->tries == 0)
        return MIN(MAX(search->fifos[current(search)].latency + 1, low + 1), high - 1);
    if (search->tries == 1 && high > low + 8)
        return high - 2;
    if (high > 4 * (low + 1))
        return (uint64_t)sqrt((double)(low + 1) * (double)high);
    return low + (high - low) / 2;
}

bool search_next(const struct search *search, uint64_t *trial)
{
    memcpy(trial, search->depths, search->count * sizeof *trial);
    if (search->stage >= SEARCH_CONFIRMING)
        return search->stage == SEARCH_CONFIRMING;
    size_t lowered = current(search);
    trial[lowered] = depth_to_try(search);

    /* The words that no longer fit may wait in a narrower FIFO instead, if that costs fewer bits.
     */
    uint64_t width = search->fifos[lowered].width,
             saved = (search->depths[lowered] - trial[lowered]) * width;
    for (size_t later = search->position + 1;
         search->stage == SEARCH_BISECTING && later < search->order_count; later++) {
        uint64_t narrower = search->fifos[search->order[later]].width;
        if (narrower < width)
            trial[search->order[later]] += saved / narrower;
    }
    return true;
}

bool search_expects_pass(const struct search *search)
{
    return search->stage == SEARCH_CONFIRMING ||
           (search->stage == SEARCH_BISECTING && search->tries <= 1 &&
            search->depths[current(search)] > search->too_low + 8);
}

void search_learn(struct search *search, const uint64_t *peaks)
{
    if (search->stage == SEARCH_CONFIRMING) {
        search->stage = peaks ? SEARCH_DONE : SEARCH_CONTRADICTED;
        return;
    }
    uint64_t *trial = mem_alloc(search->count, sizeof *trial);
    search_next(search, trial);
    uint64_t tried = trial[current(search)];
    if (peaks)
        tighten(search, trial, peaks);
    if (peaks && search_total_bits(search, trial) < search_total_bits(search, search->depths)) {
        memcpy(search->depths, trial, search->count * sizeof *trial);
        search->unchanged = 0;
    } else {
        search->too_low = tried;
    }
    search->tries++;
    free(trial);
    settle(search);
}

double search_progress(const struct search *search)
{
    const double bisecting_share = 0.8;
    if (search->stage >= SEARCH_CONFIRMING)
        return 1;
    if (search->stage == SEARCH_BISECTING)
        return bisecting_share * (double)search->position / (double)search->order_count;
    return bisecting_share +
           (1 - bisecting_share) * (double)search->unchanged / (double)(search->order_count + 1);
}
