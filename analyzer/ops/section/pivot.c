#include "ops/section/pivot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double tidy_time(double microseconds)
{
    return round(microseconds * 1e6) / 1e6;
}

static int compare_shapes(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : !a - !b;
}

static int compare_variants(const void *a, const void *b)
{
    const struct variant *left = *(const struct variant *const *)a;
    const struct variant *right = *(const struct variant *const *)b;
    int order = COMPARE(left->type, right->type);
    order = order ? order : compare_shapes(left->inputs.shapes, right->inputs.shapes);
    order = order ? order : COMPARE(right->usage.time, left->usage.time);
    return order ? order : COMPARE(left, right);
}

static int compare_groups(const void *a, const void *b)
{
    const struct shape_group *left = a, *right = b;
    double left_mean = tidy_time(left->usage.time / left->usage.calls);
    double right_mean = tidy_time(right->usage.time / right->usage.calls);
    int order = COMPARE(right_mean, left_mean);
    return order ? order : compare_shapes(left->shapes, right->shapes);
}

static int compare_types(const void *a, const void *b)
{
    const struct op_type *left = ((const struct ranked_type *)a)->type;
    const struct op_type *right = ((const struct ranked_type *)b)->type;
    int order = COMPARE(left->is_communication, right->is_communication);
    order = order ? order : COMPARE(tidy_time(right->usage.time), tidy_time(left->usage.time));
    return order ? order : strcmp(left->name, right->name);
}

static void group_variants(struct pivot *pivot)
{
    const struct profile *profile = pivot->profile;
    for (size_t i = 0; i < profile->variant_count; i++)
        pivot->variants[i] = &profile->variants[i];
    array_sort(pivot->variants, profile->variant_count, sizeof *pivot->variants, compare_variants);
    struct shape_group *group = NULL;
    for (size_t i = 0; i < profile->variant_count; i++) {
        const struct variant *variant = pivot->variants[i];
        struct ranked_type *ranked = &pivot->types[variant->type];
        if (!group || group->type != ranked->type ||
            compare_shapes(group->shapes, variant->inputs.shapes) != 0) {
            group = &pivot->groups[pivot->group_count++];
            *group = (struct shape_group){.type = ranked->type,
                                          .shapes = variant->inputs.shapes,
                                          .variants = &pivot->variants[i]};
            ranked->groups = ranked->group_count++ ? ranked->groups : group;
        }
        group->variant_count++;
        usage_add(&group->usage, variant->usage);
    }
}

static double median_of(const struct shape_group *group)
{
    if (group->variant_count == 1)
        return durations_percentile(&group->variants[0]->durations, 50);
    struct durations all = {0};
    for (size_t i = 0; i < group->variant_count; i++)
        durations_merge(&all, &group->variants[i]->durations);
    durations_sort(&all);
    double median = durations_percentile(&all, 50);
    durations_free(&all);
    return median;
}

void pivot_build(struct pivot *pivot, const struct profile *profile, uint64_t top_n)
{
    *pivot = (struct pivot){
        .profile = profile,
        .types = mem_alloc(profile->type_count, sizeof *pivot->types),
        .groups = mem_alloc(profile->variant_count, sizeof *pivot->groups),
        .variants = mem_alloc(profile->variant_count, sizeof *pivot->variants),
    };
    for (size_t i = 0; i < profile->type_count; i++) {
        pivot->types[i].type = &profile->types[i];
        pivot->compute_count += !profile->types[i].is_communication;
    }
    group_variants(pivot);
    for (size_t i = 0; i < pivot->group_count; i++)
        pivot->groups[i].median = median_of(&pivot->groups[i]);
    for (size_t i = 0; i < profile->type_count; i++)
        array_sort(pivot->types[i].groups, pivot->types[i].group_count, sizeof *pivot->groups,
                   compare_groups);
    array_sort(pivot->types, profile->type_count, sizeof *pivot->types, compare_types);
    pivot->top_count = MIN(top_n, pivot->compute_count);
}

