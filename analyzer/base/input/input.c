#include "base/input/input.h"

#include "base/input/encoding.h"
#include "base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { STAGE_BYTES = 32 * 1024, SNIFF_BYTES = 4, GZIP_WINDOW = 15 + 16 };

/* Bytes that one layer has produced and the next has not yet taken. */
struct stage {
    unsigned char bytes[STAGE_BYTES];
    size_t start, end;
};

/* The layers are: stored bytes, unpacked bytes, UTF-8. */
struct input {
    char *path;
    int fd;
    uint64_t size, position;
    bool regular, compressed, inside_member, has_mark, converting;
    bool undecided;       /* only ASCII so far, which every 8-bit encoding shares */
    const char *encoding; /* while converting */
    z_stream zlib;
    iconv_t converter;
    struct stage stored, unpacked, converted;
};

static size_t stage_take(struct stage *stage, void *buffer, size_t capacity)
{
    size_t length = MIN(capacity, stage->end - stage->start);
    memcpy(buffer, stage->bytes + stage->start, length);
    stage->start += length;
    return length;
}

static bool read_stored(struct input *input, unsigned char *buffer, size_t capacity, size_t *length,
                        struct error *err)
{
    for (*length = 0; *length < capacity;) {
        ssize_t got = read(input->fd, buffer + *length, capacity - *length);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return error_system(err, "read it", input->path, errno);
        *length += got > 0 ? (size_t)got : 0;
    }
    input->position += *length;
    return true;
}

static bool read_inflated(struct input *input, unsigned char *buffer, size_t capacity,
                          size_t *length, struct error *err)
{
    struct stage *stored = &input->stored;
    z_stream *zlib = &input->zlib;
    zlib->next_out = buffer;
    zlib->avail_out = (uInt)MIN(capacity, UINT32_MAX);
    while (zlib->avail_out > 0) {
        if (stored->start == stored->end) {
            stored->start = 0;
            if (!read_stored(input, stored->bytes, STAGE_BYTES, &stored->end, err))
                return false;
        }
        zlib->next_in = stored->bytes + stored->start;
        zlib->avail_in = (uInt)(stored->end - stored->start);
        input->inside_member |= zlib->avail_in > 0;
        int status = inflate(zlib, Z_NO_FLUSH);
        stored->start = stored->end - zlib->avail_in;
        if (status == Z_BUF_ERROR)
            break; /* nothing left to read or to unpack */
        if (status == Z_STREAM_END) {
            input->inside_member = false;
            inflateReset(zlib); /* Another member may follow. */
        } else if (status != Z_OK) {
            return error_at(err, input->path, 0,
                            "its gzip data is damaged (%s); copy the file again",
                            zlib->msg ? zlib->msg : "no detail");
        }
    }
    *length = (size_t)(zlib->next_out - buffer);
    return true;
}

static bool read_unpacked(struct input *input, unsigned char *buffer, size_t capacity,
                          size_t *length, struct error *err)
{
    if (input->compressed)
        return read_inflated(input, buffer, capacity, length, err);
    size_t held = stage_take(&input->stored, buffer, capacity);
    bool ok = read_stored(input, buffer + held, capacity - held, length, err);
    *length += held;
    return ok;
}

static bool refill_unpacked(struct input *input, struct error *err)
{
    struct stage *stage = &input->unpacked;
    size_t left = stage->end - stage->start, got = 0;
    memmove(stage->bytes, stage->bytes + stage->start, left);
    bool ok = read_unpacked(input, stage->bytes + left, STAGE_BYTES - left, &got, err);
    stage->start = 0;
    stage->end = left + got;
    return ok;
}

static bool start_converting(struct input *input, const char *encoding, struct error *err)
{
    input->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)input->converter == -1)
        return error_at(err, input->path, 0, "this system cannot read %s; save it as UTF-8",
                        encoding);
    input->encoding = encoding;
    input->converting = true;
    return true;
}

/* Refills the converted stage, which stays empty at the end of the input. */
static bool convert_more(struct input *input, struct error *err)
{
    struct stage *from = &input->unpacked, *to = &input->converted;
    if (!refill_unpacked(input, err))
        return false;
    size_t left = from->end, room = STAGE_BYTES;
    char *in = (char *)from->bytes, *out = (char *)to->bytes;
    bool stopped = iconv(input->converter, &in, &left, &out, &room) == (size_t)-1;
    from->start = from->end - left;
    to->start = 0;
    to->end = STAGE_BYTES - room;
    if (stopped && to->end == 0)
        return error_at(err, input->path, 0, "it starts as %s but is not; save it as UTF-8",
                        input->encoding);
    return true;
}

/* Each of the next three adds to the *length bytes that the buffer already holds. */

static bool read_while_ascii(struct input *input, unsigned char *bytes, size_t capacity,
                             size_t *length, struct error *err)
{
    struct stage *stage = &input->unpacked;
    while (*length < capacity) {
        if (!refill_unpacked(input, err))
            return false;
        if (stage->end == 0)
            break;
        size_t ascii = encoding_ascii_length(stage->bytes, MIN(stage->end, capacity - *length));
        if (ascii == 0) {
            const char *encoding = encoding_guess(stage->bytes, stage->end);
            input->undecided = false;
            return !encoding || start_converting(input, encoding, err);
        }
        *length += stage_take(stage, bytes + *length, ascii);
    }
    return true;
}

