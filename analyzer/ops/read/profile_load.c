/* Reads the files that were found, in the order that lets each be checked against the last. */
#include "base/number.h"
#include "ops/read/call_log.h"
#include "ops/read/kernel_pipes.h"
#include "ops/read/tally.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

struct loader {
    const struct profile_request *request;
    struct profile *profile;
    struct tally tally;
    struct kernel_pipes pipes;
};

static bool check_columns(const struct source *source, const struct call_columns *columns,
                          bool for_shapes, struct error *err)
{
    bool is_pivot = columns->kind == HOLDS_PIVOT || source->kind == SOURCE_PIVOT;
    if (columns->kind == HOLDS_SHAPE_ROWS || (is_pivot && !for_shapes))
        return error_at(err, source->path, 0,
                        "this is a result, not a profile; give the folder that the profiler wrote");
    if (columns->kind == HOLDS_SUMMARY && for_shapes)
        return error_at(err, source->path, 0,
                        "it has totals but no shapes; give kernel_details or op_summary");
    return true;
}

static bool check_steps(const struct source *source, const struct call_columns *columns,
                        const struct step_choice *choice, struct error *err)
{
    return !choice->text || columns->has_steps ||
           error_at(err, source->path, 0,
                    "it does not say which step a call is in; leave out --steps, or profile with a "
                    "schedule and call the profiler's step()");
}

static bool read_rows(struct loader *loader, size_t number, call_fn *on_call, void *context,
                      struct error *err)
{
    const struct profile_request *request = loader->request;
    struct source *source = &loader->profile->sources.files[number];
    struct call_file *file = call_file_open(source->path, !request->sources.for_shapes, err);
    if (!file)
        return false;
    const struct call_columns *columns = call_file_columns(file);
    free(source->type_heading);
    source->type_heading = columns->type_heading ? mem_strdup(columns->type_heading) : NULL;
    source->rows = 0;
    loader->profile->has_310_ratios |= columns->has_310_ratios;
    loader->profile->has_kernel_info |= columns->is_kernel_info;
    tally_start_file(&loader->tally, number);
    bool ok =
        check_columns(source, columns, request->sources.for_shapes, err) &&
        (on_call != tally_call || check_steps(source, columns, &request->sources.steps, err)) &&
        call_file_read(file, UINT64_MAX, request->jobs, request->progress, on_call, context, err);
    if (call_file_doubt(file) && !source->doubt)
        source->doubt = mem_strdup(call_file_doubt(file));
    call_file_close(file);
    return ok;
}

struct statistic {
    struct source *source;
    struct usage compute;
};

static bool sum_statistic(void *context, const struct call *call, struct error *err)
{
    struct statistic *statistic = context;
    (void)err;
    statistic->source->rows++;
    if (!call->left_out && call->core != CORE_COMMUNICATION)
        usage_add(&statistic->compute, (struct usage){call->count, call->duration});
    return true;
}

/* Each row of op_statistic is rounded, and a spreadsheet may have rounded it again. */
static bool agree(struct usage calls, struct usage statistic)
{
    return !(fabs(calls.calls - statistic.calls) > 0) &&
           fabs(calls.time - statistic.time) <= 0.01 + 1e-4 * calls.time;
}

/* For each run, what its calls add up to. The caller frees it. */
static struct usage *sum_runs(const struct profile *profile, bool *has_calls)
{
    struct usage *runs = mem_alloc(profile->sources.run_count, sizeof *runs);
    for (size_t i = 0; i < profile->rank_count; i++) {
        usage_add(&runs[profile->ranks[i].run], profile->ranks[i].all_compute);
        has_calls[profile->ranks[i].run] = true;
    }
    return runs;
}

static void report_mismatch(struct profile *profile, size_t source, struct usage calls,
                            struct usage statistic)
{
    char *what = mem_format("it has %s call%s and %s µs, but the files of calls have %s and %s µs",
                            number_fixed(statistic.calls, 0).text,
                            plural((uint64_t)statistic.calls), number_fixed(statistic.time, 2).text,
                            number_fixed(calls.calls, 0).text, number_fixed(calls.time, 2).text);
    profile_add_flaw(profile, FLAW_MISMATCH, source, 0, what);
    free(what);
}

