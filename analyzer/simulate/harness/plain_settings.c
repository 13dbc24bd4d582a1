#include "simulate/harness/plain_settings.h"

#include "simulate/harness/calibration.h"
#include "simulate/harness/variant_fifos.h"

#include <stdlib.h>

/* Fewer are as quickly calibrated one by one. */
enum { SMALLEST_GROUP = 3 };

struct sifting {
    const struct harness *harness;
    struct netlist written;
    struct depth_setting *settings;
    size_t plain_count; /* at the front of those */
    struct error *err;
    bool has_failed; /* the machine, not the sources */
};

/* Which of its two samples each setting of a group has: `flip`, but for those whose place in the
 * group has `bit`. */
struct choice {
    size_t bit;
    bool flip;
};

static size_t sample_of(struct choice choice, size_t place)
{
    return ((place & choice.bit) != 0) != choice.flip;
}

/* The first netlist with a FIFO at a sample gives its entries there, and the later ones must agree.
 */
static bool has_expected_fifos(const struct sifting *work, struct depth_setting *group,
                               size_t count, struct choice choice, const struct netlist *netlist)
{
    const struct testbench *bench = work->harness->bench;
    bool *skips[] = {mem_alloc(work->written.instance_count, sizeof(bool)),
                     mem_alloc(netlist->instance_count, sizeof(bool))};
    bool has = true;
    for (size_t i = 0; i < count; i++) {
        for (struct setting_fifo *fifo = group[i].fifos;
             has && fifo < group[i].fifos + group[i].fifo_count; fifo++) {
            uint64_t entries = fifo_entries(bench, fifo->number, netlist),
                     *expected = &fifo->entries[sample_of(choice, i)];
            *expected = choice.bit ? *expected : entries;
            has = entries && entries == *expected &&
                  fifo_width(bench, fifo->number, netlist) ==
                      fifo_width(bench, fifo->number, &work->written);
            if (has)
                skips[0][fifo_instance(bench, fifo->number, &work->written)] =
                    skips[1][fifo_instance(bench, fifo->number, netlist)] = true;
        }
    }
    has = has && fifos_are_all_that_differs(bench, &work->written, netlist, skips);
    free(skips[0]);
    free(skips[1]);
    return has;
}

static bool changes_only_its_fifos(struct sifting *work, struct depth_setting *group, size_t count,
                                   struct choice choice)
{
    uint64_t *values = mem_alloc(count, sizeof *values);
    struct netlist netlist = {0};
    char *complaint = NULL;
    for (size_t i = 0; i < count; i++)
        values[i] = group[i].samples[sample_of(choice, i)];
    work->has_failed = work->has_failed || !rebuild_elaborate(work->harness, group, count, values,
                                                              &netlist, &complaint, work->err);
    bool does =
        !work->has_failed && !complaint && has_expected_fifos(work, group, count, choice, &netlist);
    netlist_free(&netlist);
    free(complaint);
    free(values);
    return does;
}

/* About as fast as its value: not at all is no depth, and much faster is a logarithm. */
static bool grows_its_fifos(const struct depth_setting *setting)
{
    bool does = true;
    for (const struct setting_fifo *fifo = setting->fifos;
         fifo < setting->fifos + setting->fifo_count; fifo++)
        does &= fifo->entries[1] > fifo->entries[0] && fifo->entries[1] <= 4 * fifo->entries[0];
    return does;
}

/* A group that changes more than its FIFOs is halved. */
static void sift(struct sifting *work, struct depth_setting *group, size_t count)
{
    if (count < SMALLEST_GROUP || work->has_failed)
        return;
    if (!changes_only_its_fifos(work, group, count, (struct choice){0, false}) ||
        !changes_only_its_fifos(work, group, count, (struct choice){0, true})) {
        sift(work, group, count / 2);
        sift(work, group + count / 2, count - count / 2);
        return;
    }
    for (struct depth_setting *setting = group; setting < group + count; setting++) {
        if (!grows_its_fifos(setting))
            continue;
        struct depth_setting plain = *setting;
        *setting = work->settings[work->plain_count];
        work->settings[work->plain_count++] = plain;
    }
}

/* Two numbers that move together hide what hangs on their difference. For any two places, some bit
 * tells them apart. One that is written at its instance can reach nothing else. */
static bool are_independent(struct sifting *work)
{
    bool are = true, are_direct = true;
    for (size_t i = 0; i < work->plain_count; i++)
        are_direct &= work->settings[i].origin.is_direct;
    for (size_t bit = 1; are && !are_direct && bit < work->plain_count; bit *= 2)
        for (int flip = 0; are && flip < 2; flip++)
            are = changes_only_its_fifos(work, work->settings, work->plain_count,
                                         (struct choice){bit, flip});
    return are;
}

bool plain_settings_sift(const struct harness *harness, struct depth_setting *settings,
                         size_t count, size_t *plain_count, struct error *err)
{
    struct sifting work = {harness, .settings = settings, .err = err};
    char *complaint = NULL;
    for (size_t i = 0; i < count; i++) {
        settings[i].samples[1] = calibration_high_sample(settings[i].origin.value);
        settings[i].samples[0] = settings[i].samples[1] / 2;
    }
    work.has_failed = !rebuild_elaborate(harness, NULL, 0, NULL, &work.written, &complaint, err);
    if (!complaint)
        sift(&work, settings, count);
    *plain_count = are_independent(&work) ? work.plain_count : 0;
    netlist_free(&work.written);
    free(complaint);
    return !work.has_failed;
}
