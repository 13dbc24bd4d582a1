#include "fifo/log/log_reader.h"

#include "base/os/interrupt.h"
#include "fifo/log/log_lines.h"

#include <stdlib.h>

enum { MOST_THREADS = 4 };
_Static_assert((int)LOG_LINES_MARGIN <= (int)LINE_CHUNK_MARGIN, "the parser reads around a chunk");

static bool read_lines(struct log_reader *reader, struct log_chunk *chunk, struct error *err)
{
    if (!line_chunk_read(&chunk->lines, reader->input, &reader->rest,
                         LOG_CHUNK_BYTES - reader->rest.length, whole_lines_length, err))
        return false;
    chunk->is_too_long = reader->rest.length == LOG_CHUNK_BYTES;
    return true;
}

static bool read_chunk(void *context, void *state, bool *is_last, struct error *err)
{
    struct log_reader *reader = context;
    struct log_chunk *chunk = state;
    struct reading_progress *progress = reader->progress;
    uint64_t position = input_position(reader->input);
    if (!read_lines(reader, chunk, err))
        return false;
    *is_last = chunk->lines.input_ended || chunk->is_too_long;
    progress->done_bytes += input_position(reader->input) - position;
    uint64_t done = progress->done_bytes;
    progress_show(progress->progress, "Reading logs",
                  progress->total_bytes ? (double)done / (double)progress->total_bytes : -1);
    return !interrupt_signal() || error_set(err, "interrupted");
}

static void parse_chunk(const void *context, void *state)
{
    struct log_chunk *chunk = state;
    (void)context;
    if (!chunk->events)
        chunk->events = mem_resize(NULL, LOG_CHUNK_BYTES, sizeof *chunk->events);
    chunk->count = log_lines_best_parser()(chunk->lines.text, chunk->lines.length, chunk->events);
}

static bool replay_chunk(void *context, void *state, struct error *err)
{
    struct log_decoder *decoder = &((struct log_reader *)context)->decoder;
    const struct log_chunk *chunk = state;
    if (chunk->is_too_long)
        return error_at(
            err, decoder->fifo->path, decoder->lines + 1,
            "the line is longer than %d bytes; give a FIFO log, with LF or CRLF line endings",
            LOG_CHUNK_BYTES);
    return log_decoder_take(decoder, chunk->lines.text, chunk->events, chunk->count, err);
}

void log_chunk_release(void *chunk)
{
    free(((struct log_chunk *)chunk)->lines.buffer);
    free(((struct log_chunk *)chunk)->events);
}

bool log_reader_feed(struct log_reader *reader, struct log_chunk *chunk, const void *bytes,
                     size_t length, struct error *err)
{
    if (!input_feed(reader->input, bytes, length, err))
        return false;
    do {
        if (!read_lines(reader, chunk, err))
            return false;
        parse_chunk(reader, chunk);
        if (!replay_chunk(reader, chunk, err))
            return false;
    } while (!chunk->lines.input_ended);
    return true;
}

bool log_reader_finish(struct log_reader *reader, struct error *err)
{
    reader->decoder.fifo->faults.gzip_cut = input_was_cut(reader->input);
    return log_decoder_finish(&reader->decoder, text_string(&reader->rest), reader->rest.length,
                              err);
}

/* A file whose gzip data breaks before its first line may still be a FIFO log. */
bool log_reader_is_other_file(const struct log_reader *reader)
{
    const struct log_decoder *decoder = &reader->decoder;
    return decoder->fifo->may_be_other_file && log_decoder_is_unrecognised(decoder) &&
           (decoder->lines || !input_was_cut(reader->input));
}

void log_reader_free(struct log_reader *reader)
{
    log_decoder_free(&reader->decoder);
    text_free(&reader->rest);
    input_close(reader->input);
}

enum log_status log_read(struct fifo *fifo, struct window window, size_t jobs,
                         struct reading_progress *progress, struct error *err)
{
    static const struct chunk_steps steps = {
        sizeof(struct log_chunk), MOST_THREADS, read_chunk, parse_chunk, replay_chunk,
        log_chunk_release};
    struct log_reader reader = {.input = input_open_text(fifo->path, err), .progress = progress};
    if (!reader.input)
        return LOG_FAILED;
    log_decoder_init(&reader.decoder, fifo, window);
    enum log_status status = LOG_READ;
    if (!chunk_reader_run(&steps, &reader, jobs, err) || !log_reader_finish(&reader, err))
        status = log_reader_is_other_file(&reader) ? LOG_IS_OTHER_FILE : LOG_FAILED;
    log_reader_free(&reader);
    return status;
}
