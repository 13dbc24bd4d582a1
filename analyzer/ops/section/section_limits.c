/* What limits the run, and each of its heavy shapes. */
#include "base/number.h"
#include "base/utf8.h"
#include "ops/section/sections.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SUBJECT_COLUMNS = 70 };
enum { MOST_CONFLICTS = 100, SHORT_CALL_MICROSECONDS = 20 };
static const double HEAVY_SHARE = 0.02, BOUND_RATIO = 0.8, IMPOSSIBLE_PEAK_SHARE = 1.05;

void add_shape_finding(struct report *report, const char *kind, enum severity severity,
                       const struct shape_group *group, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *message = mem_vformat(format, args), *name = shape_group_name(group);
    va_end(args);
    struct text subject = {0};
    utf8_append_shortened(&subject, name, SUBJECT_COLUMNS);
    report_add_finding(report, kind, severity, subject.data, "%s", message)->key =
        string_pool_text(&report->pool, name);
    text_free(&subject);
    free(name);
    free(message);
}

void section_verdict(struct report *report, const struct profile *profile)
{
    static const char *const names[] = {"computing_share", "communication_share", "free_share"};
    const struct step_shares *steps = &profile->steps;
    enum verdict verdict = steps_verdict(steps);
    report_set_fact(report, "verdict", NULL, value_text(verdict_name(verdict)));
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        report_set_fact(report, names[activity], NULL, value_real(steps_share(steps, activity)));
    if (verdict == VERDICT_UNKNOWN) {
        static const char remedy[] = "give a profile with its step_trace_time.csv";
        if (!profile->has_kernel_info)
            report_add_note(
                report,
                "Without a step_trace_time.csv or analysis.db there is no verdict on whether "
                "compute, the host or communication limits the run.");
        report_add_blind_spot(report, "communication_bound", remedy);
        report_add_blind_spot(report, "host_bound", remedy);
    }
    if (verdict == VERDICT_HOST_BOUND)
        report_add_finding(
            report, "host_bound", SEVERITY_WARNING, NULL,
            "The device waits for the host in %.1f%% of the step, and faster operators will not "
            "change that. Look for slow data loading, synchronising calls such as .item(), and "
            "many small launches; 'flowgauge trace' reads trace_view.json or the database.",
            100 * steps_share(steps, FREE));
    if (verdict == VERDICT_COMMUNICATION_BOUND ||
        (verdict == VERDICT_HOST_BOUND &&
         steps_share(steps, COMMUNICATING) > steps_share(steps, FREE)))
        report_add_finding(
            report, "communication_bound", SEVERITY_WARNING, NULL,
            "Communication that no computing hides takes %.1f%% of the step. Look for a slow rank "
            "first, then overlap it with computing, or send fewer and larger messages.",
            100 * steps_share(steps, COMMUNICATING));
}

static void describe_cost(struct text *out, const struct profile *profile,
                          const struct shape_group *group, const struct shape_figures *figures)
{
    text_format(out, "%.1f%% of compute time, at %s µs per call",
                100 * group->usage.time / profile->compute.time,
                number_fixed(group->usage.time / group->usage.calls, 1).text);
    if (isfinite(figures->tflops))
        text_format(out, " and %s%.*f TFLOP/s", figures->is_masked ? "at most " : "",
                    figures->tflops < 1 ? 3 : 1, figures->tflops);
    if (isfinite(figures->peak_share))
        text_format(out, " (%.0f%% of peak)", 100 * figures->peak_share);
    text_append(out, ". ");
}

static void add_hints(struct text *out, const struct device *device,
                      const struct shape_figures *figures)
{
    enum core core = figures->main->core;
    int64_t blocks = figures->main->blocks;
    int64_t cores = (int64_t)(core == CORE_CUBE     ? device->cube_cores
                              : core == CORE_VECTOR ? device->vector_cores
                                                    : 0);
    if (figures->heaviest.unaligned_axis)
        text_format(out, " Its inner axis of %" PRId64 " is no multiple of 256: try padding it.",
                    figures->heaviest.unaligned_axis);
    if (cores > 0 && blocks > 0 && blocks % cores)
        text_format(out, " Its %" PRId64 " block%s cannot fill %" PRId64 " cores evenly.", blocks,
                    plural((uint64_t)blocks), cores);
}