static bool read_unchanged(struct input *input, unsigned char *bytes, size_t capacity,
                           size_t *length, struct error *err)
{
    size_t got = 0;
    *length += stage_take(&input->unpacked, bytes + *length, capacity - *length);
    bool ok = read_unpacked(input, bytes + *length, capacity - *length, &got, err);
    *length += got;
    return ok;
}

static bool read_converted(struct input *input, unsigned char *bytes, size_t capacity,
                           size_t *length, struct error *err)
{
    *length += stage_take(&input->converted, bytes + *length, capacity - *length);
    while (*length < capacity) {
        if (!convert_more(input, err))
            return false;
        if (input->converted.end == 0)
            break;
        *length += stage_take(&input->converted, bytes + *length, capacity - *length);
    }
    return true;
}

bool input_read(struct input *input, void *buffer, size_t capacity, size_t *length,
                struct error *err)
{
    *length = 0;
    if (input->undecided && !read_while_ascii(input, buffer, capacity, length, err))
        return false;
    if (input->undecided)
        return true;
    return input->converting ? read_converted(input, buffer, capacity, length, err)
                             : read_unchanged(input, buffer, capacity, length, err);
}

static bool open_stored(struct input *input, const char *path, struct error *err)
{
    struct stat status;
    input->fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                       : open(path, O_RDONLY | O_CLOEXEC);
    if (input->fd < 0 || fstat(input->fd, &status) != 0)
        return error_system(err, "open it", input->path, errno);
    input->regular = S_ISREG(status.st_mode) && strcmp(path, "-") != 0;
    input->size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;

    struct stage *stored = &input->stored;
    if (!read_stored(input, stored->bytes, SNIFF_BYTES, &stored->end, err))
        return false;
    if (stored->end >= 2 && stored->bytes[0] == 0x1F && stored->bytes[1] == 0x8B) {
        if (inflateInit2(&input->zlib, GZIP_WINDOW) != Z_OK)
            return error_system(err, "unpack it", input->path, ENOMEM);
        input->compressed = true;
    }
    return true;
}

struct input *input_open(const char *path, struct error *err)
{
    struct input *input = mem_alloc(1, sizeof *input);
    input->path = mem_strdup(strcmp(path, "-") == 0 ? "standard input" : path);
    if (open_stored(input, path, err))
        return input;
    input_close(input);
    return NULL;
}

static bool detect_encoding(struct input *input, struct error *err)
{
    struct stage *head = &input->unpacked;
    if (!read_unpacked(input, head->bytes, SNIFF_BYTES, &head->end, err))
        return false;
    const unsigned char *b = head->bytes;
    bool whole = head->end == SNIFF_BYTES;
    bool little_mark = b[0] == 0xFF && b[1] == 0xFE, big_mark = b[0] == 0xFE && b[1] == 0xFF;
    bool little = little_mark || (whole && b[0] && !b[1] && b[2] && !b[3]);
    bool big = big_mark || (whole && !b[0] && b[1] && !b[2] && b[3]);
    head->start = little_mark || big_mark ? 2 : memcmp(b, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    input->has_mark = head->start > 0;
    return !(little || big) || start_converting(input, little ? "UTF-16LE" : "UTF-16BE", err);
}

struct input *input_open_text(const char *path, struct error *err)
{
    struct input *input = input_open(path, err);
    if (!input || detect_encoding(input, err))
        return input;
    input_close(input);
    return NULL;
}

struct input *input_open_any_text(const char *path, struct error *err)
{
    struct input *input = input_open_text(path, err);
    if (input)
        input->undecided = !input->has_mark && !input->converting;
    return input;
}

void input_close(struct input *input)
{
    if (!input)
        return;
    if (input->compressed)
        inflateEnd(&input->zlib);
    if (input->converting)
        iconv_close(input->converter);
    if (input->fd >= 0)
        close(input->fd);
    free(input->path);
    free(input);
}

bool input_was_cut(const struct input *input)
{
    return input->inside_member;
}

bool input_is_plain_file(const struct input *input)
{
    return input->regular && !input->compressed && !input->converting && !input->has_mark &&
           !input->undecided;
}

uint64_t input_size(const struct input *input)
{
    return input->size;
}

uint64_t input_position(const struct input *input)
{
    return input->position;
}

bool input_read_all(struct input *input, size_t limit, struct text *content, struct error *err)
{
    char chunk[STAGE_BYTES];
    bool fits = !input_is_plain_file(input) || input->size <= limit;
    for (size_t length = 1, total = 0; fits && length > 0;) {
        if (!input_read(input, chunk, sizeof chunk, &length, err))
            return false;
        fits = (total += length) <= limit;
        text_append_bytes(content, chunk, fits ? length : 0);
    }
    if (!fits)
        return error_at(err, input->path, 0,
                        "it %s more than the limit of %s; is it the right file?",
                        input->compressed ? "unpacks to" : "holds", number_bytes(limit).text);
    return !input_was_cut(input) ||
           error_at(err, input->path, 0, "its gzip data is cut short; copy the file again");
}

bool input_read_text_file(const char *path, size_t limit, struct text *content, struct error *err)
{
    struct input *input = input_open_text(path, err);
    bool ok = input && input_read_all(input, limit, content, err);
    input_close(input);
    return ok;
}
