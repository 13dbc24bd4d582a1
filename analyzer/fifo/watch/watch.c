#include "fifo/watch/watch.h"

#include "base/os/file_lock.h"
#include "base/os/interrupt.h"
#include "base/os/path.h"
#include "fifo/latency/latency.h"
#include "fifo/load/discover.h"
#include "fifo/load/load.h"
#include "fifo/present/explain.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A listing can miss a file that is being moved, or fail on a folder that is being removed. */
enum { MOST_ABSENCES = 2, MOST_FAILED_LISTINGS = 3 };

void watch_init(struct watch *watch, const char *path, const char *graph_path, double quiet_seconds)
{
    *watch = (struct watch){.path = path,
                            .graph_path = graph_path,
                            .quiet_seconds = quiet_seconds,
                            .start = progress_clock(),
                            .set = fifo_set_new(WHOLE_RUN)};
    tail_scratch_init(&watch->scratch);
}

void watch_free(struct watch *watch)
{
    for (size_t i = 0; i < watch->tail_count; i++)
        tail_free(watch->tails[i]);
    free(watch->tails);
    tail_scratch_free(&watch->scratch);
    fifo_set_free(watch->set);
}

/* An absent log that is this file under another path: renamed, or copied and then removed. */
static struct tail *find_moved(const struct watch *watch, const char *path,
                               const struct stat *status)
{
    for (size_t i = 0; i < watch->tail_count; i++) {
        struct tail *tail = watch->tails[i];
        if (tail->absences && tail->status.st_ino == status->st_ino &&
            tail->status.st_dev == status->st_dev)
            return tail;
        if (!tail->absences || strcmp(path_name(path), path_name(tail->fifo.path)) != 0)
            continue;
        const struct timespec *now = &status->st_mtim, *before = &tail->status.st_mtim;
        if (now->tv_sec != before->tv_sec ? now->tv_sec > before->tv_sec
                                          : now->tv_nsec >= before->tv_nsec)
            return tail;
    }
    return NULL;
}

/* Updates the logs that stayed where they were, and lists the other paths. */
static void match_paths(struct watch *watch, const struct strings *paths, struct strings *others)
{
    struct index listed = {0};
    bool *is_known = mem_alloc(paths->count, sizeof *is_known);
    for (size_t i = 0; i < paths->count; i++)
        index_add(&listed, paths->items[i]);
    for (size_t i = 0; i < watch->tail_count; i++) {
        size_t number = index_find(&listed, watch->tails[i]->fifo.path);
        struct stat status;
        if (number >= paths->count)
            continue;
        is_known[number] = true;
        if (stat(paths->items[number], &status) == 0)
            tail_update_status(watch->tails[i], paths->items[number], &status);
    }
    for (size_t i = 0; i < paths->count; i++)
        if (!is_known[i])
            strings_add(others, paths->items[i]);
    free(is_known);
    index_free(&listed);
}

/* Gives whether a log came or moved. With `adds`, the files that are no known log become one. */
static bool match_files(struct watch *watch, const struct strings *paths, bool adds)
{
    struct strings others = {0};
    bool has_changed = false;
    match_paths(watch, paths, &others);
    for (size_t i = 0; i < others.count; i++) {
        struct stat status;
        if (stat(others.items[i], &status) != 0)
            continue;
        struct tail *tail = find_moved(watch, others.items[i], &status);
        if (!tail && !adds)
            continue;
        if (!tail) {
            tail = tail_new(others.items[i], &watch->set->spool);
            *ARRAY_PUSH(watch->tails, watch->tail_count) = tail;
        }
        tail_update_status(tail, others.items[i], &status);
        has_changed = true;
    }
    strings_free(&others);
    return has_changed;
}

/* FINN moves finished logs out of _live, to folders beside it. */
static bool follow_out_of_live(struct watch *watch)
{
    char *folder = path_absolute(watch->path);
    for (size_t end = strlen(folder); end > 1 && folder[end - 1] == '/'; end--)
        folder[end - 1] = '\0';
    char *above = path_folder(folder);
    struct strings paths = {0};
    struct error ignored;
    bool misses_one = false;
    for (size_t i = 0; i < watch->tail_count; i++)
        misses_one |= watch->tails[i]->absences > 0;
    if (misses_one && strcmp(path_name(folder), FINN_LIVE_FOLDER) == 0)
        discover_log_files(above, &paths, &ignored);
    bool has_changed = match_files(watch, &paths, false);
    strings_free(&paths);
    free(above);
    free(folder);
    return has_changed;
}

