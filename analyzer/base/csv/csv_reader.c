/* Each thread takes the next block of the file and parses it while the others parse theirs. Whoever
 * finishes the oldest block hands over its records, and those of any that are ready after it. */
#include "base/csv/csv_reader.h"

#include "base/csv/csv_block.h"
#include "base/input/input.h"
#include "base/os/parallel.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_BYTES = 64 * 1024, /* which hold the header */
    BLOCK_BYTES = 256 * 1024,
    LONGEST_ROW = 1024 * 1024,
    MOST_THREADS = 8, /* More would only wait for the delivery. */
    SLOTS_A_THREAD = 3,
};

struct slot {
    struct csv_block block;
    bool ready, was_read;
    struct error fault; /* why it was not */
};

struct csv_reader {
    struct csv_layout layout;
    const struct progress *progress;
    csv_record_fn *on_record;
    void *context;

    struct slot *slots; /* block i is in slot i % slot_count */
    size_t slot_count;

    pthread_mutex_t input_lock; /* guards this group */
    struct input *input;
    struct text unparsed;
    bool input_ended, all_taken;
    size_t blocks_taken;

    pthread_mutex_t queue_lock; /* guards this group, and each slot's `ready` */
    pthread_cond_t slot_freed;
    size_t blocks_done;
    bool delivering, stopped;

    /* Only for the thread that is delivering. */
    uint64_t next_line;
    size_t row_width;
    bool stop_asked;
};

static bool read_more(struct csv_reader *reader, size_t wanted, struct error *err)
{
    struct text *text = &reader->unparsed;
    if (text->capacity <= text->length + wanted) {
        text->capacity = text->length + wanted + FIRST_BYTES;
        text->data = mem_resize(text->data, text->capacity, 1);
    }
    size_t got = 0;
    bool ok = input_read(reader->input, text->data + text->length, wanted, &got, err);
    text->length += got;
    text->data[text->length] = '\0';
    reader->input_ended = got < wanted;
    if (ok && reader->input_ended && input_was_cut(reader->input))
        return error_at(err, reader->layout.path, 0,
                        "its gzip data is cut short; copy the file again");
    return ok;
}

struct csv_reader *csv_reader_open(const char *path, const struct csv_field *fields,
                                   size_t field_count, struct error *err)
{
    struct csv_reader *reader = mem_alloc(1, sizeof *reader);
    *reader = (struct csv_reader){
        .layout = {.path = path, .fields = fields, .field_count = field_count},
        .input_lock = PTHREAD_MUTEX_INITIALIZER,
        .queue_lock = PTHREAD_MUTEX_INITIALIZER,
        .slot_freed = PTHREAD_COND_INITIALIZER,
        .input = input_open_any_text(path, err),
    };
    struct text *text = &reader->unparsed;
    if (!reader->input || !read_more(reader, FIRST_BYTES, err) ||
        !csv_layout_find(&reader->layout, text, reader->input_ended, err)) {
        csv_reader_close(reader);
        return NULL;
    }
    text->length -= reader->layout.body_offset;
    memmove(text->data, text->data + reader->layout.body_offset, text->length + 1);
    reader->next_line = reader->layout.header_line + 1;
    return reader;
}

/* Moves the next whole rows into `source`. A row without end goes as it is, and fails to parse. */
static bool take_rows(struct csv_reader *reader, struct text *source, bool *too_long,
                      struct error *err)
{
    size_t length = reader->blocks_taken ? 0 : csv_whole_rows_length(&reader->unparsed);
    while (!length && !reader->input_ended && reader->unparsed.length <= LONGEST_ROW) {
        if (!read_more(reader, BLOCK_BYTES, err))
            return false;
        length = csv_whole_rows_length(&reader->unparsed);
    }
    *too_long = !length && !reader->input_ended;
    reader->all_taken = reader->input_ended || *too_long;
    length = reader->all_taken ? reader->unparsed.length : length;

    struct text rows = reader->unparsed;
    reader->unparsed = *source;
    text_clear(&reader->unparsed);
    text_append_bytes(&reader->unparsed, rows.data + length, rows.length - length);
    rows.data[rows.length = length] = '\0';
    *source = rows;
    if (input_size(reader->input))
        progress_show(reader->progress, reader->layout.path,
                      (double)input_position(reader->input) / (double)input_size(reader->input));
    return true;
}

static bool repeats_header(const struct csv_layout *layout, const char *const *values)
{
    size_t named = 0;
    for (size_t i = 0; i < layout->field_count; i++) {
        const char *heading = layout->header.headings[i];
        if (heading && strcmp(values[i], heading) != 0)
            return false;
        named += heading != NULL;
    }
    return named > 1;
}

