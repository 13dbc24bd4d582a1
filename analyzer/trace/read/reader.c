#include "trace/read/reader.h"

#include "base/input/chunk_reader.h"
#include "trace/read/batch.h"
#include "trace/read/splitter.h"

#include <string.h>

enum { BATCH_BYTES = 64 * 1024, MOST_THREADS = 16 };

struct trace_chunk {
    struct batch batch;
    struct templates templates;
    /* As of this thread's previous chunk. An older policy only reads more arguments. */
    struct detail_policy policy;
    bool has_policy, is_decoded;
    struct error fault;
};

struct reader {
    struct trace *trace;
    struct splitter splitter;
    struct detail_policy first_policy;
    const struct progress *progress;
    /* Kept until the events before it are decoded: a fault in those is the cause. */
    struct error split_error;
};

static bool read_chunk(void *context, void *state, bool *is_last, struct error *err)
{
    struct reader *reader = context;
    struct batch *batch = &((struct trace_chunk *)state)->batch;
    (void)err;
    progress_show(reader->progress, "Reading the trace", input_fraction(reader->splitter.input));
    while (batch->json.length < BATCH_BYTES) {
        uint64_t line;
        enum split_result result =
            splitter_next(&reader->splitter, &batch->json, &line, &reader->split_error);
        *is_last = result == SPLIT_END || result == SPLIT_FAILED;
        if (*is_last)
            break;
        *ARRAY_PUSH(batch->sources, batch->source_count) =
            (struct event_source){batch->json.length, line};
        batch->ends_in_partial_event = result == SPLIT_PARTIAL_EVENT;
    }
    return true;
}

static void decode_chunk(const void *context, void *state)
{
    const struct reader *reader = context;
    struct trace_chunk *chunk = state;
    chunk->is_decoded = batch_decode(&chunk->batch, reader->splitter.path,
                                     chunk->has_policy ? chunk->policy : reader->first_policy,
                                     &chunk->templates, &chunk->fault);
}

static bool add_chunk(void *context, void *state, struct error *err)
{
    struct reader *reader = context;
    struct trace_chunk *chunk = state;
    bool ok = chunk->is_decoded
                  ? trace_add_batch(reader->trace, &chunk->batch, reader->splitter.path, err)
                  : error_set(err, "%s", chunk->fault.message);
    chunk->policy = details_policy(&reader->trace->details);
    chunk->has_policy = true;
    batch_free(&chunk->batch);
    return ok;
}

static void release_chunk(void *state)
{
    struct trace_chunk *chunk = state;
    batch_free(&chunk->batch);
    templates_free(&chunk->templates);
}

static uint64_t events_understood(const struct trace *trace)
{
    return trace->timed_count + trace->named_count + trace->unused_count;
}

bool trace_read(struct trace *trace, const char *path, size_t jobs, const struct progress *progress,
                struct error *err)
{
    static const struct chunk_steps steps = {sizeof(struct trace_chunk),
                                             MOST_THREADS,
                                             read_chunk,
                                             decode_chunk,
                                             add_chunk,
                                             release_chunk};
    struct input *input = input_open_user_text(path, err);
    if (!input)
        return false;
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    uint64_t understood = events_understood(trace), skipped = trace->skipped.count;
    trace_start_file(trace);
    struct reader reader = {.trace = trace,
                            .splitter = {.input = input, .path = name},
                            .first_policy = details_policy(&trace->details),
                            .progress = progress};
    bool ok = chunk_reader_run(&steps, &reader, jobs, err) &&
              (!reader.splitter.failed || error_set(err, "%s", reader.split_error.message));
    if (ok && events_understood(trace) == understood && trace->skipped.count > skipped)
        ok = trace_refuse_file(name, "none of its objects has an event's \"ph\" and times", err);
    if (reader.splitter.cut)
        strings_add(&trace->cut_files, name);
    trace_note_flaw(&trace->torn, reader.splitter.torn_lines, "%s", name);
    splitter_free(&reader.splitter);
    input_close(input);
    return ok;
}