static void drop_absent(struct watch *watch)
{
    struct tail **tails = watch->tails;
    size_t count = watch->tail_count;
    watch->tails = NULL;
    watch->tail_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (tails[i]->absences > MOST_ABSENCES)
            tail_free(tails[i]);
        else
            *ARRAY_PUSH(watch->tails, watch->tail_count) = tails[i];
    }
    free(tails);
}

static int compare_paths(const void *a, const void *b)
{
    return string_compare_natural((*(struct tail *const *)a)->fifo.path,
                                  (*(struct tail *const *)b)->fifo.path);
}

/* Adds the logs' FIFOs to the set, and numbers the logs by their paths in `numbers`. */
static bool discover_tails(const struct watch *watch, struct fifo_set *set, struct index *numbers,
                           struct error *err)
{
    struct strings paths = {0};
    for (size_t i = 0; i < watch->tail_count; i++) {
        index_add(numbers, watch->tails[i]->fifo.path);
        if (!watch->tails[i]->is_other_file)
            strings_add(&paths, watch->tails[i]->fifo.path);
    }
    bool ok = strings_contain(&paths, watch->path)
                  ? discover_fifos(set, &paths, watch->graph_path, err)
                  : discover_listed_fifos(set, &paths, watch->graph_path, err);
    strings_free(&paths);
    return ok;
}

static void replace_text(char **text, const char *with)
{
    free(*text);
    *text = with ? mem_strdup(with) : NULL;
}

/* A graph beside the logs may be half written, so only one that the user named must be readable. */
static bool name_tails(struct watch *watch, struct error *err)
{
    struct fifo_set *set = fifo_set_new(WHOLE_RUN);
    struct index numbers = {0};
    array_sort(watch->tails, watch->tail_count, sizeof *watch->tails, compare_paths);
    bool ok = discover_tails(watch, set, &numbers, err) || !watch->graph_path;
    for (const struct fifo *found = set->fifos; found < set->fifos + set->fifo_count; found++) {
        struct tail *tail = watch->tails[index_find(&numbers, found->path)];
        replace_text(&tail->fifo.name, found->name);
        replace_text(&tail->fifo.scope, found->scope);
        replace_text(&tail->fifo.phase, found->phase);
        tail_set_sides(tail, found);
        if (tail->offset == 0) {
            tail->fifo.capacity = found->capacity;
            tail->fifo.latency = found->latency;
            tail->fifo.may_be_other_file = found->may_be_other_file;
        }
    }
    index_free(&numbers);
    fifo_set_free(set);
    return ok;
}

/* A log may move away at any time, but one that stays and cannot be reached must not be missed. */
static bool check_reachable(const char *path, struct error *err)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return true;
    int failure = errno;
    bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    return (failure == ENOENT && !is_link) || error_system(err, "read it", path, failure);
}

static bool find_logs(struct watch *watch, struct error *err)
{
    struct strings paths = {0};
    bool listed = true, ok = true;
    if (path_is_folder(watch->path))
        listed = discover_log_files(watch->path, &paths, err);
    else if (path_is_file(watch->path))
        strings_add(&paths, watch->path);
    else if (path_exists(watch->path))
        ok = error_at(err, watch->path, 0,
                      "this is neither a file nor a folder; give a pipe to 'flowgauge report'");
    else
        ok = check_reachable(watch->path, err);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = check_reachable(paths.items[i], err);
    watch->failed_listings = listed ? 0 : watch->failed_listings + 1;
    if (ok && listed) {
        for (size_t i = 0; i < watch->tail_count; i++)
            watch->tails[i]->absences++;
        bool has_changed = match_files(watch, &paths, true);
        has_changed |= follow_out_of_live(watch);
        drop_absent(watch);
        ok = !has_changed || !watch->tails || name_tails(watch, err);
    }
    strings_free(&paths);
    return ok && watch->failed_listings < MOST_FAILED_LISTINGS;
}