/* A ratio is a share of its own core's time. So a core that works for much less of the call than
 * the other does not limit it, however busy it is meanwhile. */
static bool can_limit(const struct variant *variant, enum pipe_id pipe)
{
    double own = variant->core_times[pipe_side(pipe)];
    return own == 0 || own >= variant->core_times[!pipe_side(pipe)] / 2;
}

static bool is_scalar(enum pipe_id pipe)
{
    return pipe == PIPE_CUBE_SCALAR || pipe == PIPE_VECTOR_SCALAR;
}

/* PIPE_COUNT if none is busy at all. */
static enum pipe_id busiest_pipe(const struct shape_figures *figures, bool may_be_scalar)
{
    enum pipe_id busiest = PIPE_COUNT;
    for (enum pipe_id pipe = 0; pipe < PIPE_COUNT; pipe++)
        if (can_limit(figures->main, pipe) && (may_be_scalar || !is_scalar(pipe)) &&
            figures->ratios[pipe] > (busiest == PIPE_COUNT ? 0 : figures->ratios[busiest]))
            busiest = pipe;
    return busiest;
}

/* A 310 has one core, whose shared pipes stand in the cube's columns whatever the call does. */
static struct pipe_kind describe_pipe(const struct profile *profile,
                                      const struct shape_figures *figures, enum pipe_id pipe)
{
    bool on_vector = profile->has_310_ratios && !(figures->ratios[PIPE_MAC] > 0);
    struct pipe_kind kind =
        pipe_kinds[on_vector && pipe == PIPE_CUBE_MTE2 ? PIPE_VECTOR_MTE2 : pipe];
    if (profile->has_310_ratios) {
        kind.name += strlen("aic_");
        kind.job = is_scalar(pipe) ? "scalar work" : kind.job;
    }
    return kind;
}

static void advise(struct text *out, const struct profile *profile,
                   const struct shape_figures *figures, enum pipe_id pipe, bool is_short)
{
    bool is_mixed =
        !profile->has_310_ratios && figures->ratios[PIPE_MAC] > 0 && figures->ratios[PIPE_VEC] > 0;
    enum pipe_id next = busiest_pipe(figures, false);
    if (is_scalar(pipe) && is_short)
        text_append(out, "Give each call more data, or use static shapes, so that set-up and "
                         "indexing count for less.");
    else if (is_scalar(pipe) && is_mixed && next < PIPE_COUNT)
        text_format(
            out,
            "In a long call on both cores, that is probably one core waiting for the other. "
            "Of the pipes that do the work, %s is busiest, at %.2f. Try another layout or "
            "shape, or a newer kernel.",
            pipe_kinds[next].name, figures->ratios[next]);
    else
        text_append(out, describe_pipe(profile, figures, pipe).advice);
}

/* Returns the finding's kind. */
static const char *describe_limit(struct text *out, const struct profile *profile,
                                  const struct shape_figures *figures, enum pipe_id busiest,
                                  bool is_short)
{
    struct pipe_kind pipe = describe_pipe(profile, figures, busiest);
    double ratio = figures->ratios[busiest];
    if (ratio > BOUND_RATIO) {
        text_format(out, "It is limited by %s (%s %.2f", pipe.job, pipe.name, ratio);
        for (enum pipe_id other = 0; other < PIPE_COUNT; other++)
            if (other != busiest && figures->ratios[other] > BOUND_RATIO &&
                can_limit(figures->main, other))
                text_format(out, ", with %s at %.2f", describe_pipe(profile, figures, other).name,
                            figures->ratios[other]);
        text_append(out, "). ");
        advise(out, profile, figures, busiest, is_short);
        return "pipe_bound";
    }
    text_format(out, "No pipe%s passes %.1f; the busiest is %s, %s, at %.2f. ",
                busiest == figures->busiest ? "" : " of its main core", BOUND_RATIO, pipe.name,
                pipe.job, ratio);
    if (is_short) {
        text_append(
            out, "A call this short is mostly start-up: batch it, or fuse it with its neighbours.");
        return "short_calls";
    }
    text_append(out, "The pipes wait for each other: try another tiling or shape, or double "
                     "buffering in a kernel of your own.");
    return "underused";
}