void pivot_free(struct pivot *pivot)
{
    free(pivot->types);
    free(pivot->groups);
    free(pivot->variants);
}

static int compare_totals(const void *a, const void *b)
{
    const struct shape_group *left = *(const struct shape_group *const *)a;
    const struct shape_group *right = *(const struct shape_group *const *)b;
    int order = COMPARE(right->usage.time, left->usage.time);
    return order ? order : COMPARE(left, right);
}

const struct shape_group **pivot_heaviest_shapes(const struct pivot *pivot, size_t *count)
{
    const struct shape_group **groups = mem_alloc(pivot->group_count, sizeof *groups);
    *count = 0;
    for (size_t i = 0; i < pivot->top_count; i++)
        for (size_t k = 0; k < pivot->types[i].group_count; k++)
            groups[(*count)++] = &pivot->types[i].groups[k];
    array_sort(groups, *count, sizeof *groups, compare_totals);
    return groups;
}

static void average_ratios(const struct shape_group *group, struct shape_figures *figures)
{
    double largest = 0;
    figures->busiest = PIPE_COUNT;
    for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++) {
        double sum = 0, count = 0;
        for (size_t i = 0; i < group->variant_count; i++) {
            sum += group->variants[i]->ratios.sums[pipe];
            count += group->variants[i]->ratios.counts[pipe];
        }
        figures->ratios[pipe] = count > 0 ? round(sum / count * 1e12) / 1e12 : (double)NAN;
        if (figures->ratios[pipe] > largest) {
            largest = figures->ratios[pipe];
            figures->busiest = (enum pipe_id)pipe;
        }
    }
}

static void add_reading(struct shape_figures *figures, const struct dimensions *dimensions)
{
    struct text reading = {0};
    dimensions_describe(dimensions, &reading);
    if (reading.length && !strings_contain(&figures->readings, reading.data))
        strings_add(&figures->readings, reading.data);
    text_free(&reading);
}

void shape_figures_find(const struct profile *profile, const struct shape_group *group,
                        struct shape_figures *figures)
{
    double operations = 0, seconds = 0, possible = 0;
    *figures = (struct shape_figures){.main = group->variants[0], .has_one_reading = true};
    average_ratios(group, figures);
    for (size_t i = 0; i < group->variant_count; i++) {
        const struct variant *variant = group->variants[i];
        struct dimensions dimensions;
        variant_dimensions(profile, variant, &dimensions);
        if (i == 0)
            figures->heaviest = dimensions;
        figures->has_one_reading &=
            memcmp(dimensions.sizes, figures->heaviest.sizes, sizeof dimensions.sizes) == 0;
        add_reading(figures, &dimensions);
        if (dimensions.operations > 0) {
            operations += dimensions.operations * variant->usage.calls;
            figures->is_masked |= dimensions.is_masked;
            seconds += variant->usage.time / 1e6;
            possible += variant->usage.time / 1e6 * device_peak(&profile->device, dimensions.bits);
        }
    }
    figures->tflops = seconds > 0 ? operations / seconds / 1e12 : (double)NAN;
    figures->peak_share = possible > 0 ? operations / possible : (double)NAN;
}

char *shape_figures_describe(const struct shape_figures *figures)
{
    struct text joined = {0};
    for (size_t i = 0; i < figures->readings.count; i++)
        text_format(&joined, "%s%s", i ? " or " : "", figures->readings.items[i]);
    return joined.data;
}

void shape_figures_free(struct shape_figures *figures)
{
    strings_free(&figures->readings);
}

const char *shapes_label(const char *shapes)
{
    return shapes && !shapes[0] ? "scalar" : shapes;
}

char *shape_group_name(const struct shape_group *group)
{
    return mem_format("%s %s", group->type->name,
                      group->shapes ? shapes_label(group->shapes) : "(shapes unknown)");
}
