#include "simulate/harness/calibration.h"

#include "base/number.h"
#include "simulate/effects/side_effects.h"
#include "simulate/effects/time_outs.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LARGEST_LOGARITHM = 24, SMALLEST_SAMPLE = 16, LARGEST_STEP = 64 };

/* The design at one value of a setting. */
struct sample {
    uint64_t value, digest;
    struct netlist netlist;
    char *complaint; /* if the value is illegal; the netlist is there if it elaborates */
};

struct calibration {
    const struct harness *harness;
    struct depth_setting *setting;
    struct error *err;
    bool has_failed; /* the machine, not the sources: every later sample is then a complaint */
};

/* With its sidebands, one of which may have been taken for an address width. */
static uint64_t stored_width(const struct testbench *bench, size_t gauge,
                             const struct netlist *netlist)
{
    return bench->gauges[gauge].ports ? fifo_storage(bench, gauge, netlist).widest_entry : 0;
}

static struct sample take_sample(struct calibration *at, uint64_t value)
{
    struct sample sample = {.value = value};
    if (value > at->setting->origin.most)
        sample.complaint =
            mem_format("%" PRIu64 " does not fit the bits that the number is written with", value);
    else
        at->has_failed =
            at->has_failed || !rebuild_elaborate(at->harness, at->setting, 1, &value,
                                                 &sample.netlist, &sample.complaint, at->err);
    if (at->has_failed && !sample.complaint)
        sample.complaint = mem_strdup("");
    sample.digest =
        sample.netlist.instance_count && !at->has_failed ? netlist_digest(&sample.netlist) : 0;
    return sample;
}

static void sample_free(struct sample *sample)
{
    netlist_free(&sample->netlist);
    free(sample->complaint);
}

static bool builds_the_same(struct calibration *at, const struct sample *sample, uint64_t value)
{
    struct sample other = take_sample(at, value);
    bool same = other.digest == sample->digest;
    sample_free(&other);
    return same;
}

static bool is_legal(struct calibration *at, uint64_t value)
{
    struct sample sample = take_sample(at, value);
    bool is = !sample.complaint;
    sample_free(&sample);
    return is;
}

/* Whether any FIFO doubles twice over three values in a row, be they legal or not. */
static bool try_as_logarithm(struct calibration *at, struct sample *low, struct sample *high)
{
    const struct testbench *bench = at->harness->bench;
    uint64_t first = MAX(at->setting->origin.value, 2);
    bool doubles = first <= LARGEST_LOGARITHM;
    if (!doubles)
        return false;
    *low = take_sample(at, first);
    for (uint64_t step = 1; doubles && step <= 2; step++) {
        sample_free(high);
        *high = take_sample(at, first + step);
        doubles = false;
        for (size_t i = 0; low->digest && high->digest && i < bench->gauge_count; i++) {
            uint64_t before = fifo_entries(bench, i, &low->netlist);
            doubles |= before > 2 && fifo_entries(bench, i, &high->netlist) >= (before - 1) << step;
        }
    }
    return doubles;
}

uint64_t calibration_high_sample(uint64_t written)
{
    return number_round_up_to_power_of_two(MAX(written, SMALLEST_SAMPLE));
}

/* Two powers of two where they are legal, and otherwise whatever the user's own value allows. */
static void sample_as_size(struct calibration *at, struct sample *low, struct sample *high)
{
    uint64_t own = at->setting->origin.value, power = calibration_high_sample(own);
    const uint64_t pairs[][2] = {
        {power / 2, power}, {own, 2 * own}, {own / 2, own}, {own - 1, own}};
    for (size_t i = 0; i < COUNT_OF(pairs) && pairs[i][0] != 0; i++) {
        sample_free(low);
        sample_free(high);
        *low = take_sample(at, pairs[i][0]);
        *high = take_sample(at, pairs[i][1]);
        if (!low->complaint && !high->complaint)
            return;
    }
}

/* Of the run of values around the sample's that all build the same hardware. */
static uint64_t count_equivalents(struct calibration *at, const struct sample *sample,
                                  int64_t direction)
{
    uint64_t same = 1, different = sample->value / 4;
    while (different > same + 1) {
        uint64_t distance = MIN(2 * same + 1, (same + different) / 2);
        bool is_same = builds_the_same(at, sample, sample->value + (uint64_t)direction * distance);
        *(is_same ? &same : &different) = distance;
    }
    return different;
}

/* The value below `legal` is not legal: the design takes only powers of two, or only multiples. */
static void find_legal_steps(struct calibration *at, uint64_t legal)
{
    struct ladder *ladder = &at->setting->ladder;
    ladder->is_pow2 =
        legal == number_round_up_to_power_of_two(legal) && !is_legal(at, legal - legal / 4);
    for (uint64_t step = 2;
         !ladder->is_pow2 && ladder->step == 1 && step <= MIN(legal / 2, LARGEST_STEP); step++)
        if (legal % step == 0 && is_legal(at, legal - step))
            ladder->step = step;
}