/* An op_statistic counts only for calls that were not read. Otherwise it checks them. */
static bool check_statistics(struct loader *loader, struct error *err)
{
    struct sources *sources = &loader->profile->sources;
    bool *has_calls = mem_alloc(sources->run_count, sizeof *has_calls), ok = true;
    struct usage *calls = sum_runs(loader->profile, has_calls);
    struct usage *stated = mem_alloc(sources->run_count, sizeof *stated);
    size_t *stated_by = mem_alloc(sources->run_count, sizeof *stated_by); /* source index + 1 */
    for (size_t i = 0; ok && i < sources->file_count; i++) {
        struct statistic statistic = {.source = &sources->files[i]};
        if (statistic.source->kind != SOURCE_OP_STATISTIC || statistic.source->skipped)
            continue;
        ok = read_rows(loader, i, sum_statistic, &statistic, err);
        size_t own = statistic.source->run;
        statistic.source->only_checked = has_calls[own];
        for (size_t run = 0; run < sources->run_count && sources->runs[own].place.rank < 0; run++)
            statistic.source->only_checked |=
                has_calls[run] && agree(calls[run], statistic.compute);
        usage_add(&stated[own], statistic.compute);
        stated_by[own] = i + 1;
    }
    for (size_t run = 0; run < sources->run_count; run++)
        if (has_calls[run] && stated_by[run] && !agree(calls[run], stated[run]))
            report_mismatch(loader->profile, stated_by[run] - 1, calls[run], stated[run]);
    free(has_calls);
    free(calls);
    free(stated);
    free(stated_by);
    return ok;
}

/* The pipes name no kernel, so they belong to the only one in their folder. */
static bool read_kernel_pipes(struct loader *loader, const struct source *info)
{
    struct sources *sources = &loader->profile->sources;
    for (size_t i = 0;
         info->kind == SOURCE_KERNEL_INFO && info->rows == 1 && i < sources->file_count; i++) {
        struct source *source = &sources->files[i];
        struct error fault;
        if (source->kind != SOURCE_KERNEL_PIPES || source->skipped || source->rows ||
            !sources_share_folder(source, info))
            continue;
        if (kernel_pipes_read(source->path, &loader->pipes, &fault))
            source->rows = loader->pipes.rows;
        else
            source_skip_unreadable(source, &fault);
        return !source->unreadable;
    }
    return false;
}

static bool tally_files(struct loader *loader, bool statistics, struct error *err)
{
    const struct sources *sources = &loader->profile->sources;
    for (size_t i = 0; i < sources->file_count; i++) {
        const struct source *source = &sources->files[i];
        bool wanted = statistics ? source->kind == SOURCE_OP_STATISTIC : source_has_calls(source);
        if (!wanted || source->skipped || source->only_checked)
            continue;
        loader->tally.ratios = read_kernel_pipes(loader, source) ? loader->pipes.ratios : NULL;
        if (!read_rows(loader, i, tally_call, &loader->tally, err))
            return false;
    }
    return true;
}

static bool read_device(struct profile *profile, const struct source *source, struct error *err)
{
    struct device device, *known = &profile->device;
    if (!device_read(source->path, &device, err))
        return false;
    profile->devices_differ |= known->megahertz > 0 && (known->megahertz != device.megahertz ||
                                                        known->cube_cores != device.cube_cores);
    *known = profile->devices_differ ? (struct device){0} : device;
    return true;
}

static bool read_steps(struct profile *profile, struct source *source, struct error *err)
{
    struct step_file file;
    bool ok = steps_read(source->path, &profile->sources.request.steps, &file, err);
    source->doubt = file.doubt;
    for (size_t i = 0; ok && i < file.shares.steps; i++) {
        if (file.rows[i].id == ID_UNKNOWN)
            continue;
        size_t number = profile_step_of(profile, file.rows[i].id);
        profile->step_list[number].is_timed = true;
        for (size_t activity = 0; activity < ACTIVITY_COUNT; activity++)
            profile->step_list[number].times[activity] += file.rows[i].times[activity];
    }
    free(file.rows);
    if (!ok)
        return false;
    source->rows = file.shares.steps;
    steps_merge(&profile->steps, &file.shares);
    steps_merge(&profile->run_steps[source->run], &file.shares);
    return true;
}

