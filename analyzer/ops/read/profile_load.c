/* Reads the files that were found, in the order that lets each be checked against the last. */
#include "base/number.h"
#include "ops/read/call_log.h"
#include "ops/read/tally.h"

#include <math.h>
#include <stdlib.h>

struct loader {
    const struct profile_request *request;
    struct profile *profile;
    struct tally tally;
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
    tally_start_file(&loader->tally, number);
    bool ok =
        check_columns(source, columns, request->sources.for_shapes, err) &&
        call_file_read(file, UINT64_MAX, request->jobs, request->progress, on_call, context, err);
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
        usage_add(&runs[profile->ranks[i].run], profile->ranks[i].compute);
        has_calls[profile->ranks[i].run] = true;
    }
    return runs;
}

static void report_mismatch(struct profile *profile, size_t source, struct usage calls,
                            struct usage statistic)
{
    char *what =
        mem_format("it has %s calls and %s µs, but the files of calls have %s and %s µs",
                   number_fixed(statistic.calls, 0).text, number_fixed(statistic.time, 2).text,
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
        for (size_t run = 0; run < sources->run_count && sources->runs[own].rank < 0; run++)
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

static bool tally_files(struct loader *loader, bool statistics, struct error *err)
{
    const struct sources *sources = &loader->profile->sources;
    for (size_t i = 0; i < sources->file_count; i++) {
        const struct source *source = &sources->files[i];
        bool wanted = statistics ? source->kind == SOURCE_OP_STATISTIC : source_has_calls(source);
        if (wanted && !source->skipped && !source->only_checked &&
            !read_rows(loader, i, tally_call, &loader->tally, err))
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
    struct step_shares shares;
    if (!steps_read(source->path, &shares, &source->rows, err))
        return false;
    steps_merge(&profile->steps, &shares);
    steps_merge(&profile->run_steps[source->run], &shares);
    return true;
}

/* The calls can be ranked without these, so a fault in one is only a warning. */
static void read_side_files(struct profile *profile)
{
    profile->run_steps = mem_alloc(profile->sources.run_count, sizeof *profile->run_steps);
    for (size_t i = 0; i < profile->sources.file_count; i++) {
        struct source *source = &profile->sources.files[i];
        struct error fault;
        if (source->skipped || source->kind < SOURCE_STEP_TRACE)
            continue;
        source->unreadable = !(source->kind == SOURCE_DEVICE ? read_device(profile, source, &fault)
                                                             : read_steps(profile, source, &fault));
        if (source->unreadable)
            source_skip(source, "%s", fault.message);
    }
}

static bool require_rows(const struct profile *profile, struct error *err)
{
    if (profile->type_count)
        return true;
    if (!profile->flaw_count)
        return error_at(err, profile->sources.request.path, 0,
                        "it has no rows under its header; give a profile with calls in it");
    const struct flaw *flaw = &profile->flaws[0];
    return error_at(err, profile->sources.files[flaw->source].path, flaw->first_line,
                    "%s, and no other row is a usable call; export the profile again", flaw->first);
}

struct profile *profile_load(const struct profile_request *request, struct error *err)
{
    struct profile *profile = mem_alloc(1, sizeof *profile);
    struct loader loader = {request, profile, {.profile = profile}};
    bool ok = sources_find(&profile->sources, request->sources, err);
    if (ok && request->logs_calls) {
        profile->call_log = call_log_open(err);
        ok = profile->call_log != NULL;
    }
    ok = ok && tally_files(&loader, false, err) &&
         (!profile->has_calls || check_statistics(&loader, err)) &&
         tally_files(&loader, true, err) && require_rows(profile, err);
    tally_free(&loader.tally);
    if (!ok) {
        profile_free(profile);
        return NULL;
    }
    read_side_files(profile);
    for (size_t i = 0; i < profile->type_count; i++)
        durations_sort(&profile->types[i].durations);
    return profile;
}