bool watch_is_behind(const struct watch *watch)
{
    for (size_t i = 0; i < watch->tail_count; i++)
        if (tail_is_behind(watch->tails[i]))
            return true;
    return false;
}

bool watch_poll(struct watch *watch, double seconds, struct error *err)
{
    if (!find_logs(watch, err))
        return false;
    double deadline = progress_clock() + seconds;
    do {
        for (size_t i = 0; i < watch->tail_count && !interrupt_signal(); i++)
            if (tail_is_behind(watch->tails[i]) &&
                !tail_read(watch->tails[i], &watch->scratch, err))
                return false;
    } while (watch_is_behind(watch) && progress_clock() < deadline && !interrupt_signal());
    double now = progress_clock();
    for (size_t i = 0; i < watch->tail_count; i++)
        tail_update_rates(watch->tails[i], now);
    return spool_check(&watch->set->spool, err);
}

/* `sim` completes a phase's graph only after its logs have their summaries. */
static bool awaits_graph(const struct watch *watch)
{
    bool awaits = false;
    for (size_t i = 0; !awaits && i < watch->tail_count; i++) {
        char *scope = path_folder(watch->tails[i]->fifo.path),
             *graph = path_join(scope, "../graph.csv");
        awaits = file_is_locked(graph);
        free(graph);
        free(scope);
    }
    return awaits;
}

bool watch_logs_have_ended(const struct watch *watch)
{
    bool has_log = false;
    for (size_t i = 0; i < watch->tail_count; i++) {
        const struct tail *tail = watch->tails[i];
        if (!tail->is_other_file && (tail->absences || !tail_has_ended(tail)))
            return false;
        has_log |= !tail->is_other_file;
    }
    return has_log;
}

bool watch_has_ended(const struct watch *watch)
{
    return watch_logs_have_ended(watch) && !awaits_graph(watch);
}

/* A log is read again only if its depth, latency or clocks came to light after its first lines. */
static bool take_stats(struct watch *watch, const struct index *numbers, size_t jobs,
                       const struct progress *progress, struct error *err)
{
    struct fifo_set *set = watch->set;
    char **paths = mem_alloc(set->fifo_count, sizeof *paths);
    for (size_t i = 0; i < set->fifo_count; i++) {
        struct fifo *fifo = &set->fifos[i];
        struct tail *tail = watch->tails[index_find(numbers, fifo->path)];
        bool is_stale = fifo->capacity != tail->fifo.capacity ||
                        fifo->latency != tail->fifo.latency ||
                        !sides_are_equal(&fifo->sides, &tail->fifo.sides);
        if (is_stale && !interrupt_signal() && !tail->absences)
            continue;
        tail_move_stats(tail, fifo);
        paths[i] = fifo->path;
        fifo->path = NULL; /* which fifo_set_read_logs skips */
    }
    bool ok = fifo_set_read_logs(set, jobs, progress, err);
    for (size_t i = 0; i < set->fifo_count; i++)
        if (paths[i])
            set->fifos[i].path = paths[i];
    free(paths);
    return ok;
}

bool watch_finish(struct watch *watch, size_t jobs, const struct progress *progress,
                  struct report *report, struct error *err)
{
    struct fifo_set *set = watch->set;
    struct index numbers = {0};
    watch_report_progress(watch, report);
    for (size_t i = 0; i < watch->tail_count; i++)
        if (!tail_finish(watch->tails[i], &watch->scratch, err))
            return false;
    bool ok = discover_tails(watch, set, &numbers, err) &&
              (set->fifo_count || error_at(err, watch->path, 0,
                                           "no FIFO log came here; simulate with debug_fifo = "
                                           "true, or name the folder that the logs go to")) &&
              take_stats(watch, &numbers, jobs, progress, err);
    for (size_t i = 0; i < watch->tail_count; i++)
        if (watch->tails[i]->is_other_file)
            strings_add(&set->other_files, watch->tails[i]->fifo.path);
    index_free(&numbers);
    return ok && fifo_set_explain(set, NULL, jobs, report, err) && latency_report(set, report, err);
}
