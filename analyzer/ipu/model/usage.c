#include "ipu/model/usage.h"

#include <inttypes.h>
#include <stdlib.h>

/* Most variables have one lifetime, so only further ones need looking up. */
struct gathering {
    struct ipu_usage *usage;
    size_t *first; /* for each variable, the index of its first share + 1 */
    struct index others;
    size_t *other_places;
};

static size_t add_share(struct gathering *gathering, const struct ipu_share *share)
{
    struct ipu_usage *usage = gathering->usage;
    size_t place = usage->share_count;
    *ARRAY_PUSH(usage->shares, usage->share_count) =
        (struct ipu_share){share->variable, share->lifetime, INDEX_NONE, 0};
    return place;
}

static void gather(void *context, const struct ipu_share *share)
{
    struct gathering *gathering = context;
    struct ipu_usage *usage = gathering->usage;
    size_t *first = &gathering->first[share->variable];
    if (!*first)
        *first = add_share(gathering, share) + 1;
    size_t place = *first - 1;
    if (usage->shares[place].lifetime != share->lifetime) {
        size_t key[] = {share->variable, share->lifetime}, count = gathering->others.count;
        size_t other = index_add_bytes(&gathering->others, key, sizeof key);
        if (other == count)
            *ARRAY_PUSH(gathering->other_places, count) = add_share(gathering, share);
        place = gathering->other_places[other];
    }
    usage->shares[place].bytes += share->bytes;
}

static int compare_shares(const void *a, const void *b)
{
    const struct ipu_share *left = a, *right = b;
    return left->variable != right->variable ? COMPARE(left->variable, right->variable)
                                             : COMPARE(left->lifetime, right->lifetime);
}

static void add_up_steps(const struct ipu_model *model, struct ipu_usage *usage)
{
    uint64_t *bytes = mem_alloc(model->lifetime_count, sizeof *bytes), always = 0;
    for (size_t i = 0; i < usage->share_count; i++)
        bytes[usage->shares[i].lifetime] += usage->shares[i].bytes;
    usage->by_step = mem_alloc(model->step_count + 1, sizeof *usage->by_step);
    for (size_t i = 0; i < model->lifetime_count; i++) {
        const struct ipu_lifetime *lifetime = &model->lifetimes[i];
        always += lifetime->always ? bytes[i] : 0;
        for (size_t range = 0; !lifetime->always && range < lifetime->range_count; range++) {
            usage->by_step[lifetime->steps[range].first] += bytes[i];
            usage->by_step[lifetime->steps[range].end] -= bytes[i];
        }
    }
    for (size_t step = 1; step < model->step_count; step++)
        usage->by_step[step] += usage->by_step[step - 1];
    if (usage->always_live_bytes == IPU_UNKNOWN)
        usage->always_live_bytes = always;
    free(bytes);
}

static void copy_stored_steps(const struct ipu_model *model, struct ipu_usage *usage)
{
    if (model->steps[0].not_always_live_bytes == IPU_UNKNOWN)
        return;
    usage->by_step = mem_alloc(model->step_count, sizeof *usage->by_step);
    for (size_t step = 0; step < model->step_count; step++)
        usage->by_step[step] = model->steps[step].not_always_live_bytes;
}

bool ipu_usage_of(const struct ipu_model *model, struct ipu_range tiles, struct ipu_usage *usage,
                  struct error *err)
{
    struct ipu_spread always = ipu_spread_of(model->tile_bytes[IPU_ALWAYS_LIVE], tiles);
    *usage = (struct ipu_usage){.tiles = tiles,
                                .always_live_bytes = always.known ? always.sum : IPU_UNKNOWN,
                                .peak_step = INDEX_NONE};
    struct gathering gathering = {usage, .first = mem_alloc(model->variable_count, sizeof(size_t))};
    bool ok = !model->memory.each_share ||
              model->memory.each_share(model->memory.reader, tiles, false, gather, &gathering, err);
    free(gathering.first);
    free(gathering.other_places);
    index_free(&gathering.others);
    array_sort(usage->shares, usage->share_count, sizeof *usage->shares, compare_shares);
    if (!ok || !model->step_count)
        return ok;
    if (model->memory.each_share && model->has_lifetimes)
        add_up_steps(model, usage);
    else if (ipu_is_every_tile(model, tiles))
        copy_stored_steps(model, usage);
    for (size_t step = 0; usage->by_step && step < model->step_count; step++)
        if (!step || usage->by_step[step] > usage->by_step[usage->peak_step])
            usage->peak_step = step;
    return true;
}

void ipu_usage_free(struct ipu_usage *usage)
{
    free(usage->shares);
    free(usage->by_step);
}

static bool is_live(const struct ipu_lifetime *lifetime, size_t step)
{
    for (size_t i = 0; i < lifetime->range_count; i++)
        if (lifetime->steps[i].first <= step && step < lifetime->steps[i].end)
            return true;
    return lifetime->always;
}

