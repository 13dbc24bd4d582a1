#include "simulate/design/design.h"

#include "base/os/path.h"
#include "simulate/design/override.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

const struct depth_setting *design_setting_of(const struct design *design, size_t fifo,
                                              const struct setting_fifo **found)
{
    for (const struct depth_setting *setting = design->settings;
         setting < design->settings + design->setting_count; setting++) {
        for (size_t i = 0; i < setting->fifo_count; i++) {
            if (setting->fifos[i].number != fifo)
                continue;
            if (found)
                *found = &setting->fifos[i];
            return setting;
        }
    }
    return NULL;
}

bool design_is_exact(const struct design *design)
{
    for (size_t i = 0; i < design->setting_count; i++)
        if (!design->settings[i].is_exact)
            return false;
    return true;
}

bool design_sizes_own_fifos(const struct design *design)
{
    for (size_t i = 0; i < design->fifo_count; i++)
        if (design->fifos[i].is_own && design_setting_of(design, i, NULL))
            return true;
    return false;
}

bool design_has_only_thresholds(const struct design *design)
{
    bool has = design->setting_count > 0;
    for (size_t i = 0; i < design->setting_count; i++)
        has &= design->settings[i].is_threshold;
    return has;
}

bool design_has_widths(const struct design *design)
{
    bool has = true;
    for (size_t i = 0; i < design->fifo_count; i++)
        has &= design->fifos[i].described.width > 0;
    return has;
}

bool design_is_written(const struct design *design)
{
    for (size_t i = 0; i < design->setting_count; i++)
        if (design->settings[i].written)
            return true;
    return false;
}

struct sized_fifo design_size_fifo(const struct design *design, const struct depth_setting *setting,
                                   const struct setting_fifo *fifo, uint64_t value)
{
    const struct design_fifo *own = &design->fifos[fifo->number];
    struct sized_fifo sized = own->described;
    sized.depth = setting_capacity(setting, fifo, value);
    if ((sized.is_wire = setting_is_wire(setting, value))) {
        sized.depth = 0;
    } else if (setting->has_origin) {
        sized.built_value = value - setting->has_zero;
        sized.memory_entries = (uint64_t)MAX((int64_t)sized.depth - fifo->extra, 1);
        sized.memory_bits = sized.memory_entries * own->stored_width;
    }
    return sized;
}

uint64_t design_built_value(const struct design *design, const struct depth_setting *setting,
                            uint64_t value)
{
    if (setting->has_origin)
        return value;
    struct sized_fifo sized = design_size_fifo(design, setting, setting->fifos, value);
    return sized_built_depth(&sized);
}

uint64_t design_model_latency(const struct design *design, const struct depth_setting *setting,
                              uint64_t depth)
{
    const struct design_fifo *fifo =
        setting->has_origin ? NULL : &design->fifos[setting->fifos[0].number];
    if (!fifo || !fifo->described.is_modelled)
        return 0;
    return depth ? fifo_model_build(fifo->described.model, depth, fifo->described.width).latency
                 : fifo->latency;
}

bool design_keeps_memory(const struct design *design, const struct depth_setting *setting)
{
    uint64_t least = setting->ladder.least;
    return least > 1 && design_model_latency(design, setting, least - 1) <
                            design_model_latency(design, setting, least);
}

const char *design_setting_name(const struct design *design, const struct depth_setting *setting)
{
    return setting->fifo_count ? design->fifos[setting->fifos[0].number].described.name
                               : setting->origin.name;
}

struct depth_setting *settings_find(struct depth_setting *settings, size_t count,
                                    const struct origin *origin)
{
    for (size_t i = 0; i < count; i++)
        if (settings[i].has_origin && origins_are_same(&settings[i].origin, origin))
            return &settings[i];
    return NULL;
}

void setting_leave_until_listed(struct depth_setting *setting, const char *cause)
{
    uint64_t least = ladder_nearest(&setting->ladder, 1);
    setting_leave_as_written(setting,
                             mem_format("It %s, add 'values = %s%" PRIu64 "..%" PRIu64
                                        "' under [parameter %s].",
                                        cause, setting->ladder.is_pow2 ? "pow2 " : "", least,
                                        MAX(setting->written, least), setting->origin.name));
}

bool setting_moves(const struct depth_setting *setting, const struct origin *origin)
{
    bool moves = setting->has_origin && origins_are_same(&setting->origin, origin);
    for (size_t i = 0; i < setting->width_count; i++)
        moves |= origins_are_same(&setting->widths[i].origin, origin);
    return moves;
}

bool design_moves(const struct design *design, const struct origin *origin)
{
    for (size_t i = 0; i < design->setting_count; i++)
        if (setting_moves(&design->settings[i], origin))
            return true;
    return false;
}

uint64_t width_rule_apply(const struct width_rule *rule, uint64_t value)
{
    uint64_t bits = 1;
    if (rule->is_of_logarithm)
        return value + rule->holds_depth + rule->spare_bits;
    while (bits < 63 && UINT64_C(1) << bits < MAX(value * rule->scale, rule->unaddressed) -
                                                  rule->unaddressed + rule->holds_depth)
        bits++;
    return bits + rule->spare_bits;
}

