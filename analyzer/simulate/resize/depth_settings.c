#include "simulate/resize/depth_settings.h"

#include "base/os/path.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

const struct depth_setting *depth_settings_of(const struct depth_settings *settings, size_t gauge,
                                              const struct setting_fifo **fifo)
{
    for (const struct depth_setting *setting = settings->items;
         setting < settings->items + settings->count; setting++) {
        for (size_t i = 0; i < setting->fifo_count; i++) {
            if (setting->fifos[i].gauge != gauge)
                continue;
            if (fifo)
                *fifo = &setting->fifos[i];
            return setting;
        }
    }
    return NULL;
}

char *setting_describe(const struct depth_setting *setting)
{
    const struct origin *origin = &setting->origin;
    if (origin->kind != ORIGIN_LITERAL)
        return mem_format("%s in [design]", origin->name);
    return mem_format("%s at %s:%" PRIu32, origin->name, path_name(origin->file->path),
                      origin->token->line);
}

uint64_t setting_capacity(const struct depth_setting *setting, const struct setting_fifo *fifo,
                          uint64_t value)
{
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
    uint64_t too_small = 0, enough = INT32_MAX;
    while (enough > too_small + 1) {
        uint64_t middle = too_small + (enough - too_small) / 2;
        *(setting_capacity(setting, fifo, middle) >= words ? &enough : &too_small) = middle;
    }
    return ladder_nearest(&setting->ladder, enough);
}

void setting_free(struct depth_setting *setting)
{
    free(setting->origin.name);
    free(setting->ladder.list);
    free(setting->fifos);
    free(setting->raise_obstacle);
}

void depth_settings_free(struct depth_settings *settings)
{
    for (size_t i = 0; i < settings->count; i++)
        setting_free(&settings->items[i]);
    free(settings->items);
    source_files_free(&settings->files);
    strings_free(&settings->parameters);
    strings_free(&settings->defines);
    strings_free(&settings->left_out);
    strings_free(&settings->reasons);
}