static void report_shape(struct report *report, const struct profile *profile,
                         const struct shape_group *group)
{
    struct shape_figures figures;
    struct text message = {0};
    shape_figures_find(profile, group, &figures);
    enum pipe_id busiest = busiest_pipe(&figures, true);
    if (busiest < PIPE_COUNT && !shape_mostly_waits(group)) {
        describe_cost(&message, profile, group, &figures);
        const char *kind = describe_limit(&message, profile, &figures, busiest,
                                          group->median < SHORT_CALL_MICROSECONDS);
        add_hints(&message, &profile->device, &figures);
        add_shape_finding(report, kind, SEVERITY_INFO, group, "%s", message.data);
    }
    /* A grouped product may leave rows out, and masked attention whole blocks. */
    if (figures.peak_share > IMPOSSIBLE_PEAK_SHARE && !figures.is_masked &&
        figures.heaviest.sizes[DIM_GROUPS] == DIM_UNKNOWN)
        add_shape_finding(report, "impossible_counter", SEVERITY_WARNING, group,
                          "Its shapes and duration give %.0f%% of the device's peak. Check that "
                          "info.json belongs to this profile, and profile again.",
                          100 * figures.peak_share);
    text_free(&message);
    shape_figures_free(&figures);
}

static void report_cpu_time(struct report *report, const struct pivot *pivot)
{
    for (size_t i = 0; i < pivot->compute_count; i++) {
        const struct op_type *type = pivot->types[i].type;
        double share = type->cpu_time / pivot->profile->compute.time;
        if (type->cpu_time > 0)
            report_add_finding(report, "ai_cpu",
                               share >= HEAVY_SHARE ? SEVERITY_WARNING : SEVERITY_INFO, type->name,
                               "It runs on AI_CPU for %s µs, %.1f%% of compute time. A data type "
                               "that the AI cores lack, such as INT64 or DOUBLE, is the usual "
                               "cause: cast the inputs, or use another operator.",
                               number_fixed(type->cpu_time, 1).text, 100 * share);
    }
}

void section_limits(struct report *report, const struct pivot *pivot)
{
    size_t count;
    const struct shape_group **groups = pivot_heaviest_shapes(pivot, &count);
    double whole = pivot->profile->compute.time;
    bool *has_finding = mem_alloc(pivot->profile->type_count, sizeof *has_finding);
    for (size_t i = 0; whole > 0 && i < count; i++) {
        bool *seen = &has_finding[groups[i]->type - pivot->profile->types];
        if (!*seen || groups[i]->usage.time >= HEAVY_SHARE * whole)
            report_shape(report, pivot->profile, groups[i]);
        *seen = true;
    }
    free(has_finding);
    free(groups);
    report_cpu_time(report, pivot);
}

void section_shape_conflicts(struct report *report, const struct profile *profile,
                             const bool *chosen)
{
    struct index named = {0};
    for (size_t i = 0; i < profile->variant_count && named.count < MOST_CONFLICTS; i++) {
        const struct variant *variant = &profile->variants[i];
        const struct op_type *type = &profile->types[variant->type];
        struct dimensions dimensions;
        if (!type->rule || (chosen && !chosen[variant->type]))
            continue;
        variant_dimensions(profile, variant, &dimensions);
        if (!dimensions.contradicted)
            continue;
        struct shape_group group = {.type = type, .shapes = variant->inputs.shapes};
        char *name = shape_group_name(&group);
        size_t known = named.count;
        if (index_add(&named, name) == known)
            add_shape_finding(report, "shape_conflict", SEVERITY_WARNING, &group,
                              "The shapes contradict each other: %s. No dimensions are given for "
                              "these calls. Check whether the file was edited.",
                              dimensions.error);
        free(name);
    }
    index_free(&named);
}
