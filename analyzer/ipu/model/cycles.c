#include "ipu/model/cycles.h"

#include <math.h>
#include <stdlib.h>

struct tally {
    struct ipu_cycles *cycles;
    struct index costs, tile_lists;
};

/* Spans come in order of their start, so one end for each kind is enough to form their union. */
static void add_activity(struct ipu_activity *activity, const struct ipu_span *span)
{
    activity->steps[span->kind]++;
    activity->step_cycles[span->kind] += span->to - span->from;
    for (size_t kind = span->kind; kind < IPU_KINDS; kind++) {
        uint64_t from = MAX(span->from, activity->covered_until[kind]);
        if (span->to > from) {
            activity->covered[kind] += span->to - from;
            activity->covered_until[kind] = span->to;
        }
    }
}

static void add_cost(struct tally *tally, const struct ipu_span *span)
{
    struct ipu_cycles *cycles = tally->cycles;
    uintptr_t key[] = {(uintptr_t)span->name, (uintptr_t)span->type, span->ipu};
    size_t place = index_add_bytes(&tally->costs, key, sizeof key);
    if (place == cycles->cost_count)
        *ARRAY_PUSH(cycles->costs, cycles->cost_count) = (struct ipu_cost){
            span->name, span->type, span->kind, span->ipu, span->program, .longest = 0};
    struct ipu_cost *cost = &cycles->costs[place];
    uint64_t length = span->to - span->from;
    if (!cost->count++ || length > cost->longest) {
        cost->longest = length;
        cost->active_tiles = span->active_tiles;
        cost->program = span->program;
    }
    cost->cycles += length;
    if (span->tile_balance >= 0 && span->tile_balance <= 1) {
        cost->rated_cycles += (double)length;
        cost->balanced_cycles += (double)length * span->tile_balance;
    }
}

static void add_tile_list(struct tally *tally, const struct ipu_span *span)
{
    struct ipu_cycles *cycles = tally->cycles;
    uint64_t key[] = {span->tile_cycles_id, span->ipu};
    size_t place = index_add_bytes(&tally->tile_lists, key, sizeof key);
    if (place == cycles->tile_list_count)
        *ARRAY_PUSH(cycles->tile_lists, cycles->tile_list_count) =
            (struct ipu_tile_list){span->tile_cycles_id, 0, span->ipu};
    cycles->tile_lists[place].count++;
}

static bool add_span(void *context, const struct ipu_span *span)
{
    struct tally *tally = context;
    struct ipu_cycles *cycles = tally->cycles;
    cycles->end = cycles->span_count++ ? MAX(cycles->end, span->to) : span->to;
    while (cycles->ipu_count <= span->ipu)
        (void)ARRAY_PUSH(cycles->ipus, cycles->ipu_count);
    if (span->is_group)
        return true;
    add_activity(&cycles->ipus[span->ipu], span);
    if (!span->is_bystander)
        add_cost(tally, span);
    if (span->kind == IPU_COMPUTE && span->tile_cycles_id != IPU_UNKNOWN)
        add_tile_list(tally, span);
    return true;
}

static int compare_costs(const void *a, const void *b)
{
    const struct ipu_cost *left = a, *right = b;
    if (left->cycles != right->cycles)
        return COMPARE(right->cycles, left->cycles);
    int by_name = string_compare_natural(left->name, right->name);
    return by_name ? by_name : COMPARE(left->ipu, right->ipu);
}

bool ipu_cycles_of(const struct ipu_model *model, struct ipu_cycles *cycles, struct error *err)
{
    const struct ipu_execution_source *source = &model->execution;
    struct tally tally = {.cycles = cycles};
    *cycles = (struct ipu_cycles){.end = model->stated_cycles};
    bool ok = !source->each_span || source->each_span(source->reader, add_span, &tally, err);
    index_free(&tally.costs);
    index_free(&tally.tile_lists);
    array_sort(cycles->costs, cycles->cost_count, sizeof *cycles->costs, compare_costs);
    return ok;
}

void ipu_cycles_free(struct ipu_cycles *cycles)
{
    free(cycles->ipus);
    free(cycles->costs);
    free(cycles->tile_lists);
}

uint64_t ipu_activity_cycles(const struct ipu_activity *activity, enum ipu_kind kind)
{
    return activity->covered[kind] - (kind ? activity->covered[kind - 1] : 0);
}

double ipu_cost_balance(const struct ipu_cost *cost)
{
    return cost->rated_cycles > 0 ? cost->balanced_cycles / cost->rated_cycles : (double)NAN;
}

bool ipu_is_selected(const struct ipu_model *model, size_t ipu)
{
    if (model->execution.whole_device)
        return true;
    if (model->selected_tiles.count && model->tiles_per_ipu) {
        struct ipu_range own = ipu_tiles_of_ipu(model, ipu);
        for (size_t i = 0; i < model->selected_tiles.count; i++) {
            struct ipu_range chosen = model->selected_tiles.ranges[i];
            if (chosen.first < own.end && own.first < chosen.end)
                return true;
        }
        return false;
    }
    return model->selected_ipu == IPU_UNKNOWN || ipu == model->selected_ipu;
}

struct ipu_range ipu_span_tiles(const struct ipu_model *model, size_t ipu)
{
    return model->execution.whole_device ? ipu_all_tiles(model) : ipu_tiles_of_ipu(model, ipu);
}