static bool read_side_file(struct profile *profile, struct source *source, struct error *err)
{
    if (source->kind == SOURCE_KERNEL_PIPES && !source->rows)
        source_skip(source, "it has no rows, or no OpBasicInfo of one kernel is beside it");
    if (source->kind == SOURCE_METADATA)
        return placement_read(source->path, &profile->sources.runs[source->run].place, err);
    if (source->kind == SOURCE_DEVICE)
        return read_device(profile, source, err);
    return source->kind != SOURCE_STEP_TRACE || read_steps(profile, source, err);
}

/* The calls can be ranked without these, so a fault in one is only a warning. */
static void read_side_files(struct profile *profile)
{
    profile->run_steps = mem_alloc(profile->sources.run_count, sizeof *profile->run_steps);
    for (size_t i = 0; i < profile->sources.file_count; i++) {
        struct source *source = &profile->sources.files[i];
        struct error fault;
        if (!source->skipped && !read_side_file(profile, source, &fault))
            source_skip_unreadable(source, &fault);
    }
}

/* A run with only a rank's number may be another folder of a rank that was read. */
static bool lacks_rank(const struct profile *profile, size_t number)
{
    const struct run *run = &profile->sources.runs[number];
    bool has_steps = profile->run_steps[number].files > 0;
    for (size_t i = 0; i < profile->rank_count; i++) {
        const struct run *other = &profile->sources.runs[profile->ranks[i].run];
        bool same_rank = other->place.rank == run->place.rank;
        if (other == run || (!has_steps && (same_rank || run_contains(run, other->folder))))
            return false;
    }
    return !run->is_copy && (has_steps || run->place.rank != ID_UNKNOWN);
}

static bool require_rows(const struct profile *profile, struct error *err)
{
    const struct sources *sources = &profile->sources;
    if (profile->type_count)
        return true;
    if (profile->calls_outside_steps && profile->last_step == ID_UNKNOWN)
        return error_at(err, sources->request.path, 0,
                        "none of its calls is in a step; leave out --steps");
    if (profile->calls_outside_steps)
        return error_at(err, sources->request.path, 0,
                        "no call is in --steps %s; choose from its steps, %" PRId64 "..%" PRId64,
                        sources->request.steps.text, profile->first_step, profile->last_step);
    if (profile->flaw_count)
        return error_at(err, sources->files[profile->flaws[0].source].path,
                        profile->flaws[0].first_line,
                        "%s, and no other row is a usable call; export the profile again",
                        profile->flaws[0].first);
    if (profile->steps.files && sources->request.steps_suffice)
        return true;
    for (size_t i = 0; i < sources->file_count; i++)
        if (sources->files[i].unreadable)
            return error_set(err, "%s", sources->files[i].skipped);
    return error_at(err, sources->request.path, 0, "it has no %s; give a profile with calls in it",
                    sources->files[0].kind == SOURCE_DATABASE ? "calls on the device"
                                                              : "rows under its header");
}

static void finish(struct profile *profile)
{
    for (size_t run = 0; run < profile->sources.run_count; run++)
        if (lacks_rank(profile, run))
            profile_rank_of(profile, run, ID_UNKNOWN);
    for (size_t i = 0; i < profile->type_count; i++)
        durations_sort(&profile->types[i].durations);
    for (size_t i = 0; i < profile->variant_count; i++)
        durations_sort(&profile->variants[i].durations);
}

struct profile *profile_load(const struct profile_request *request, struct error *err)
{
    struct profile *profile = mem_alloc(1, sizeof *profile);
    struct loader loader = {.request = request, .profile = profile, .tally = {.profile = profile}};
    profile->first_step = INT64_MAX;
    profile->last_step = ID_UNKNOWN;
    bool ok = sources_find(&profile->sources, request->sources, err);
    if (ok && request->logs_calls) {
        profile->call_log = call_log_open(err);
        ok = profile->call_log != NULL;
    }
    ok = ok && tally_files(&loader, false, err) &&
         (!profile->rank_count || check_statistics(&loader, err)) &&
         tally_files(&loader, true, err);
    tally_free(&loader.tally);
    if (ok)
        read_side_files(profile);
    if (!ok || !require_rows(profile, err)) {
        profile_free(profile);
        return NULL;
    }
    finish(profile);
    return profile;
}
