/* A deadlock, or words that a FIFO dropped. */
#include "simulate/failure/failure.h"

#include "base/number.h"
#include "fifo/analysis/deadlock.h"
#include "fifo/analysis/observed.h"
#include "simulate/run/calls.h"
#include "simulate/run/run_report.h"

#include <stdlib.h>

static const char *name_words(const struct mapped_stream *stream)
{
    if (stream_is_bus(stream))
        return stream->kind == STREAM_SCRIPT ? "script run" : "beat";
    return stream->is_control ? "call" : "word";
}

char *run_describe_deadlock(const struct testbench *bench, const struct run_spec *spec,
                            const struct run_result *result)
{
    if (!run_has_outstanding(bench, spec, result))
        return mem_strdup("These words were not read even in a run of twice the frames. If they "
                          "are not meant to be read, send fewer with 'words' in [stream NAME].");
    struct strings missing = {0};
    uint64_t frames = bench->stimuli.items[spec->stimulus].frames;
    bool is_one_frame = false;
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *stream = &result->streams[i];
        if (stream_is_short(stream) && bench->port_map.streams[i].kind != STREAM_POLLS)
            strings_adopt(
                &missing,
                mem_format("%s had %s %s of %s %s%s", bench->port_map.streams[i].name,
                           bench->port_map.streams[i].is_source ? "sent" : "given",
                           number_grouped(stream->words).text, number_grouped(stream->total).text,
                           name_words(&bench->port_map.streams[i]), plural(stream->total)));
        is_one_frame |= frames > 1 && !bench->port_map.streams[i].is_source &&
                        !stream_is_bus(&bench->port_map.streams[i]) &&
                        stream->words * frames == stream->total && !spec->reference;
    }
    if (!missing.count)
        strings_add(&missing, spec->reference && spec->reference->ending == ENDED_FINISH
                                  ? "the design had not reached $finish"
                                  : "fewer words had passed than in the unbounded run");
    char *list = strings_summary(&missing, 4);
    char *text = mem_format(
        "By then %s.%s%s The run ended after %s cycle%s with no transfer; if a unit really takes "
        "longer than that, raise idle_cycles in [run].",
        list, is_one_frame ? " That is one frame: 'words' counts a frame, not the run." : "",
        calls_explain_deadlock(bench, result), number_grouped(bench->config->run.idle_cycles).text,
        plural(bench->config->run.idle_cycles));
    free(list);
    strings_free(&missing);
    return text;
}

bool run_report_fifo_failure(const struct testbench *bench, const struct run_spec *spec,
                             const struct run_result *result, struct report *report,
                             struct error *err)
{
    enum run_status status = run_status_of(bench, spec, result);
    if ((status != RUN_DEADLOCK && status != RUN_DROPPED) || !run_blames_fifos(bench, result))
        return true;
    struct fifo_set *set = run_fifo_set(bench, spec, result,
                                        spec->depths ? PHASE_BOUNDED : PHASE_UNBOUNDED, false, err);
    if (!set)
        return false;
    char *circumstance = run_describe_deadlock(bench, spec, result);
    if (status == RUN_DEADLOCK)
        deadlock_report(set, 0, circumstance, report);
    else
        observed_report_losses(set, report);
    free(circumstance);
    fifo_set_free(set);
    return true;
}
