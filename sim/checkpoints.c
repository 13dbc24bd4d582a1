#include "checkpoints.h"

#include "fault.h"
#include "probe.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <sys/wait.h>
#include <unistd.h>

/* The exit code by which a process hands the next run to its parent. */
enum { NEXT_RUN = 75 };
enum { MOST_GAUGES = 1 << 20 };

static int requests = -1;
static uint64_t *last_depths; /* of the run before; all the processes share them */

/* True in the child, and if there can be none. False once the child hands back a run. */
static bool fork_and_wait(void)
{
    int status = 0;
    pid_t child = fork();
    if (child <= 0)
        return true;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFSIGNALED(status)) {
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    if (WEXITSTATUS(status) != NEXT_RUN)
        _exit(WEXITSTATUS(status));
    return false;
}

void checkpoints_start(void)
{
    requests = dup2(STDIN_FILENO, STDERR_FILENO + 1);
    closefrom(STDERR_FILENO + 2); /* A pipe that we inherited would pass for the design's. */
    last_depths = mmap(NULL, MOST_GAUGES * sizeof *last_depths, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (requests < 0 || last_depths == MAP_FAILED || !freopen("/dev/null", "r", stdin))
        flowgauge_fault("the simulator cannot start: %s; check its limits", strerror(errno));
    pid_t first = getpid();
    while (!fork_and_wait())
        continue;
    if (getpid() == first) /* With nobody to hand a run to, it makes only this one. */
        requests = -1;
}

/* A child shares these with its parent. */
struct file_positions {
    struct {
        int descriptor;
        off_t offset;
    } * items;
    size_t count;
};

/* False if one cannot be put back, as with a socket of the design's own C code. */
static bool note_positions(struct file_positions *files)
{
    DIR *folder = opendir("/proc/self/fd");
    bool can_return = folder;
    for (const struct dirent *entry; can_return && (entry = readdir(folder));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor <= STDERR_FILENO || descriptor == requests || descriptor == dirfd(folder))
            continue;
        files->items = flowgauge_resize(files->items, files->count + 1, sizeof *files->items);
        files->items[files->count].descriptor = descriptor;
        can_return = (files->items[files->count++].offset = lseek(descriptor, 0, SEEK_CUR)) >= 0;
    }
    if (folder)
        closedir(folder);
    return can_return;
}

static bool restore_positions(const struct file_positions *files)
{
    for (size_t i = 0; i < files->count; i++)
        if (lseek(files->items[i].descriptor, files->items[i].offset, SEEK_SET) < 0)
            return false;
    return true;
}

static bool has_had_room(const struct gauge *gauge, const struct gauge_plan *settings)
{
    uint64_t room = settings->has_read_stages ? settings->memory_words : settings->depth,
             level = gauge->peak > gauge->earlier_peak ? gauge->peak : gauge->earlier_peak;
    /* There, the writer learns of a read only later. */
    if (gauge->probe && (gauge->probe->has_two_clocks || gauge->probe->parts))
        level = gauge->earlier_in + gauge->words_in + level;
    return !room || level < room;
}

/* False unless every edge so far would have been the same with its new settings. */
static bool change_depth(const struct planned_gauge *planned)
{
    struct gauge *gauge = NULL;
    for (size_t i = 0; !gauge && i < flowgauge_gauges.count; i++)
        if (strcmp(flowgauge_gauges.all[i]->path, planned->path) == 0)
            gauge = flowgauge_gauges.all[i];
    if (!gauge)
        return false;
    struct gauge_plan *now = &gauge->settings;
    const struct gauge_plan *next = &planned->settings;
    if (next->latency != now->latency || next->has_read_stages != now->has_read_stages ||
        next->queue_words != now->queue_words || next->is_one_to_one != now->is_one_to_one ||
        !has_had_room(gauge, now) || !has_had_room(gauge, next))
        return false;
    now->depth = next->depth;
    now->memory_words = next->memory_words;
    gauge->fast_occupancy = 0; /* until its next word */
    return true;
}

/* From there on, most trials are of no use to the next, and a fork is not free. */
static bool has_filled_what_was_lowered(void)
{
    for (size_t i = 0; i < flowgauge_gauges.count && i < MOST_GAUGES; i++) {
        const struct gauge *gauge = flowgauge_gauges.all[i];
        bool was_deeper = !last_depths[i] || last_depths[i] > gauge->settings.depth;
        if (was_deeper && !has_had_room(gauge, &gauge->settings))
            return true;
    }
    return false;
}

/* A child has only the thread that forked. */
void checkpoints_take(struct run *run)
{
    struct file_positions files = {0};
    flowgauge_probes_settle();
    fflush(NULL);
    if (requests >= 0 && __libc_single_threaded && !has_filled_what_was_lowered() &&
        note_positions(&files)) {
        while (!fork_and_wait()) {
            if (!restore_positions(&files) || !plan_read_changes(&run->plan, change_depth))
                _exit(NEXT_RUN);
            run->resumed_at = run->cycle;
        }
    }
    free(files.items);
}

void checkpoints_await_run(void)
{
    char request;
    if (requests < 0)
        return;
    for (size_t i = 0; i < flowgauge_gauges.count && i < MOST_GAUGES; i++)
        last_depths[i] = flowgauge_gauges.all[i]->settings.depth;
    puts("\nflowgauge-done");
    fflush(NULL);
    if (read(requests, &request, 1) == 1)
        _exit(NEXT_RUN);
}
