/* simulator PLAN [stay]: one run of the design, or with `stay`, one more for each line of input. It
 * exits with 0 once it has written its results, whatever became of the design. */
#include "checkpoints.h"
#include "design_inputs.h"
#include "fault.h"
#include "fifo/log_file.h"
#include "fifo/probe.h"
#include "model.h"
#include "results.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

struct fwrite_log {
    FILE *stream;
    const char *path;
};

/* The model's callbacks and signal handlers carry no context. */
static struct run run;
static struct fwrite_log *fwrite_logs;
static size_t fwrite_log_count;

static void configure_gauge(const char *path, struct gauge_plan *settings)
{
    const struct gauge_plan *planned = plan_gauge_settings(&run.plan, path);
    if (planned)
        *settings = *planned;
    else
        settings->log_path = "";
}

static void note_fwrite_log(const char *log_path, int descriptor)
{
    FILE *stream = model_file(descriptor);
    if (!stream)
        flowgauge_fault("%s: cannot open the log: %s; check its folder, or use writer = dpi, which "
                        "needs few open files",
                        log_path, strerror(errno));
    fwrite_logs = flowgauge_resize(fwrite_logs, fwrite_log_count + 1, sizeof *fwrite_logs);
    fwrite_logs[fwrite_log_count++] = (struct fwrite_log){stream, log_path};
}

static _Noreturn void conclude(const char *detail)
{
    flowgauge_probes_settle();
    log_files_close();
    for (size_t i = 0; i < fwrite_log_count; i++) {
        errno = EIO;
        if (fflush(fwrite_logs[i].stream) != 0 || ferror(fwrite_logs[i].stream))
            flowgauge_fault("%s: cannot write the log: %s; free some space, write to another disk "
                            "with -o, or log less",
                            fwrite_logs[i].path, strerror(errno));
    }
    for (size_t i = 0; i < run.plan.stream_count; i++)
        run.plan.streams[i].agent->end(&run.plan.streams[i]);
    results_write(&run, detail);
    if (!run.interrupted)
        checkpoints_await_run();
    exit(0);
}

void model_on_finish(void)
{
    if (!run.ending)
        run.ending = "finish";
}

void model_on_failure(const char *file, int line, const char *message)
{
    char detail[1024];
    if (file && file[0])
        snprintf(detail, sizeof detail, "%s:%d: %s", file, line, message);
    else
        snprintf(detail, sizeof detail, "%s", message);
    /* A watchdog that fires while we wait for surplus words is no fault of the design. */
    run.ending = run.drain_until ? "complete" : "failed";
    conclude(detail);
}

void model_on_missing_memory(const char *file)
{
    flowgauge_fault(
        "%s: the design reads this memory file with $readmem, but it is not there, and the "
        "memory would read as zeros; %s",
        file,
        file[0] == '/'
            ? "copy or link its folder to that path, from the machine that generated the design"
            : "set workdir in [design] to the folder that its path starts from");
}

static sim_time now(void)
{
    return run_now(&run);
}

static void note_interrupt(int number)
{
    (void)number;
    run.interrupted = true;
}

static void prepare_process(void)
{
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* Neither a reader that went away nor a size limit may cost us the logs. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stdout, NULL, _IOLBF, 0);

    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3)
        flowgauge_fault("this program is part of flowgauge; run 'flowgauge sim' instead");
    prepare_process();
    if (argc == 3)
        checkpoints_start();
    model_create();
    plan_read(&run.plan, argv[1]);
    model_allow_dump(run.plan.dumps);
    log_files_expect(run.plan.gauge_count);
    flowgauge_gauges.configure = configure_gauge;
    flowgauge_gauges.on_fwrite_opened = note_fwrite_log;
    flowgauge_gauges.now = now;

    design_inputs_start();
    run_to_end(&run);
    /* The logs of an interrupted run get no summary, so that nobody sizes by them unawares. */
    if (!run.plan.only_describe && strcmp(run.ending, "interrupted") != 0)
        model_run_final_blocks();
    conclude("");
}
