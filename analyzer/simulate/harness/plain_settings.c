#include "simulate/harness/plain_settings.h"

#include "simulate/effects/time_outs.h"
#include "simulate/harness/calibration.h"

#include <stdlib.h>
#include <string.h>

/* Fewer are as quickly calibrated one by one. */
enum { SMALLEST_GROUP = 4 };
/* The values at which a setting is tried: those of its calibration, and one below the higher. */
enum sample { SAMPLE_LOW, SAMPLE_HIGH, SAMPLE_ODD, SAMPLE_COUNT };

struct fifo_samples {
    uint64_t entries[SAMPLE_COUNT], digests[SAMPLE_COUNT];
    bool takes_any_depth;
};

struct sifting {
    const struct harness *harness;
    struct plain_settings *settings;
    struct netlist written;
    struct error *err;
    bool has_failed; /* the machine, not the sources */
};

/* Of a group: those whose place has `bit` take the other of the two samples. */
struct choice {
    enum sample sample;
    size_t bit;
};

static enum sample sample_at(struct choice choice, size_t place)
{
    return !(place & choice.bit)         ? choice.sample
           : choice.sample == SAMPLE_LOW ? SAMPLE_HIGH
                                         : SAMPLE_LOW;
}

void plain_settings_propose(struct plain_settings *settings, const struct origin *origin,
                            size_t gauge)
{
    struct depth_setting *setting = settings_find(settings->items, settings->count, origin);
    uint64_t high = calibration_high_sample(origin->value);
    if (high > origin->most)
        return;
    if (!setting)
        *(setting = ARRAY_PUSH(settings->items, settings->count)) = (struct depth_setting){
            true, origin_copy(origin), .written = origin->value, .samples = {high / 2, high}};
    *ARRAY_PUSH(setting->fifos, setting->fifo_count) = (struct setting_fifo){.number = gauge};
}

/* For each instance, that of its module and all inside it. The caller frees them. */
static uint64_t *digest_instances(const struct netlist *netlist)
{
    uint64_t *modules = netlist_digest_modules(netlist),
             *digests = mem_alloc(netlist->instance_count, sizeof *digests);
    for (size_t i = 0; i < netlist->instance_count; i++)
        for (size_t above = i; above != INDEX_NONE; above = netlist->instances[above].parent)
            digests[above] = digests[above] * 31 + modules[netlist->instances[i].module];
    free(modules);
    return digests;
}

/* With all at one sample, it notes what their FIFOs are there. With a mix, they must be that. */
static bool has_expected_fifos(const struct sifting *work, const struct depth_setting *group,
                               size_t count, struct choice choice, const struct netlist *netlist)
{
    const struct testbench *bench = work->harness->bench;
    bool *skips[] = {mem_alloc(work->written.instance_count, sizeof(bool)),
                     mem_alloc(netlist->instance_count, sizeof(bool))};
    uint64_t *digests = digest_instances(netlist);
    bool has = true;
    for (size_t i = 0; i < count; i++) {
        for (size_t fifo = 0; has && fifo < group[i].fifo_count; fifo++) {
            size_t gauge = group[i].fifos[fifo].number,
                   instance = fifo_instance(bench, gauge, netlist);
            struct fifo_samples *seen = &work->settings->fifos[gauge];
            enum sample sample = sample_at(choice, i);
            has = instance != INDEX_NONE &&
                  fifo_width(bench, gauge, netlist) == fifo_width(bench, gauge, &work->written) &&
                  (!choice.bit || digests[instance] == seen->digests[sample]);
            if (!has)
                break;
            seen->entries[sample] = fifo_entries(bench, gauge, netlist);
            seen->digests[sample] = digests[instance];
            skips[0][fifo_instance(bench, gauge, &work->written)] = skips[1][instance] = true;
        }
    }
    has = has && fifos_are_all_that_differs(bench, &work->written, netlist, skips);
    free(digests);
    free(skips[0]);
    free(skips[1]);
    return has;
}

