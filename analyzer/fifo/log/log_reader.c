#include "fifo/log/log_reader.h"

#include "base/input/input.h"
#include "base/os/interrupt.h"
#include "base/os/parallel.h"
#include "base/os/ticket.h"
#include "fifo/log/log_decoder.h"
#include "fifo/log/log_lines.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 4 };

/* Each piece is read, parsed and replayed by one thread, while it is in that core's cache. Reading
 * and replaying go by turns, in the order of the pieces; parsing needs no turn. */
struct reader {
    struct input *input;
    struct log_decoder decoder;
    struct reading_progress *progress;
    struct error *err;
    atomic_uint_least64_t next_piece, reading_ticket, replay_ticket;
    atomic_bool failed;
    bool ended;
    struct text rest; /* after the last newline so far */
};

struct piece {
    char *text;
    size_t length;
    bool failed, is_too_long;
};

static void read_piece(struct reader *reader, struct piece *piece, struct error *err)
{
    size_t held = reader->rest.length, got = 0;
    uint64_t position = input_position(reader->input);
    memcpy(piece->text, text_string(&reader->rest), held);
    piece->failed =
        !input_read(reader->input, piece->text + held, LOG_PIECE_BYTES - held, &got, err);
    size_t length = piece->failed ? 0 : held + got;
    const char *last_newline = memrchr(piece->text, '\n', length);
    piece->length = last_newline ? (size_t)(last_newline - piece->text) + 1 : 0;
    piece->is_too_long = !last_newline && length == LOG_PIECE_BYTES;
    reader->ended = length < LOG_PIECE_BYTES || piece->is_too_long;
    text_clear(&reader->rest);
    text_append_bytes(&reader->rest, piece->text + piece->length, length - piece->length);

    struct reading_progress *progress = reader->progress;
    progress->done_bytes += input_position(reader->input) - position;
    uint64_t done = progress->done_bytes;
    progress_show(progress->progress, "Reading logs",
                  progress->total_bytes ? (double)done / (double)progress->total_bytes : -1);
}

static bool replay_piece(struct reader *reader, const struct piece *piece,
                         const struct event *events, size_t count, struct error *err)
{
    const char *path = reader->decoder.fifo->path;
    if (piece->is_too_long)
        return error_at(
            err, path, reader->decoder.lines + 1,
            "the line is longer than %d bytes; give a FIFO log, with LF or CRLF line endings",
            LOG_PIECE_BYTES);
    if (interrupt_signal())
        return error_set(err, "interrupted");
    return !piece->failed && log_decoder_take(&reader->decoder, piece->text, events, count, err);
}

static bool work(void *context, size_t task, struct error *err)
{
    struct reader *reader = context;
    log_lines_parser *parse = log_lines_best_parser();
    char *buffer = mem_resize(NULL, LOG_PIECE_BYTES + 2 * LOG_LINES_MARGIN, 1);
    struct event *events = mem_resize(NULL, LOG_PIECE_BYTES, sizeof *events);
    (void)task;
    memset(buffer, '\n', LOG_LINES_MARGIN);
    for (bool more = true; more;) {
        struct piece piece = {.text = buffer + LOG_LINES_MARGIN};
        uint64_t number = reader->next_piece++;
        ticket_await(&reader->reading_ticket, number);
        more = !reader->ended && !reader->failed;
        if (more)
            read_piece(reader, &piece, err);
        reader->reading_ticket++;

        size_t count = parse(piece.text, piece.length, events);
        ticket_await(&reader->replay_ticket, number);
        if (!reader->failed && !replay_piece(reader, &piece, events, count, err)) {
            *reader->err = *err;
            reader->failed = true;
        }
        reader->replay_ticket++;
    }
    free(events);
    free(buffer);
    return true;
}

enum log_status log_read(struct fifo *fifo, struct window window, size_t jobs,
                         struct reading_progress *progress, struct error *err)
{
    struct reader reader = {
        .input = input_open_text(fifo->path, err), .progress = progress, .err = err};
    if (!reader.input)
        return LOG_FAILED;
    log_decoder_init(&reader.decoder, fifo, window);
    size_t threads = MIN(MIN(jobs, parallel_cores()), MOST_THREADS);
    parallel_run(threads, threads, work, &reader, err);
    bool ok = !reader.failed && log_decoder_finish(&reader.decoder, text_string(&reader.rest),
                                                   reader.rest.length, err);
    fifo->faults.gzip_cut = input_was_cut(reader.input);
    bool is_other = fifo->may_be_other_file && log_decoder_is_unconvinced(&reader.decoder) && !ok &&
                    reader.rest.data && (reader.decoder.lines || !input_was_cut(reader.input));
    log_decoder_free(&reader.decoder);
    text_free(&reader.rest);
    input_close(reader.input);
    return is_other ? LOG_IS_OTHER_FILE : ok ? LOG_READ : LOG_FAILED;
}
