#include "checkpoints.h"

#include "fault.h"
#include "fifo/probe.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_GAUGES = 1 << 20, MOST_CHECKPOINTS = 32 };

static int requests = -1;
static struct {
    bool has_request;                  /* so a process that ends hands the run to its parent */
    uint64_t last_depths[MOST_GAUGES]; /* of the run before */
} * shared;                            /* by all the processes */

/* True in the child, and if there can be none. False once the child hands back a run. */
static bool fork_and_wait(void)
{
    int status = 0;
    pid_t child = fork();
    if (child <= 0) {
        shared->has_request = false;
        return true;
    }
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFSIGNALED(status)) {
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    if (!shared->has_request)
        _exit(WEXITSTATUS(status));
    return false;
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

/* The constructors of the design's own C++ have run by now. What they opened or started could not
 * be shared, and there is then only one run. */
void checkpoints_start(void)
{
    struct file_positions files = {0};
    pid_t first = getpid();
    if (__libc_single_threaded && note_positions(&files) && !files.count) {
        requests = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
        shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    }
    free(files.items);
    if (!freopen("/dev/null", "r", stdin))
        flowgauge_fault("the simulator cannot open /dev/null: %s", strerror(errno));
    while (requests >= 0 && shared != MAP_FAILED && !fork_and_wait())
        continue;
    if (getpid() == first)
        requests = -1;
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
    struct gauge *gauge = flowgauge_gauge_at(planned->path);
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
        bool was_deeper = !shared->last_depths[i] || shared->last_depths[i] > gauge->settings.depth;
        if (was_deeper && !has_had_room(gauge, &gauge->settings))
            return true;
    }
    return false;
}

/* A child has only the thread that forked. */
void checkpoints_take(struct run *run)
{
    static size_t taken; /* by this process and its ancestors */
    struct file_positions files = {0};
    flowgauge_probes_settle();
    fflush(NULL);
    if (requests >= 0 && taken < MOST_CHECKPOINTS && __libc_single_threaded &&
        !has_filled_what_was_lowered() && note_positions(&files)) {
        taken++;
        while (!fork_and_wait()) {
            if (!restore_positions(&files) || !plan_read_changes(&run->plan, change_depth))
                _exit(0);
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
        shared->last_depths[i] = flowgauge_gauges.all[i]->settings.depth;
    puts("\nflowgauge-done");
    fflush(NULL);
    if ((shared->has_request = read(requests, &request, 1) == 1))
        _exit(0);
}
