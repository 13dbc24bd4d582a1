#include "base/input/chunk_reader.h"

#include "base/os/parallel.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SPINS_BEFORE_SLEEP = 2000, SLEEP_MICROSECONDS = 200 };

/* Two ticket locks keep the order: a chunk's number is its ticket for both. */
struct pipeline {
    const struct chunk_steps *steps;
    void *context;
    atomic_uint_least64_t next_ticket, now_reading, now_consuming;
    atomic_bool failed;
    bool ended; /* guarded by now_reading */
};

/* A step takes about as long as a sleep and a wake-up do, so it spins first. */
static void await_ticket(atomic_uint_least64_t *serving, uint64_t ticket)
{
    for (unsigned spins = 0; atomic_load_explicit(serving, memory_order_acquire) != ticket; spins++)
        if (spins < SPINS_BEFORE_SLEEP)
            sched_yield();
        else
            usleep(SLEEP_MICROSECONDS);
}

static bool run_thread(void *context, size_t thread, struct error *err)
{
    struct pipeline *pipeline = context;
    const struct chunk_steps *steps = pipeline->steps;
    void *chunk = mem_alloc(1, steps->chunk_size);
    bool has_chunk = true, failed_here = false;
    (void)thread;
    while (has_chunk) {
        uint64_t ticket = pipeline->next_ticket++;
        await_ticket(&pipeline->now_reading, ticket);
        has_chunk = !pipeline->ended && !pipeline->failed;
        bool was_read = has_chunk && steps->read(pipeline->context, chunk, &pipeline->ended, err);
        pipeline->ended |= !was_read;
        pipeline->now_reading++;

        if (was_read)
            steps->parse(pipeline->context, chunk);

        await_ticket(&pipeline->now_consuming, ticket);
        if (has_chunk && !pipeline->failed &&
            !(was_read && steps->consume(pipeline->context, chunk, err)))
            pipeline->failed = failed_here = true;
        pipeline->now_consuming++;
    }
    steps->release(chunk);
    free(chunk);
    return !failed_here;
}

bool chunk_reader_run(const struct chunk_steps *steps, void *context, size_t jobs,
                      struct error *err)
{
    struct pipeline pipeline = {.steps = steps, .context = context};
    size_t threads = jobs > 1 ? MIN(jobs, steps->most_threads) : 1;
    if (threads > 1) /* A thread without a core would hold up all the others. */
        threads = MIN(threads, parallel_cores());
    return parallel_run(threads, threads, run_thread, &pipeline, err);
}

size_t whole_lines_length(const char *text, size_t length)
{
    const char *last = memrchr(text, '\n', length);
    return last ? (size_t)(last - text) + 1 : 0;
}

bool line_chunk_read(struct line_chunk *chunk, struct input *input, struct text *rest,
                     size_t wanted, whole_lines_fn *whole, struct error *err)
{
    size_t held = rest->length, got = 0;
    if (chunk->capacity <= held + wanted) {
        chunk->capacity = 2 * held + wanted + 1;
        chunk->buffer = mem_resize(chunk->buffer, chunk->capacity + 2UL * LINE_CHUNK_MARGIN, 1);
        chunk->text = (char *)memset(chunk->buffer, '\n', LINE_CHUNK_MARGIN) + LINE_CHUNK_MARGIN;
    }
    memcpy(chunk->text, text_string(rest), held);
    if (!input_read(input, chunk->text + held, wanted, &got, err))
        return false;
    chunk->input_ended = got < wanted;
    chunk->length = whole ? whole(chunk->text, held + got) : held + got;
    text_clear(rest);
    text_append_bytes(rest, chunk->text + chunk->length, held + got - chunk->length);
    chunk->text[chunk->length] = '\0';
    return true;
}