static int compare_sizes(const void *a, const void *b)
{
    const struct ipu_variable_size *left = a, *right = b;
    return left->bytes != right->bytes ? COMPARE(right->bytes, left->bytes)
                                       : COMPARE(left->variable, right->variable);
}

struct ipu_variable_size *ipu_usage_variables(const struct ipu_model *model,
                                              const struct ipu_usage *usage, size_t step,
                                              size_t *count)
{
    struct ipu_variable_size *sizes = mem_alloc(usage->share_count, sizeof *sizes);
    *count = 0;
    for (size_t first = 0, end; first < usage->share_count; first = end) {
        struct ipu_variable_size size = {usage->shares[first].variable,
                                         .shares = &usage->shares[first]};
        for (end = first; end < usage->share_count && usage->shares[end].variable == size.variable;
             end++) {
            const struct ipu_share *share = &usage->shares[end];
            const struct ipu_lifetime *lifetime =
                share->lifetime == INDEX_NONE ? NULL : &model->lifetimes[share->lifetime];
            if (step == INDEX_NONE || (lifetime && is_live(lifetime, step)))
                size.bytes += share->bytes;
            size.always_live_bytes += lifetime && lifetime->always ? share->bytes : 0;
        }
        size.share_count = end - first;
        if (size.bytes)
            sizes[(*count)++] = size;
    }
    array_sort(sizes, *count, sizeof *sizes, compare_sizes);
    return sizes;
}

static void append_ranges(struct text *out, const struct ipu_model *model, struct ipu_numbers steps)
{
    enum { MOST_SHOWN = 32 };
    for (size_t i = 0; i < MIN(steps.count, MOST_SHOWN); i++) {
        struct ipu_range range = steps.ranges[i];
        text_format(out, "%s%" PRIu64, i ? ", " : "", model->steps[range.first].id);
        if (range.end - range.first > 1)
            text_format(out, "-%" PRIu64, model->steps[range.end - 1].id);
    }
    if (steps.count > MOST_SHOWN)
        text_append(out, ", ...");
}

void ipu_append_lifetimes(struct text *out, const struct ipu_model *model,
                          const struct ipu_share *shares, size_t count)
{
    struct ipu_numbers steps = {0};
    bool always = false;
    for (size_t i = 0; i < count; i++) {
        if (shares[i].lifetime == INDEX_NONE)
            continue;
        const struct ipu_lifetime *lifetime = &model->lifetimes[shares[i].lifetime];
        always |= lifetime->always;
        for (size_t range = 0; range < lifetime->range_count; range++)
            *ARRAY_PUSH(steps.ranges, steps.count) = lifetime->steps[range];
    }
    ipu_numbers_join(&steps);
    if (always)
        text_append(out, "always");
    else
        append_ranges(out, model, steps);
    free(steps.ranges);
}

const uint64_t *ipu_needed_bytes(const struct ipu_model *model)
{
    const uint64_t *with_gaps = model->tile_bytes[IPU_TOTAL_WITH_GAPS];
    return with_gaps ? with_gaps : model->tile_bytes[IPU_TOTAL];
}

size_t ipu_fullest_tile(const struct ipu_model *model, struct ipu_range tiles)
{
    const uint64_t *needed = ipu_needed_bytes(model);
    size_t fullest = INDEX_NONE;
    for (size_t tile = tiles.first; needed && tile < tiles.end; tile = ipu_next(tiles, tile))
        if (fullest == INDEX_NONE || needed[tile] > needed[fullest])
            fullest = tile;
    return fullest;
}

uint64_t ipu_excess_bytes(const struct ipu_model *model, size_t tile)
{
    const uint64_t *needed = ipu_needed_bytes(model);
    if (!needed || model->bytes_per_tile == IPU_UNKNOWN)
        return IPU_UNKNOWN;
    return needed[tile] - MIN(needed[tile], model->bytes_per_tile);
}

uint64_t ipu_tiles_out_of_memory(const struct ipu_model *model, struct ipu_range tiles)
{
    if (ipu_excess_bytes(model, tiles.first) == IPU_UNKNOWN)
        return IPU_UNKNOWN;
    uint64_t count = 0;
    for (size_t tile = tiles.first; tile < tiles.end; tile = ipu_next(tiles, tile))
        count += ipu_excess_bytes(model, tile) > 0;
    return count;
}

uint64_t ipu_gap_bytes(const struct ipu_model *model, struct ipu_range tiles)
{
    struct ipu_spread without = ipu_spread_of(model->tile_bytes[IPU_TOTAL], tiles);
    struct ipu_spread with = ipu_spread_of(model->tile_bytes[IPU_TOTAL_WITH_GAPS], tiles);
    bool known = without.known && with.known && !model->gaps_unknown && with.sum >= without.sum;
    return known ? with.sum - without.sum : IPU_UNKNOWN;
}
