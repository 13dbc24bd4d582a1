#include "log_file.h"

#include "../fault.h"
#include "log_format.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zlib.h>

enum {
    LARGEST_BLOCK = 128 << 10,
    SMALLEST_BLOCK = 8 << 10,
    ALL_BLOCKS = 16 << 20,
    TEXT_BYTES = 256 << 10,
    GZIP_WINDOW = 15 + 16,
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t work_came, work_done;
    struct log_file *first_waiting, *last_waiting, *first_open;
    pthread_t thread;
    bool started, has_thread, closing;
    size_t block_bytes, spare_descriptors;
} writer = {
    .lock = PTHREAD_MUTEX_INITIALIZER,
    .work_came = PTHREAD_COND_INITIALIZER,
    .work_done = PTHREAD_COND_INITIALIZER,
    .block_bytes = LARGEST_BLOCK,
};

/* Each thread formats into its own, which stays in its core's cache. */
static char writers_text[TEXT_BYTES + LOG_EDGE_LONGEST_TEXT + LOG_FORMAT_SLACK];
static char simulations_text[sizeof writers_text];

/* This and the next three give an errno, or 0. */
static int append(const struct log_file *file, const char *bytes, size_t length)
{
    int fd = file->fd >= 0 ? file->fd : open(file->path, O_WRONLY | O_APPEND | O_CLOEXEC);
    int failure = fd < 0 ? errno : 0;
    while (length > 0 && !failure) {
        ssize_t written = write(fd, bytes, length);
        if (written >= 0) {
            bytes += written;
            length -= (size_t)written;
        } else if (errno != EINTR) {
            failure = errno;
        }
    }
    if (fd != file->fd && close(fd) != 0 && !failure)
        failure = errno;
    return failure;
}

/* Each block is a whole gzip member: any tool reads the file up to its last flush, and a file
 * needs no compressor of its own. */
static int append_compressed(const struct log_file *file, const char *bytes, size_t length)
{
    z_stream zlib = {.next_in = (Bytef *)bytes, .avail_in = (uInt)length};
    if (deflateInit2(&zlib, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, 8, Z_DEFAULT_STRATEGY) != Z_OK)
        return ENOMEM;
    zlib.avail_out = (uInt)deflateBound(&zlib, length);
    char *packed = malloc(zlib.avail_out);
    zlib.next_out = (Bytef *)packed;
    int failure = packed && deflate(&zlib, Z_FINISH) == Z_STREAM_END
                      ? append(file, packed, zlib.total_out)
                      : ENOMEM;
    free(packed);
    deflateEnd(&zlib);
    return failure;
}

static int write_text(const struct log_file *file, const char *bytes, size_t length)
{
    return file->gzip ? append_compressed(file, bytes, length) : append(file, bytes, length);
}

static int write_block(const struct log_file *file, const char *bytes, size_t length, char *text)
{
    if (!file->holds_edges)
        return write_text(file, bytes, length);
    const struct log_edge *next = (const struct log_edge *)bytes,
                          *end = next + length / sizeof *next;
    int failure = 0;
    while (next < end && !failure)
        failure = write_text(
            file, text, (size_t)(log_format_edges(text, text + TEXT_BYTES, &next, end) - text));
    return failure;
}

/* With the lock held. A file has one block waiting at most, so either thread may take any. */
static void write_first_waiting(char *text)
{
    struct log_file *file = writer.first_waiting;
    writer.first_waiting = file->next_waiting;
    pthread_mutex_unlock(&writer.lock);
    int failure = write_block(file, file->spare, file->spare_length, text);
    pthread_mutex_lock(&writer.lock);
    file->failure = failure;
    file->spare_length = 0;
    pthread_cond_signal(&writer.work_done);
}

static void *write_until_closed(void *unused)
{
    pthread_mutex_lock(&writer.lock);
    while (writer.first_waiting || !writer.closing) {
        if (writer.first_waiting)
            write_first_waiting(writers_text);
        else
            pthread_cond_wait(&writer.work_came, &writer.lock);
    }
    pthread_mutex_unlock(&writer.lock);
    return unused;
}