/* `kept` is optional, and gets the design, which the caller then frees. */
static bool changes_only_its_fifos(struct sifting *work, const struct depth_setting *group,
                                   size_t count, struct choice choice, struct netlist *kept)
{
    uint64_t *values = mem_alloc(count, sizeof *values);
    struct netlist netlist = {0};
    char *complaint = NULL;
    for (size_t i = 0; i < count; i++)
        values[i] = choice.sample == SAMPLE_ODD ? group[i].samples[SAMPLE_HIGH] - 1
                                                : group[i].samples[sample_at(choice, i)];
    work->has_failed = work->has_failed || !rebuild_elaborate(work->harness, group, count, values,
                                                              &netlist, &complaint, work->err);
    bool does =
        !work->has_failed && !complaint && has_expected_fifos(work, group, count, choice, &netlist);
    if (kept)
        *kept = netlist;
    else
        netlist_free(&netlist);
    free(complaint);
    free(values);
    return does;
}

/* About as fast as its value: not at all is no depth, and much faster is a logarithm. */
static bool grows_its_fifos(const struct plain_settings *settings,
                            const struct depth_setting *setting)
{
    bool does = true;
    for (size_t i = 0; i < setting->fifo_count; i++) {
        const uint64_t *entries = settings->fifos[setting->fifos[i].number].entries;
        does &= entries[SAMPLE_HIGH] > entries[SAMPLE_LOW] &&
                entries[SAMPLE_HIGH] <= 4 * entries[SAMPLE_LOW];
    }
    return does;
}

/* Two FIFOs of one module may differ in that, so each is calibrated by itself. */
static bool may_set_time_out(const struct sifting *work, const struct depth_setting *setting,
                             const struct netlist *high, struct changed_counts counts)
{
    bool may = false;
    for (size_t i = 0; i < setting->fifo_count; i++) {
        size_t gauge = setting->fifos[i].number,
               fifo = fifo_instance(work->harness->bench, gauge, high);
        for (size_t k = 0; k < counts.count; k++)
            may |= count_may_be_time_out(counts.items[k],
                                         work->settings->fifos[gauge].entries[SAMPLE_HIGH]) &&
                   netlist_is_within(high, counts.items[k].signal->instance, fifo);
    }
    return may;
}

/* A group that changes more than its FIFOs is halved. */
static void sift(struct sifting *work, struct depth_setting *group, size_t count)
{
    struct plain_settings *settings = work->settings;
    if (count < SMALLEST_GROUP || work->has_failed)
        return;
    struct netlist low = {0}, high = {0};
    bool is_plain =
        changes_only_its_fifos(work, group, count, (struct choice){SAMPLE_LOW, 0}, &low) &&
        changes_only_its_fifos(work, group, count, (struct choice){SAMPLE_HIGH, 0}, &high);
    struct changed_counts counts =
        is_plain ? time_outs_find(work->harness->bench, &low, &high) : (struct changed_counts){0};
    for (struct depth_setting *setting = group; is_plain && setting < group + count; setting++) {
        if (!grows_its_fifos(settings, setting) || may_set_time_out(work, setting, &high, counts))
            continue;
        struct depth_setting plain = *setting;
        *setting = settings->items[settings->plain_count];
        settings->items[settings->plain_count++] = plain;
    }
    netlist_free(&low);
    netlist_free(&high);
    free(counts.items);
    if (!is_plain) {
        sift(work, group, count / 2);
        sift(work, group + count / 2, count - count / 2);
    }
}

/* Numbers that move together hide what hangs on their difference, and what one sets in another's
 * FIFO. For any two places, some bit tells them apart. One that is written at its instance can
 * reach nothing else. */
static bool are_independent(struct sifting *work)
{
    const struct plain_settings *settings = work->settings;
    bool are = true, are_direct = true;
    for (size_t i = 0; i < settings->plain_count; i++)
        are_direct &= settings->items[i].origin.is_direct;
    for (size_t bit = 1; are && !are_direct && bit < settings->plain_count; bit *= 2)
        for (enum sample sample = SAMPLE_LOW; are && sample <= SAMPLE_HIGH; sample++)
            are = changes_only_its_fifos(work, settings->items, settings->plain_count,
                                         (struct choice){sample, bit}, NULL);
    return are;
}

