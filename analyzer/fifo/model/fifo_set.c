#include "fifo/model/fifo_set.h"

#include "base/os/parallel.h"
#include "fifo/log/log_reader.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct study *study_new(struct window window)
{
    struct study *study = mem_alloc(1, sizeof *study);
    study->window = window;
    spool_init(&study->spool);
    return study;
}

void study_free(struct study *study)
{
    if (!study)
        return;
    for (size_t i = 0; i < study->fifo_count; i++)
        fifo_free(&study->fifos[i]);
    for (size_t i = 0; i < study->design_count; i++) {
        free(study->designs[i].label);
        free(study->designs[i].graph_path);
        graph_free(&study->designs[i].graph);
    }
    for (size_t i = 0; i < study->stream_count; i++)
        free(study->streams[i].name);
    for (size_t i = 0; i < study->remark_count; i++) {
        free(study->remarks[i].incomplete_file);
        free(study->remarks[i].message);
    }
    free(study->streams);
    free(study->remarks);
    free(study->fifos);
    free(study->designs);
    spool_free(&study->spool);
    strings_free(&study->other_files);
    free(study);
}

struct design *study_add_design(struct study *study, const char *label)
{
    struct design *design = ARRAY_PUSH(study->designs, study->design_count);
    design->label = mem_strdup(label);
    return design;
}

struct fifo *study_add_fifo(struct study *study, size_t design, const char *name)
{
    struct fifo *fifo = ARRAY_PUSH(study->fifos, study->fifo_count);
    size_t loop = finn_loop_length(name);
    fifo->name = mem_strdup(name);
    fifo->scope = loop ? mem_strndup(name, loop) : mem_strdup("main");
    fifo->design = design;
    fifo->latency = 1;
    fifo_clear_figures(fifo);
    return fifo;
}

bool design_has_units(const struct design *design)
{
    return design->graph.unit_names.count > 0;
}

static void give_keys(struct study *study)
{
    struct index names = {0}, keys = {0};
    size_t *uses = mem_alloc(study->fifo_count, sizeof *uses);
    for (size_t i = 0; i < study->fifo_count; i++)
        uses[index_add(&names, study->fifos[i].name)]++;
    for (size_t i = 0; i < study->fifo_count; i++) {
        struct fifo *fifo = &study->fifos[i];
        free(fifo->key);
        if (uses[index_find(&names, fifo->name)] == 1)
            fifo->key = mem_strdup(fifo->name);
        else
            fifo->key = mem_format("%s (%s)", fifo->name, study->designs[fifo->design].label);
        if (index_find(&keys, fifo->key) != INDEX_NONE && fifo->path) {
            free(fifo->key);
            fifo->key = mem_strdup(fifo->path);
        }
        index_add(&keys, fifo->key);
    }
    free(uses);
    index_free(&names);
    index_free(&keys);
}

void study_connect(struct study *study)
{
    for (size_t i = 0; i < study->design_count; i++)
        for (size_t link = 0; link < study->designs[i].graph.link_count; link++)
            study->designs[i].graph.links[link].fifo = INDEX_NONE;
    for (size_t i = 0; i < study->fifo_count; i++) {
        struct fifo *fifo = &study->fifos[i];
        const struct design *design = &study->designs[fifo->design];
        struct link *link = graph_find_link(&design->graph, fifo->name);
        if (study->keeps_activity || (link && design_has_units(design)))
            fifo->activity.spool = &study->spool;
        if (!link || link->fifo != INDEX_NONE)
            continue;
        link->fifo = i;
        fifo->width = link->width ? link->width : fifo->width;
        fifo->frame_words = link->frame_words;
        if (fifo->seen.kind) {
            link->bound = fifo->bound; /* What was seen outranks the graph. */
        } else {
            fifo->bound = link->bound;
            fifo->latency = GREATER(link->latency, 1);
        }
    }
    give_keys(study);
}

const struct fifo *study_fifo_of(const struct study *study, const struct link *link)
{
    bool known =
        link->fifo != INDEX_NONE && study->fifos[link->fifo].figures.knowledge >= KNOWS_COUNTS;
    return known ? &study->fifos[link->fifo] : NULL;
}

uint64_t study_moved_until(const struct study *study, size_t design)
{
    uint64_t until = 0;
    for (size_t i = 0; i < study->fifo_count; i++)
        if (study->fifos[i].design == design)
            until = GREATER(until, fifo_moved_until(&study->fifos[i]));
    return until;
}

struct log_job {
    struct fifo *fifo;
    uint64_t bytes;
    bool is_other_file;
};

struct reading {
    struct log_job *logs;
    struct window window;
    size_t jobs_a_log;
    struct reading_progress progress;
};

static bool read_one(void *context, size_t number, struct error *err)
{
    struct reading *reading = context;
    struct log_job *log = &reading->logs[number];
    enum log_verdict verdict =
        log_read(log->fifo, reading->window, reading->jobs_a_log, &reading->progress, err);
    log->is_other_file = verdict == LOG_IS_OTHER_FILE;
    return verdict != LOG_FAILED;
}

static int compare_largest_first(const void *a, const void *b)
{
    const struct log_job *left = a, *right = b;
    return left->bytes != right->bytes ? COMPARE(right->bytes, left->bytes)
                                       : COMPARE(left->fifo, right->fifo);
}

static void drop_other_files(struct study *study, const struct log_job *logs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (logs[i].is_other_file) {
            strings_add(&study->other_files, logs[i].fifo->path);
            fifo_free(logs[i].fifo);
            logs[i].fifo->name = NULL;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < study->fifo_count; i++)
        if (study->fifos[i].name)
            study->fifos[kept++] = study->fifos[i];
    study->fifo_count = kept;
    if (study->other_files.count)
        study_connect(study);
}

bool study_read_logs(struct study *study, size_t jobs, const struct progress *progress,
                     struct error *err)
{
    struct log_job *logs = mem_alloc(study->fifo_count, sizeof *logs);
    struct reading reading = {logs, study->window, jobs, {.progress = progress}};
    size_t count = 0, shared = 0;
    for (size_t i = 0; i < study->fifo_count; i++) {
        struct stat status;
        if (!study->fifos[i].path)
            continue;
        uint64_t bytes = stat(study->fifos[i].path, &status) == 0 ? (uint64_t)status.st_size : 0;
        logs[count++] = (struct log_job){&study->fifos[i], bytes, false};
        reading.progress.total_bytes += bytes;
    }
    array_sort(logs, count, sizeof *logs, compare_largest_first);

    /* A log that would keep one thread busy long after the others gets all of them. */
    while (shared < count &&
           (count == 1 || (logs[shared].bytes > reading.progress.total_bytes / (2 * jobs) &&
                           logs[shared].bytes > (uint64_t)8 * LOG_PIECE_BYTES)))
        shared++;
    bool ok = parallel_run(shared, 1, read_one, &reading, err);
    reading.logs += shared;
    reading.jobs_a_log = 1;
    ok = ok && parallel_run(count - shared, jobs, read_one, &reading, err) &&
         spool_check(&study->spool, err);
    drop_other_files(study, logs, count);
    free(logs);
    return ok;
}
