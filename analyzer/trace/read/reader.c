/* The work goes in rounds. While the other threads decode one round's batches, one adds the round
 * before to the trace and fills its batches again from the file. */
#include "trace/read/reader.h"

#include "base/os/parallel.h"
#include "trace/read/batch.h"
#include "trace/read/splitter.h"

#include <stdatomic.h>
#include <string.h>

enum { BATCH_BYTES = 64 * 1024, ROUND_BATCHES = 64 };

struct round {
    struct batch batches[ROUND_BATCHES];
    size_t count;
};

struct workspace {
    atomic_bool taken;
    struct templates templates;
};

struct reader {
    struct trace *trace;
    struct splitter splitter;
    struct round *decoding, *other;
    struct detail_policy policy;
    struct workspace workspaces[ROUND_BATCHES];
    /* Kept until the events before it are decoded: a fault in those is the cause. */
    struct error split_error;
};

static bool fill_batch(struct reader *reader, struct batch *batch)
{
    while (batch->json.length < BATCH_BYTES) {
        uint64_t line;
        enum split_result result =
            splitter_next(&reader->splitter, &batch->json, &line, &reader->split_error);
        if (result == SPLIT_END || result == SPLIT_FAILED)
            break;
        *ARRAY_PUSH(batch->sources, batch->source_count) =
            (struct event_source){batch->json.length, line};
        batch->ends_in_partial_event = result == SPLIT_PARTIAL_EVENT;
    }
    return batch->source_count > 0;
}

static void empty_round(struct round *round)
{
    for (size_t i = 0; i < ROUND_BATCHES; i++)
        batch_free(&round->batches[i]);
    round->count = 0;
}

static bool turn_over(struct reader *reader, struct round *round, struct error *err)
{
    for (size_t i = 0; i < round->count; i++) {
        if (!trace_add_batch(reader->trace, &round->batches[i], reader->splitter.path, err))
            return false;
    }
    empty_round(round);
    /* Huge events make for fewer batches, so that a round stays small. */
    for (size_t bytes = 0; bytes < (size_t)ROUND_BATCHES * BATCH_BYTES; round->count++) {
        struct batch *batch = &round->batches[round->count];
        if (!fill_batch(reader, batch))
            break;
        bytes += MAX(batch->json.length, BATCH_BYTES);
    }
    return true;
}

static bool run_task(void *context, size_t task, struct error *err)
{
    struct reader *reader = context;
    if (task == 0)
        return turn_over(reader, reader->other, err);
    struct workspace *workspace = reader->workspaces;
    while (atomic_exchange(&workspace->taken, true))
        workspace++; /* Each other batch can hold up the search once, so it ends in time. */
    bool ok = batch_decode(&reader->decoding->batches[task - 1], reader->splitter.path,
                           reader->policy, &workspace->templates, err);
    workspace->taken = false;
    return ok;
}

static bool read_rounds(struct reader *reader, size_t jobs, const struct progress *progress,
                        struct error *err)
{
    const struct input *input = reader->splitter.input;
    do {
        double size = (double)input_size(input);
        progress_show(progress, "Reading the trace",
                      size > 0 ? (double)input_position(input) / size : -1);
        reader->policy = details_policy(&reader->trace->details);
        if (!parallel_run(reader->decoding->count + 1, jobs, run_task, reader, err))
            return false;
        struct round *decoded = reader->decoding;
        reader->decoding = reader->other;
        reader->other = decoded;
    } while (reader->decoding->count > 0 || reader->other->count > 0);
    if (reader->splitter.failed)
        *err = reader->split_error;
    return !reader->splitter.failed;
}

static uint64_t events_understood(const struct trace *trace)
{
    return trace->timed_count + trace->named_count + trace->unused_count;
}

bool trace_read(struct trace *trace, const char *path, size_t jobs, const struct progress *progress,
                struct error *err)
{
    struct input *input = input_open_text(path, err);
    if (!input)
        return false;
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    uint64_t understood = events_understood(trace), skipped = trace->skipped.count;
    struct round rounds[2] = {0};
    struct reader reader = {.trace = trace,
                            .splitter = {.input = input, .path = name},
                            .decoding = &rounds[0],
                            .other = &rounds[1]};
    trace_start_file(trace);
    bool ok = read_rounds(&reader, jobs, progress, err);
    if (ok && events_understood(trace) == understood && trace->skipped.count > skipped)
        ok = trace_refuse_file(name, "none of its objects has an event's \"ph\" and times", err);
    if (reader.splitter.cut)
        strings_add(&trace->cut_files, name);
    trace_note_flaw(&trace->torn, reader.splitter.torn_lines, "%s", name);
    empty_round(&rounds[0]);
    empty_round(&rounds[1]);
    for (size_t i = 0; i < ROUND_BATCHES; i++)
        templates_free(&reader.workspaces[i].templates);
    splitter_free(&reader.splitter);
    input_close(input);
    return ok;
}