/* A FIFO that rounds up to a power of two, or that counts bytes, has one usual value for many. */
static void find_ladder(struct calibration *at, const struct sample *high, bool has_entry_per_value)
{
    struct ladder *ladder = &at->setting->ladder;
    struct sample below = take_sample(at, high->value - 1);
    int64_t direction = below.complaint                                                      ? 0
                        : below.digest == high->digest                                       ? -1
                        : !has_entry_per_value && builds_the_same(at, high, high->value + 1) ? 1
                                                                                             : 0;
    if (below.complaint)
        find_legal_steps(at, high->value);
    else if (direction &&
             builds_the_same(at, high, high->value + (uint64_t)direction * (high->value / 4)))
        ladder->is_pow2 = true;
    else if (direction)
        ladder->step = MAX(count_equivalents(at, high, direction), 1);
    sample_free(&below);
}

/* Gives why it is no depth, or NULL. */
static char *list_fifos(struct calibration *at, const struct sample *low, const struct sample *high,
                        bool *skips[2])
{
    const struct testbench *bench = at->harness->bench;
    struct depth_setting *setting = at->setting;
    for (size_t i = 0; i < bench->gauge_count; i++) {
        struct setting_fifo fifo = {
            i, {fifo_entries(bench, i, &low->netlist), fifo_entries(bench, i, &high->netlist)}, 0};
        if (fifo_width(bench, i, &low->netlist) != fifo_width(bench, i, &high->netlist) ||
            (setting->width_count &&
             stored_width(bench, i, &low->netlist) != stored_width(bench, i, &high->netlist)))
            return mem_format("it also changes the width of %s, or whether that is built",
                              bench->gauges[i].name);
        if (fifo.entries[1] <= fifo.entries[0])
            continue;
        *ARRAY_PUSH(setting->fifos, setting->fifo_count) = fifo;
        if (!fifo_arrays(bench, i)) /* The rest of its module may hang on the number too. */
            skips[0][fifo_instance(bench, i, &low->netlist)] =
                skips[1][fifo_instance(bench, i, &high->netlist)] = true;
    }
    return NULL;
}

static char *compare_samples(struct calibration *at, const struct sample *low,
                             const struct sample *high)
{
    struct depth_setting *setting = at->setting;
    bool *skips[] = {mem_alloc(low->netlist.instance_count, sizeof(bool)),
                     mem_alloc(high->netlist.instance_count, sizeof(bool))};
    char *refusal = list_fifos(at, low, high, skips);
    setting->samples[0] = low->value;
    setting->samples[1] = high->value;
    setting->is_coupled =
        !fifos_are_all_that_differs(at->harness->bench, &low->netlist, &high->netlist, skips);
    if (setting->is_coupled && !refusal)
        setting_find_side_effects(at->harness->bench, setting, &low->netlist, &high->netlist,
                                  skips[0]);
    if (!refusal)
        setting_find_time_out(at->harness->bench, setting, &low->netlist, &high->netlist);
    free(skips[0]);
    free(skips[1]);
    setting->is_exact = !setting->is_coupled && setting->fifo_count;
    bool has_entry_per_value = false;
    for (const struct setting_fifo *fifo = setting->fifos;
         fifo < setting->fifos + setting->fifo_count; fifo++) {
        has_entry_per_value |= fifo->entries[1] - fifo->entries[0] >= high->value - low->value;
        setting->is_exact &= at->harness->bench->gauges[fifo->number].mode != FIFO_WATCHED &&
                             fifo->entries[0] == low->value && fifo->entries[1] == high->value;
    }
    if (!refusal && low->digest == high->digest)
        refusal = mem_strdup("changing it has no effect, so it may be overridden elsewhere");
    if (!refusal && !setting->is_logarithm && !setting->is_ladder_given &&
        high->value >= SMALLEST_SAMPLE / 2)
        find_ladder(at, high, has_entry_per_value);
    setting->is_exact &= !setting->ladder.is_pow2 || setting->is_ladder_given;
    return refusal;
}

bool setting_calibrate(const struct harness *harness, struct depth_setting *setting, char **refusal,
                       struct error *err)
{
    struct calibration at = {harness, setting, err, false};
    struct sample low = {0}, high = {0};
    if (!(setting->is_logarithm = try_as_logarithm(&at, &low, &high)))
        sample_as_size(&at, &low, &high);
    const char *complaint = setting->is_logarithm ? NULL
                            : low.complaint       ? low.complaint
                                                  : high.complaint;
    *refusal = complaint ? mem_format("the design refuses another value: %s", complaint)
                         : compare_samples(&at, &low, &high);
    setting->ladder.most = MIN(setting->ladder.most, setting->origin.most);
    sample_free(&low);
    sample_free(&high);
    return !at.has_failed;
}
