#include "fifo/load/load.h"

#include "base/os/parallel.h"
#include "base/os/path.h"
#include "fifo/load/discover.h"
#include "fifo/log/log_reader.h"
#include "fifo/vcd/waveform_source.h"
#include "fifo/waveform/waveform.h"

#include <stdlib.h>
#include <sys/stat.h>

struct log_job {
    struct fifo *fifo;
    uint64_t bytes;
    bool is_other_file;
};

struct reading {
    struct log_job *logs;
    struct window window;
    size_t jobs_per_log;
    struct reading_progress progress;
};

static bool read_one(void *context, size_t number, struct error *err)
{
    struct reading *reading = context;
    struct log_job *log = &reading->logs[number];
    enum log_status status =
        log_read(log->fifo, reading->window, reading->jobs_per_log, &reading->progress, err);
    log->is_other_file = status == LOG_IS_OTHER_FILE;
    return status != LOG_FAILED;
}

static int compare_largest_first(const void *a, const void *b)
{
    const struct log_job *left = a, *right = b;
    return left->bytes != right->bytes ? COMPARE(right->bytes, left->bytes)
                                       : COMPARE(left->fifo, right->fifo);
}

static void drop_other_files(struct fifo_set *set, const struct log_job *logs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (logs[i].is_other_file) {
            strings_add(&set->other_files, logs[i].fifo->path);
            fifo_free(logs[i].fifo);
            logs[i].fifo->name = NULL;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < set->fifo_count; i++)
        if (set->fifos[i].name)
            set->fifos[kept++] = set->fifos[i];
    set->fifo_count = kept;
    if (set->other_files.count)
        fifo_set_connect(set);
}

bool fifo_set_read_logs(struct fifo_set *set, size_t jobs, const struct progress *progress,
                        struct error *err)
{
    struct log_job *logs = mem_alloc(set->fifo_count, sizeof *logs);
    struct reading reading = {logs, set->window, jobs, {.progress = progress}};
    size_t count = 0, shared = 0;
    for (size_t i = 0; i < set->fifo_count; i++) {
        struct stat status;
        if (!set->fifos[i].path)
            continue;
        uint64_t bytes = stat(set->fifos[i].path, &status) == 0 ? (uint64_t)status.st_size : 0;
        logs[count++] = (struct log_job){&set->fifos[i], bytes, false};
        reading.progress.total_bytes += bytes;
    }
    array_sort(logs, count, sizeof *logs, compare_largest_first);

    /* A log that would keep one thread busy long after the others gets all of them. */
    while (shared < count &&
           (count == 1 || (logs[shared].bytes > reading.progress.total_bytes / (2 * jobs) &&
                           logs[shared].bytes > (uint64_t)8 * LOG_CHUNK_BYTES)))
        shared++;
    bool ok = parallel_run(shared, 1, read_one, &reading, err);
    reading.logs += shared;
    reading.jobs_per_log = 1;
    ok = ok && parallel_run(count - shared, jobs, read_one, &reading, err) &&
         spool_check(&set->spool, err);
    drop_other_files(set, logs, count);
    free(logs);
    return ok && fifo_set_check_measured(set, err);
}

bool fifo_set_load(struct fifo_set *set, const struct strings *paths, const char *graph_path,
                   size_t jobs, const struct progress *progress, struct error *err)
{
    struct strings logs = {0}, waveforms = {0};
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        /* A pipe cannot be looked into, so a map says that it is a waveform. */
        bool is_mapped_pipe = set->map && !path_is_file(path) && !path_is_folder(path);
        if (!strings_contain(&waveforms, path))
            strings_add(is_mapped_pipe || is_waveform(path) ? &waveforms : &logs, path);
    }
    bool ok =
        discover_fifos(set, &logs, graph_path, err) && fifo_set_read_logs(set, jobs, progress, err);
    for (size_t i = 0; ok && i < waveforms.count; i++)
        ok = waveform_load(set, waveforms.items[i], graph_path, jobs, progress, err);
    strings_free(&logs);
    strings_free(&waveforms);
    return ok &&
           (set->fifo_count || set->stream_count || discover_refuse_no_logs(paths->items[0], err));
}
