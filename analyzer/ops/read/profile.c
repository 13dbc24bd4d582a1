#include "ops/read/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t profile_type_of(struct profile *profile, const struct call *call, struct text *key)
{
    bool is_communication = call->core == CORE_COMMUNICATION;
    text_clear(key);
    text_append_bytes(key, is_communication ? "C" : "-", 1);
    text_append(key, call->type);
    size_t number = index_add_bytes(&profile->type_keys, key->data, key->length);
    if (number == profile->type_count)
        *ARRAY_PUSH(profile->types, profile->type_count) = (struct op_type){
            .name = profile->type_keys.keys[number].bytes + 1,
            .is_communication = is_communication,
            .rule = shape_rule_for(call->type),
            .shortest = NAN,
            .longest = NAN,
        };
    return number;
}

/* Returns where the string starts in the key, or 0 for NULL. */
static size_t add_to_key(struct text *key, const char *string)
{
    size_t start = key->length;
    if (string)
        text_append_bytes(key, string, strlen(string) + 1);
    return string ? start : 0;
}

size_t profile_variant_of(struct profile *profile, size_t type, const struct call *call,
                          struct text *key)
{
    const char *strings[] = {call->inputs.shapes, call->inputs.types, call->inputs.formats,
                             call->outputs.shapes, call->outputs.formats};
    size_t starts[COUNT_OF(strings)] = {0};
    int32_t numbers[] = {(int32_t)type, (int32_t)call->core, (int32_t)call->blocks, 0};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        numbers[3] |= (strings[i] != NULL) << i; /* which of them the key has */
    text_clear(key);
    text_append_bytes(key, numbers, sizeof numbers);
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        starts[i] = add_to_key(key, strings[i]);
    size_t number = index_add_bytes(&profile->variant_keys, key->data, key->length);
    if (number < profile->variant_count)
        return number;
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        strings[i] = starts[i] && (i == 0 || profile->types[type].rule)
                         ? profile->variant_keys.keys[number].bytes + starts[i]
                         : NULL;
    *ARRAY_PUSH(profile->variants, profile->variant_count) = (struct variant){
        .type = type,
        .core = call->core,
        .blocks = call->blocks,
        .inputs = {strings[0], strings[1], strings[2]},
        .outputs = {strings[3], NULL, strings[4]},
    };
    return number;
}

size_t profile_rank_of(struct profile *profile, size_t run, int64_t device)
{
    size_t last = profile->rank_count - 1; /* which nearly every call belongs to */
    if (profile->rank_count && profile->ranks[last].run == run &&
        profile->ranks[last].device == device)
        return last;
    int64_t key[] = {(int64_t)run, device};
    size_t number = index_add_bytes(&profile->rank_keys, key, sizeof key);
    if (number == profile->rank_count)
        *ARRAY_PUSH(profile->ranks, profile->rank_count) =
            (struct rank){.run = run, .device = device};
    return number;
}

size_t profile_step_of(struct profile *profile, int64_t id)
{
    size_t number = index_add_bytes(&profile->step_keys, &id, sizeof id);
    if (number == profile->step_count)
        ARRAY_PUSH(profile->step_list, profile->step_count)->id = id;
    return number;
}

void profile_add_flaw(struct profile *profile, enum flaw_kind kind, size_t source, uint64_t line,
                      const char *what)
{
    for (size_t i = profile->flaw_count; i-- > 0 && profile->flaws[i].source == source;) {
        if (profile->flaws[i].kind == kind) {
            profile->flaws[i].count++;
            return;
        }
    }
    *ARRAY_PUSH(profile->flaws, profile->flaw_count) =
        (struct flaw){kind, source, 1, line, mem_strdup(what)};
}

void variant_dimensions(const struct profile *profile, const struct variant *variant,
                        struct dimensions *dimensions)
{
    dimensions_find(profile->types[variant->type].rule, &variant->inputs, &variant->outputs,
                    dimensions);
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->type_count; i++)
        durations_free(&profile->types[i].durations);
    for (size_t i = 0; i < profile->variant_count; i++)
        durations_free(&profile->variants[i].durations);
    for (size_t i = 0; i < profile->flaw_count; i++)
        free(profile->flaws[i].first);
    if (profile->call_log)
        fclose(profile->call_log);
    sources_free(&profile->sources);
    index_free(&profile->type_keys);
    index_free(&profile->variant_keys);
    index_free(&profile->rank_keys);
    index_free(&profile->step_keys);
    free(profile->step_list);
    free(profile->types);
    free(profile->variants);
    free(profile->ranks);
    free(profile->flaws);
    free(profile->run_steps);
    free(profile);
}