static bool deliver(struct csv_reader *reader, const struct csv_block *block, struct error *err)
{
    const struct csv_layout *layout = &reader->layout;
    for (size_t i = 0; i < block->row_count && !reader->stop_asked; i++) {
        const struct csv_row *row = &block->rows[i];
        const char *const *values = block->values + i * layout->field_count;
        uint64_t line = reader->next_line + row->line;
        if (row->filled_width > layout->cell_count)
            return error_at(err, layout->path, line,
                            "this row has %zu values, but the header has %zu columns; put quotes "
                            "around a value that holds the separator",
                            row->filled_width, layout->cell_count);
        reader->row_width = row->width;
        if (!repeats_header(layout, values) &&
            !reader->on_record(reader->context, values, line, err))
            return false;
    }
    reader->next_line += block->line_count;
    if (block->fault && !reader->stop_asked)
        return error_at(err, layout->path, reader->next_line, "%s", block->fault);
    return true;
}

/* NULL when there is nothing more to do. */
static struct slot *take_slot(struct csv_reader *reader, bool *too_long)
{
    struct slot *slot = NULL;
    pthread_mutex_lock(&reader->input_lock);
    pthread_mutex_lock(&reader->queue_lock);
    while (!reader->stopped && reader->blocks_taken - reader->blocks_done == reader->slot_count)
        pthread_cond_wait(&reader->slot_freed, &reader->queue_lock);
    reader->all_taken |= reader->stopped;
    pthread_mutex_unlock(&reader->queue_lock);
    if (!reader->all_taken) {
        slot = &reader->slots[reader->blocks_taken % reader->slot_count];
        slot->was_read = take_rows(reader, &slot->block.source, too_long, &slot->fault);
        reader->all_taken |= !slot->was_read;
        reader->blocks_taken++;
    }
    pthread_mutex_unlock(&reader->input_lock);
    return slot;
}

/* So the failure reported is the first in the file, whichever thread met one first. */
static bool deliver_in_order(struct csv_reader *reader, struct slot *finished, struct error *err)
{
    bool ok = true;
    pthread_mutex_lock(&reader->queue_lock);
    finished->ready = true;
    while (!reader->delivering && !reader->stopped) {
        struct slot *oldest = &reader->slots[reader->blocks_done % reader->slot_count];
        if (!oldest->ready)
            break;
        reader->delivering = true;
        pthread_mutex_unlock(&reader->queue_lock);
        ok = oldest->was_read ? deliver(reader, &oldest->block, err)
                              : error_set(err, "%s", oldest->fault.message);
        pthread_mutex_lock(&reader->queue_lock);
        reader->stopped = !ok || reader->stop_asked;
        reader->delivering = oldest->ready = false;
        reader->blocks_done++;
        pthread_cond_broadcast(&reader->slot_freed);
    }
    pthread_mutex_unlock(&reader->queue_lock);
    return ok;
}

static bool work(void *context, size_t thread, struct error *err)
{
    struct csv_reader *reader = context;
    bool too_long = false;
    (void)thread;
    for (struct slot *slot; (slot = take_slot(reader, &too_long));) {
        struct csv_block *block = &slot->block;
        if (slot->was_read)
            csv_block_parse(block, &reader->layout);
        if (too_long && !block->fault) {
            block->fault = "this row is longer than the limit of 1 MiB; is it the right file?";
            block->row_count = block->line_count = 0;
        }
        if (!deliver_in_order(reader, slot, err))
            return false;
    }
    return true;
}

bool csv_reader_run(struct csv_reader *reader, size_t jobs, const struct progress *progress,
                    csv_record_fn *on_record, void *context, struct error *err)
{
    size_t threads = reader->input_ended ? 1 : MIN(MAX(jobs, 1), MOST_THREADS);
    reader->progress = progress;
    reader->on_record = on_record;
    reader->context = context;
    reader->slot_count = threads == 1 ? 1 : SLOTS_A_THREAD * threads;
    reader->slots = mem_alloc(reader->slot_count, sizeof *reader->slots);
    bool ok = parallel_run(threads, threads, work, reader, err);
    for (size_t i = 0; i < reader->slot_count; i++)
        csv_block_free(&reader->slots[i].block);
    free(reader->slots);
    return ok;
}

const struct csv_header *csv_reader_header(const struct csv_reader *reader)
{
    return &reader->layout.header;
}

size_t csv_reader_row_width(const struct csv_reader *reader)
{
    return reader->row_width;
}

void csv_reader_stop(struct csv_reader *reader)
{
    reader->stop_asked = true;
}

void csv_reader_close(struct csv_reader *reader)
{
    if (!reader)
        return;
    input_close(reader->input);
    text_free(&reader->unparsed);
    csv_layout_free(&reader->layout);
    free(reader);
}

bool csv_read_records(const char *path, const struct csv_field *fields, size_t field_count,
                      csv_record_fn *on_record, void *context, struct error *err)
{
    struct csv_reader *reader = csv_reader_open(path, fields, field_count, err);
    bool ok = reader && csv_reader_run(reader, 1, NULL, on_record, context, err);
    csv_reader_close(reader);
    return ok;
}
