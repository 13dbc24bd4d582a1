#include "ops/read/tally.h"

#include "ops/read/call_log.h"

#include <math.h>
#include <string.h>

enum { MOST_TYPES = 100000, MOST_DEVICES = 100000 };

void tally_start_file(struct tally *tally, size_t source)
{
    tally->source = source;
    hash_set_free(&tally->communication_seen);
}

/* The profiler may list a communication call twice, with the same start and type. */
static bool repeats_communication(struct tally *tally, const struct call *call)
{
    if (call->core != CORE_COMMUNICATION || !call->start)
        return false;
    uint64_t hash = hash_bytes(call->type, strlen(call->type), (uint64_t)call->device);
    hash = hash_bytes(call->start, strlen(call->start), hash);
    if (!call_has_exact_start(call)) {
        hash = hash_bytes(call->name, strlen(call->name), hash);
        hash = hash_bytes(&call->duration, sizeof call->duration, hash);
    }
    return !hash_set_add(&tally->communication_seen, hash);
}

static void note_flaws(const struct tally *tally, const struct call *call)
{
    struct profile *profile = tally->profile;
    if (call->left_out)
        profile_add_flaw(profile, FLAW_LEFT_OUT, tally->source, call->line, call->left_out);
    else if (call->damage)
        profile_add_flaw(profile, FLAW_DAMAGED, tally->source, call->line, call->damage);
    if (call->impossible_counter && !call->left_out)
        profile_add_flaw(profile, FLAW_COUNTER, tally->source, call->line,
                         call->impossible_counter);
}

static void add_to_type(struct op_type *type, const struct call *call, struct usage usage)
{
    usage_add(&type->usage, usage);
    type->shortest = fmin(type->shortest, call->shortest);
    type->longest = fmax(type->longest, call->longest);
    type->cpu_time += call->core == CORE_CPU ? usage.time : 0;
    type->has_summary |= call->is_summary;
    if (!call->is_summary && !isnan(call->duration))
        durations_add(&type->durations, call->duration);
}

static void add_to_variant(struct tally *tally, size_t type, const struct call *call,
                           struct usage usage)
{
    struct profile *profile = tally->profile;
    size_t number = profile_variant_of(profile, type, call, &tally->key);
    struct variant *variant = &profile->variants[number];
    usage_add(&variant->usage, usage);
    durations_add(&variant->durations, usage.time);
    variant->longest = MAX(variant->longest, usage.time);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        variant->core_times[side] += call->core_times[side] > 0 ? call->core_times[side] : 0;
    const double *ratios = tally->ratios ? tally->ratios : call->ratios;
    for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++) {
        if (!isnan(ratios[pipe])) {
            variant->ratios.sums[pipe] += ratios[pipe];
            variant->ratios.counts[pipe]++;
        }
    }
    if (profile->call_log)
        call_log_add(profile->call_log,
                     (struct logged_call){call->line, (uint32_t)tally->source, (uint32_t)number});
}

/* Calls of one stream cannot overlap, though rounded starts may say so. */
static void add_to_overlap(struct overlap *overlap, const struct call *call)
{
    int64_t start = call_start_nanoseconds(call);
    if (start < overlap->last_start || isnan(call->duration)) {
        overlap->time = NAN;
        return;
    }
    int64_t end = start + llround(call->duration * 1000);
    if (start < overlap->busy_until &&
        (call->stream == ID_UNKNOWN || call->stream != overlap->stream))
        overlap->time += (double)(MIN(end, overlap->busy_until) - start) / 1000;
    overlap->last_start = start;
    overlap->stream = end > overlap->busy_until ? call->stream : overlap->stream;
    overlap->busy_until = MAX(overlap->busy_until, end);
}

static void add_to_step(struct tally *tally, struct rank *rank, const struct call *call,
                        struct usage usage)
{
    struct profile *profile = tally->profile;
    if (!rank->step_count || profile->step_list[rank->last_step].id != call->step) {
        rank->last_step = profile_step_of(profile, call->step);
        size_t pair[] = {(size_t)(rank - profile->ranks), rank->last_step};
        bool is_new = hash_set_add(&tally->steps_seen, hash_bytes(pair, sizeof pair, 0));
        rank->step_count += is_new;
        profile->step_list[rank->last_step].ranks += is_new;
    }
    struct step *step = &profile->step_list[rank->last_step];
    usage_add(call->core == CORE_COMMUNICATION ? &step->communication : &step->compute, usage);
}

/* Whether --steps lets the call count. */
static bool note_step(struct profile *profile, int64_t step)
{
    bool is_chosen = step_is_chosen(&profile->sources.request.steps, step);
    profile->calls_outside_steps += !is_chosen || step == ID_UNKNOWN;
    if (step != ID_UNKNOWN) {
        profile->first_step = MIN(profile->first_step, step);
        profile->last_step = MAX(profile->last_step, step);
    }
    return is_chosen;
}

static void count_call(struct tally *tally, struct rank *rank, const struct call *call,
                       struct usage usage)
{
    struct profile *profile = tally->profile;
    bool communicates = call->core == CORE_COMMUNICATION;
    size_t type = profile_type_of(profile, call, &tally->key);
    add_to_type(&profile->types[type], call, usage);
    usage_add(communicates ? &rank->communication : &rank->compute, usage);
    usage_add(communicates ? &profile->communication : &profile->compute, usage);
    add_to_overlap(communicates ? &rank->communication_overlap : &rank->compute_overlap, call);
    profile->has_types_from_names |= call->type_from_name;
    profile->has_summary |= call->is_summary;
    profile->has_calls |= !call->is_summary;
    if (call->step != ID_UNKNOWN)
        add_to_step(tally, rank, call, usage);
    if (!call->is_summary)
        add_to_variant(tally, type, call, usage);
}

static bool check_limits(const struct profile *profile, const char *path, uint64_t line,
                         struct error *err)
{
    if (profile->type_count > MOST_TYPES || profile->rank_count > MOST_DEVICES ||
        profile->step_count > MOST_STEPS)
        return error_at(err, path, line,
                        "the profile has more %s than the limit of 100,000; check that this column "
                        "holds what its heading says",
                        profile->type_count > MOST_TYPES   ? "operator types"
                        : profile->step_count > MOST_STEPS ? "steps"
                                                           : "devices");
    if (index_is_overfull(&profile->variant_keys) || index_is_overfull(&profile->type_keys))
        return error_at(err, path, line,
                        "the profile's distinct shapes or names pass " INDEX_LIMIT
                        "; profile fewer steps");
    return true;
}

bool tally_call(void *context, const struct call *call, struct error *err)
{
    struct tally *tally = context;
    struct profile *profile = tally->profile;
    struct source *source = &profile->sources.files[tally->source];
    source->rows++;
    note_flaws(tally, call);
    if (call->left_out)
        return true;
    if (repeats_communication(tally, call)) {
        profile->repeated_communication++;
        return true;
    }
    struct usage usage = {call->count, isnan(call->duration) ? 0 : call->duration};
    size_t number = profile_rank_of(profile, source->run, call->device);
    if (call->core != CORE_COMMUNICATION)
        usage_add(&profile->ranks[number].all_compute, usage);
    if (note_step(profile, call->step))
        count_call(tally, &profile->ranks[number], call, usage);
    return check_limits(profile, source->path, call->line, err);
}

void tally_free(struct tally *tally)
{
    hash_set_free(&tally->communication_seen);
    hash_set_free(&tally->steps_seen);
    text_free(&tally->key);
}