static void try_odd_depths(struct sifting *work)
{
    const struct plain_settings *settings = work->settings;
    if (!changes_only_its_fifos(work, settings->items, settings->plain_count,
                                (struct choice){SAMPLE_ODD, 0}, NULL))
        return;
    for (size_t i = 0; i < work->harness->bench->gauge_count; i++)
        settings->fifos[i].takes_any_depth =
            settings->fifos[i].entries[SAMPLE_ODD] + 1 == settings->fifos[i].entries[SAMPLE_HIGH];
}

bool plain_settings_sift(struct plain_settings *settings, const struct harness *harness,
                         struct error *err)
{
    if (settings->count < SMALLEST_GROUP)
        return true;
    struct sifting work = {harness, settings, .err = err};
    char *complaint = NULL;
    settings->fifos = mem_alloc(harness->bench->gauge_count, sizeof *settings->fifos);
    work.has_failed = !rebuild_elaborate(harness, NULL, 0, NULL, &work.written, &complaint, err);
    if (!complaint)
        sift(&work, settings->items, settings->count);
    if (settings->plain_count && are_independent(&work))
        try_odd_depths(&work);
    else
        settings->plain_count = 0;
    netlist_free(&work.written);
    free(complaint);
    return !work.has_failed;
}

/* FIFOs that round their depth, or refuse some, are alike only if nothing else could differ. */
static bool are_alike(const struct plain_settings *settings, const struct testbench *bench,
                      const struct depth_setting *a, const struct depth_setting *b)
{
    const struct fifo_samples *one = &settings->fifos[a->fifos->number],
                              *other = &settings->fifos[b->fifos->number];
    size_t both = 2 * sizeof(uint64_t);
    return a->fifo_count == 1 && b->fifo_count == 1 &&
           bench->gauges[a->fifos->number].ports == bench->gauges[b->fifos->number].ports &&
           memcmp(a->samples, b->samples, both) == 0 &&
           memcmp(one->entries, other->entries, both) == 0 &&
           ((one->takes_any_depth && other->takes_any_depth) ||
            (a->origin.is_direct && a->origin.is_unaltered && b->origin.is_direct &&
             b->origin.is_unaltered && memcmp(one->digests, other->digests, both) == 0));
}

bool plain_settings_calibrate(const struct plain_settings *settings, const struct harness *harness,
                              struct depth_setting *setting)
{
    const struct design *design = &harness->design;
    const struct depth_setting *plain =
        setting->width_count
            ? NULL
            : settings_find(settings->items, settings->plain_count, &setting->origin);
    for (const struct depth_setting *like = design->settings;
         plain && like < design->settings + design->setting_count; like++) {
        const struct depth_setting *sifted =
            like->has_origin ? settings_find(settings->items, settings->plain_count, &like->origin)
                             : NULL;
        if (!sifted || like->is_coupled || like->width_count || like->fifo_count != 1 ||
            like->is_ladder_given != setting->is_ladder_given ||
            !are_alike(settings, harness->bench, plain, sifted))
            continue;
        *ARRAY_PUSH(setting->fifos, setting->fifo_count) = *like->fifos;
        setting->fifos->number = plain->fifos->number;
        memcpy(setting->samples, like->samples, sizeof like->samples);
        setting->is_exact = like->is_exact;
        setting->ladder.most = MIN(setting->ladder.most, setting->origin.most);
        if (!setting->is_ladder_given) {
            setting->ladder.step = like->ladder.step;
            setting->ladder.is_pow2 = like->ladder.is_pow2;
        }
        return true;
    }
    return false;
}

void plain_settings_free(struct plain_settings *settings)
{
    for (size_t i = 0; i < settings->count; i++)
        setting_free(&settings->items[i]);
    free(settings->items);
    free(settings->fifos);
}