/* `row` names the FIFOs. */
static void edit_origin(const struct origin *origin, const struct edit *place, uint64_t value,
                        struct edit row, struct edits *edits)
{
    if (value == origin->value)
        return;
    row.parameter = origin->name;
    row.old_value = origin->value;
    row.new_value = value;
    if (origin->kind == ORIGIN_OVERRIDE) {
        override_add(edits, origin, row);
        return;
    }
    row.is_in_config = origin->kind != ORIGIN_LITERAL;
    struct edit digits =
        row.is_in_config
            ? *place
            : (struct edit){origin->file->path, token_offset(origin->file, origin->token),
                            origin->token->length, .line = origin->token->line};
    char *text =
        row.is_in_config ? mem_format("%" PRIu64, value) : token_respell(origin->token, value);
    if (row.is_in_config)
        strings_adopt(origin->kind == ORIGIN_DEFINE ? &edits->defines : &edits->parameters,
                      mem_format("%s=%s", origin->name, text));
    row.is_in_config &= place != &row.setting->place || !row.setting->is_set_by_bench;
    row.path = digits.path;
    row.offset = digits.offset;
    row.length = digits.length;
    row.line = digits.line;
    row.text = text;
    edits_add(edits, row);
    free(text);
}

void design_edit(const struct design *design, const struct depth_setting *setting, uint64_t value,
                 struct edits *edits)
{
    value = setting_number(setting, value);
    if (!setting->has_origin || value == setting->origin.value)
        return;
    struct text fifos = {0};
    for (size_t i = 0; i < setting->fifo_count; i++)
        text_format(&fifos, "%s%s", i ? ", " : "",
                    design->fifos[setting->fifos[i].number].described.name);
    struct edit row = {.fifos = fifos.data,
                       .fifo = setting->fifo_count ? setting->fifos[0].number : INDEX_NONE,
                       .setting = setting};
    edit_origin(&setting->origin, &setting->place, value, row, edits);
    for (const struct paired_width *width = setting->widths;
         width < setting->widths + setting->width_count; width++)
        edit_origin(&width->origin, &width->place, width_rule_apply(&width->rule, value), row,
                    edits);
    text_free(&fifos);
}

uint64_t setting_number(const struct depth_setting *setting, uint64_t value)
{
    return setting->mirror ? setting->mirror - value : value - setting->has_zero;
}

void setting_allow_zero(struct depth_setting *setting)
{
    enum { MOST_LISTED = 4096 };
    struct ladder *ladder = &setting->ladder, moved = {1, ladder->most + 1, .step = 1};
    if (ladder->count || ladder->is_pow2 || ladder->step > 1 || ladder->least > 1) {
        *ARRAY_PUSH(moved.list, moved.count) = 1;
        for (uint64_t value = ladder_at_least(ladder, 1); value && moved.count < MOST_LISTED;
             value = ladder_at_least(ladder, value + 1))
            *ARRAY_PUSH(moved.list, moved.count) = value + 1;
    }
    free(ladder->list);
    *ladder = moved;
    setting->has_zero = setting->is_ladder_given = true;
    setting->written++;
    setting->samples[0]++;
    setting->samples[1]++;
}

bool setting_is_wire(const struct depth_setting *setting, uint64_t value)
{
    return setting->has_zero && value == 1 && !setting->is_logarithm;
}

char *setting_describe(const struct depth_setting *setting)
{
    const struct origin *origin = &setting->origin;
    if (!setting->has_origin)
        return mem_strdup("its depth");
    if (setting->is_set_by_bench)
        return mem_format("%s at %s:%" PRIu64, origin->name, path_name(setting->place.path),
                          setting->place.line);
    if (!origin->file)
        return mem_format("%s in [design]", origin->name);
    return mem_format("%s at %s:%" PRIu32, origin->name, path_name(origin->file->path),
                      origin->token->line);
}

uint64_t setting_capacity(const struct depth_setting *setting, const struct setting_fifo *fifo,
                          uint64_t value)
{
    if (setting->is_exact)
        return value;
    double steps = (double)value - (double)setting->samples[0], first = (double)fifo->entries[0];
    double entries = setting->is_logarithm
                         ? first * exp2(steps)
                         : first + steps * (double)(fifo->entries[1] - fifo->entries[0]) /
                                       (double)(setting->samples[1] - setting->samples[0]);
    return (uint64_t)fmin(fmax(floor(entries) + (double)fifo->extra, 1), UINT32_MAX);
}

uint64_t setting_value_for(const struct depth_setting *setting, const struct setting_fifo *fifo,
                           uint64_t words)
{
    uint64_t too_small = 0, enough = setting->is_exact ? words : INT32_MAX;
    while (!setting->is_exact && enough > too_small + 1) {
        uint64_t middle = too_small + (enough - too_small) / 2;
        *(setting_capacity(setting, fifo, middle) >= words ? &enough : &too_small) = middle;
    }
    return ladder_nearest(&setting->ladder, enough);
}

void setting_leave_as_written(struct depth_setting *setting, char *why)
{
    free(setting->ladder.list);
    free(setting->why_left);
    setting->ladder = (struct ladder){setting->written, setting->written, .step = 1};
    setting->is_ladder_given = true;
    setting->why_left = why;
}

void setting_free(struct depth_setting *setting)
{
    free(setting->origin.name);
    free(setting->ladder.list);
    free(setting->fifos);
    free(setting->raise_obstacle);
    free(setting->why_left);
    free(setting->timer);
    free(setting->also_sets);
    free(setting->other_hardware);
    for (size_t i = 0; i < setting->width_count; i++)
        free(setting->widths[i].origin.name);
    free(setting->widths);
}

void design_free(struct design *design)
{
    for (size_t i = 0; i < design->setting_count; i++)
        setting_free(&design->settings[i]);
    free(design->settings);
    free(design->fifos);
    strings_free(&design->left_out);
    strings_free(&design->reasons);
}