/* When the disk is the slower side, the simulation's core writes too instead of waiting. */
static void await_spare(struct log_file *file)
{
    pthread_mutex_lock(&writer.lock);
    while (file->spare_length) {
        if (writer.first_waiting)
            write_first_waiting(simulations_text);
        else
            pthread_cond_wait(&writer.work_done, &writer.lock);
    }
    pthread_mutex_unlock(&writer.lock);
}

static void check(const struct log_file *file)
{
    if (file->failure && !writer.closing)
        flowgauge_fault("%s: cannot write the log: %s; free some space, write to another disk, "
                        "or log less",
                        file->path, strerror(file->failure));
}

void log_file_hand_over(struct log_file *file)
{
    await_spare(file);
    check(file);
    char *full = file->filling;
    size_t length = (size_t)(file->cursor - full);
    file->cursor = file->filling = file->spare;
    file->limit = file->filling + file->block_bytes;

    pthread_mutex_lock(&writer.lock);
    file->spare = full;
    file->spare_length = length;
    file->next_waiting = NULL;
    *(writer.first_waiting ? &writer.last_waiting->next_waiting : &writer.first_waiting) = file;
    writer.last_waiting = file;
    pthread_mutex_unlock(&writer.lock);
    pthread_cond_signal(&writer.work_came);
}

void log_file_flush(struct log_file *file)
{
    await_spare(file);
    if (!file->failure && file->cursor > file->filling)
        file->failure = write_block(file, file->filling, (size_t)(file->cursor - file->filling),
                                    simulations_text);
    file->cursor = file->filling;
    check(file);
}

void log_file_write_text(struct log_file *file, const char *text)
{
    log_file_flush(file);
    if (!file->failure)
        file->failure = write_text(file, text, strlen(text));
    check(file);
}

void log_files_close(void)
{
    if (writer.closing)
        return;
    pthread_mutex_lock(&writer.lock);
    writer.closing = true;
    pthread_cond_signal(&writer.work_came);
    pthread_mutex_unlock(&writer.lock);

    /* One file's failure must not cost the others their last lines. */
    const struct log_file *failed = NULL;
    for (struct log_file *file = writer.first_open; file; file = file->next_open) {
        log_file_flush(file);
        if (file->fd >= 0 && close(file->fd) != 0 && !file->failure)
            file->failure = errno;
        failed = file->failure ? file : failed;
    }
    if (writer.has_thread)
        pthread_join(writer.thread, NULL);
    if (failed)
        flowgauge_fault("%s: the log is cut short: %s; free some space, write to another disk, "
                        "or log less",
                        failed->path, strerror(failed->failure));
}

void log_files_expect(size_t count)
{
    while (writer.block_bytes > SMALLEST_BLOCK && 2 * writer.block_bytes * count > ALL_BLOCKS)
        writer.block_bytes /= 2;
}

static void start(void)
{
    struct rlimit limit;
    /* Half, since the design may open files too. */
    writer.spare_descriptors = getrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur / 2 : 0;
    writer.has_thread = pthread_create(&writer.thread, NULL, write_until_closed, NULL) == 0;
    writer.started = true;
}

/* Later than atexit: a test bench may run its final blocks from a static object's destructor. */
__attribute__((destructor)) static void close_at_exit(void)
{
    log_files_close();
}

struct log_file *log_file_open(const char *path, size_t longest_line, bool holds_edges)
{
    if (!writer.started)
        start();
    struct log_file *file = flowgauge_alloc(1, sizeof *file);
    size_t length = strlen(path);
    file->path = flowgauge_strdup(path);
    file->holds_edges = holds_edges;
    file->gzip = length > 3 && strcmp(path + length - 3, ".gz") == 0;
    file->fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file->fd < 0)
        flowgauge_fault("%s: cannot open the log: %s; check its folder", path, strerror(errno));
    if (writer.spare_descriptors > 0) {
        writer.spare_descriptors--;
    } else {
        close(file->fd);
        file->fd = -1;
    }
    file->block_bytes = writer.block_bytes;
    file->cursor = file->filling = flowgauge_resize(NULL, file->block_bytes + longest_line, 1);
    file->spare = flowgauge_resize(NULL, file->block_bytes + longest_line, 1);
    file->limit = file->filling + file->block_bytes;
    file->next_open = writer.first_open;
    writer.first_open = file;
    return file;
}
