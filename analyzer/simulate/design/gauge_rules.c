#include "simulate/design/gauge_rules.h"

#include "base/number.h"
#include "rtl/finn.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct parameter_rule parameter_rule_of(const struct gauge_settings *given)
{
    return (struct parameter_rule){given->parameter_unit == UNIT_BYTES, given->parameter_pow2,
                                   given->parameter_min, given->parameter_multiple,
                                   given->word_bytes == SETTING_NOT_GIVEN ? 0 : given->word_bytes};
}

/* Other widths have sidebands in them, or else may. */
bool parameter_rule_check(const struct sized_fifo *fifo, const char *config_path, struct error *err)
{
    return !fifo->rule.counts_bytes || fifo->rule.word_bytes || !fifo->width ||
           fifo->width == MAX(number_round_up_to_power_of_two(fifo->width), 8) ||
           error_at(err, config_path, 0,
                    "the parameter of %s counts bytes, and its %" PRIu64
                    " bits may include tlast, tkeep or tuser; give the bytes of data in a word "
                    "with 'word_bytes' in [gauge %s]",
                    fifo->name, fifo->width, fifo->name);
}

uint64_t depth_under_rules(const struct gauge_settings *given, uint64_t depth)
{
    return given->depth != SETTING_NOT_GIVEN ? given->depth
           : depth                           ? MAX(depth, given->min_depth)
                                             : 0;
}

bool sizing_apply_config(struct sizing *sizing, const struct config *config, struct error *err)
{
    struct strings names = {0};
    for (struct sized_fifo *fifo = sizing->fifos; fifo < sizing->fifos + sizing->count; fifo++) {
        struct gauge_settings given;
        char *path = mem_format(FINN_DESIGN_INSTANCE ".%s", fifo->name);
        config_get(config, (struct config_query){"gauge", fifo->name, path, NULL}, &given);
        fifo->model.kind = (enum model_kind)given.model;
        if (strstr(fifo->name, FINN_FIFO_TYPE))
            strings_add(&names, path);
        free(path);
        fifo->depth = depth_under_rules(&given, fifo->depth);
        fifo->rule = parameter_rule_of(&given);
        strings_add(&names, fifo->name);
    }
    bool ok = config_check_names(config, "gauge", &names, err);
    for (size_t i = 0; ok && i < sizing->count; i++)
        ok = parameter_rule_check(&sizing->fifos[i], config->path, err);
    strings_free(&names);
    return ok;
}
