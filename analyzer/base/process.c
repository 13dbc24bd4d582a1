#include "base/process.h"

#include "base/interrupt.h"
#include "base/path.h"
#include "base/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { POLL_MILLISECONDS = 50, GRACE_SECONDS = 5, KEPT_BYTES = 64 * 1024, CANNOT_START = 127 };

struct child {
    const struct process_spec *spec;
    struct process_result *result;
    pid_t pid;
    double stop_time;
    struct text line, tail;
};

static char **environment_without(const char *const *unset)
{
    char **kept = NULL;
    size_t count = 0;
    for (char **entry = environ; *entry; entry++) {
        bool dropped = false;
        for (const char *const *name = unset; name && *name; name++)
            dropped |= string_starts_with(*entry, *name) && (*entry)[strlen(*name)] == '=';
        if (!dropped)
            *ARRAY_PUSH(kept, count) = *entry;
    }
    *ARRAY_PUSH(kept, count) = NULL;
    return kept;
}

/* Between fork and exec in a threaded program, so it allocates nothing. */
static _Noreturn void become_child(const struct process_spec *spec, const char *program,
                                   char **environment, int out, int messages)
{
    if (!spec->needs_terminal)
        setpgid(0, 0);
    signal(SIGTERM, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (dup2(nothing, STDIN_FILENO) >= 0 && dup2(out, STDOUT_FILENO) >= 0 &&
        dup2(messages, STDERR_FILENO) >= 0 && (!spec->folder || chdir(spec->folder) == 0))
        execve(program, (char *const *)spec->argv, environment);
    static const char complaint[] = "the program could not be started\n";
    ssize_t ignored = write(messages, complaint, sizeof complaint - 1);
    (void)ignored;
    _exit(CANNOT_START);
}

static void finish_line(struct child *child)
{
    const struct process_spec *spec = child->spec;
    if (!spec->on_line || !spec->on_line(spec->context, text_string(&child->line))) {
        struct text *head = &child->result->output, *tail = &child->tail;
        text_format(head->length < KEPT_BYTES ? head : tail, "%s\n", text_string(&child->line));
        if (tail->length > (size_t)2 * KEPT_BYTES) {
            memmove(tail->data, tail->data + tail->length - KEPT_BYTES, KEPT_BYTES + 1);
            tail->length = KEPT_BYTES;
        }
    }
    text_clear(&child->line);
}

static void take_output(struct child *child, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] != '\n')
            text_append_bytes(&child->line, &bytes[i], 1);
        if (bytes[i] == '\n' || child->line.length >= KEPT_BYTES)
            finish_line(child);
    }
}

static void stop_if_asked(struct child *child)
{
    const struct process_spec *spec = child->spec;
    pid_t target = spec->needs_terminal ? child->pid : -child->pid;
    if (child->result->stopped) {
        if (progress_clock() - child->stop_time > GRACE_SECONDS)
            kill(target, SIGKILL);
    } else if (interrupt_signal() || (spec->should_stop && spec->should_stop(spec->context))) {
        child->result->stopped = true;
        child->stop_time = progress_clock();
        kill(target, SIGTERM);
    }
}

/* Reads until the pipe closes, or the child is gone and only what it left running holds it open. */
static void follow(struct child *child, int messages)
{
    int status = 0;
    bool reaped = false;
    for (;;) {
        struct pollfd waiting = {.fd = messages, .events = POLLIN};
        if (poll(&waiting, 1, reaped ? 0 : POLL_MILLISECONDS) > 0) {
            char bytes[4096];
            ssize_t length = read(messages, bytes, sizeof bytes);
            if (length <= 0)
                break;
            take_output(child, bytes, (size_t)length);
        } else if (reaped) {
            break;
        } else {
            reaped = waitpid(child->pid, &status, WNOHANG) == child->pid;
        }
        if (!reaped)
            stop_if_asked(child);
    }
    while (!reaped && waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    if (child->line.length)
        finish_line(child);
    text_append(&child->result->output, text_string(&child->tail));
    text_free(&child->line);
    text_free(&child->tail);
    child->result->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    child->result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static bool run_program(const struct process_spec *spec, const char *program, int out,
                        struct process_result *result, struct error *err)
{
    int messages[2];
    if (pipe2(messages, O_CLOEXEC) != 0)
        return error_system(err, "run it", program, errno);
    char **environment = environment_without(spec->unset);
    struct child child = {.spec = spec, .result = result, .pid = fork()};
    int code = errno;
    if (child.pid == 0)
        become_child(spec, program, environment, out >= 0 ? out : messages[1], messages[1]);
    free(environment);
    close(messages[1]);
    if (child.pid > 0) {
        if (!spec->needs_terminal)
            setpgid(child.pid, child.pid); /* as the child does: either may come first */
        follow(&child, messages[0]);
    }
    close(messages[0]);
    return child.pid > 0 || error_system(err, "run it", program, code);
}

bool process_run(const struct process_spec *spec, struct process_result *result, struct error *err)
{
    *result = (struct process_result){.exit_code = -1};
    char *found = path_of_program(spec->argv[0]);
    if (!found)
        return error_set(err,
                         "the program '%s' was not found; install it, or add its folder to PATH",
                         spec->argv[0]);
    char *here = path_absolute("."), *program = path_join(here, found);
    int out = -1;
    if (spec->stdout_path)
        out = open(spec->stdout_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool ok = spec->stdout_path && out < 0 ? error_system(err, "write it", spec->stdout_path, errno)
                                           : run_program(spec, program, out, result, err);
    if (out >= 0)
        close(out);
    free(program);
    free(here);
    free(found);
    return ok;
}
