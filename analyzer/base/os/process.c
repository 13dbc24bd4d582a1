#include "base/os/process.h"

#include "base/os/interrupt.h"
#include "base/os/path.h"
#include "base/os/process_guard.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 50, KEPT_BYTES = 64 * 1024 };

struct process {
    pid_t guard;
    int input, messages, control_socket;
};

/* One run of it. */
struct child {
    const struct process_spec *spec;
    struct process_result *result;
    const struct process *process;
    struct text line, tail;
    bool is_done;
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

static void finish_line(struct child *child)
{
    const struct process_spec *spec = child->spec;
    if (spec->waiting && strcmp(text_string(&child->line), spec->done_line) == 0) {
        child->is_done = !child->result->stopped;
    } else if (!spec->on_line || !spec->on_line(spec->context, text_string(&child->line))) {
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
    if (!child->result->stopped &&
        (interrupt_signal() || (spec->should_stop && spec->should_stop(spec->context)))) {
        child->result->stopped = true;
        shutdown(child->process->input, SHUT_WR);
        shutdown(child->process->control_socket, SHUT_WR);
    }
}

/* Reads until the guard reports and the pipe is empty: a daemon may never close the pipe. */
static void read_messages(struct child *child)
{
    struct pollfd sources[] = {{.fd = child->process->control_socket, .events = POLLIN},
                               {.fd = child->process->messages, .events = POLLIN}};
    for (; !child->is_done; stop_if_asked(child)) {
        if (poll(sources, COUNT_OF(sources), POLL_MILLISECONDS) <= 0)
            continue;
        if (!sources[1].revents)
            break;
        char bytes[4096];
        ssize_t length = read(child->process->messages, bytes, sizeof bytes);
        if (length > 0)
            take_output(child, bytes, (size_t)length);
        else
            sources[1].fd = -1;
    }
    if (child->line.length)
        finish_line(child);
    text_append(&child->result->output, text_string(&child->tail));
    text_free(&child->line);
    text_free(&child->tail);
}

static void process_free(struct process *process)
{
    close(process->input);
    close(process->messages);
    close(process->control_socket);
    free(process);
}

static void collect(struct process *process, struct process_result *result)
{
    int status = SIGKILL, sent;
    while (waitpid(process->guard, &status, 0) < 0 && errno == EINTR)
        continue;
    if (read(process->control_socket, &sent, sizeof sent) == sizeof sent)
        status = sent;
    result->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    process_free(process);
}

static bool open_socket(int ends[2])
{
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
}

static struct process *start_program(const struct process_spec *spec, const char *path, int out,
                                     struct error *err)
{
    int input[2] = {-1, -1}, messages[2] = {-1, -1}, control_socket[2] = {-1, -1};
    char **environment = environment_without(spec->unset);
    pid_t guard = -1;
    if (pipe2(messages, O_CLOEXEC) == 0 && open_socket(control_socket) &&
        (!spec->waiting || open_socket(input)))
        guard = process_guard_start(&(struct guarded_program){spec, path, environment, input[1],
                                                              out >= 0 ? out : messages[1],
                                                              messages[1], control_socket[1]});
    int code = errno;
    free(environment);
    close(input[1]);
    close(messages[1]);
    close(control_socket[1]);
    struct process *process = mem_duplicate(
        &(struct process){guard, input[0], messages[0], control_socket[0]}, 1, sizeof *process);
    if (guard > 0)
        return process;
    process_free(process);
    error_system(err, "run it", path, code);
    return NULL;
}

static struct process *start(const struct process_spec *spec, struct error *err)
{
    char *found = path_of_program(spec->argv[0]);
    if (!found) {
        error_set(err, "the program '%s' was not found; install it, or add its folder to PATH",
                  spec->argv[0]);
        return NULL;
    }
    char *here = path_absolute("."), *program = path_join(here, found);
    struct process *process = NULL;
    int out = -1;
    if (spec->stdout_path)
        out = open(spec->stdout_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (spec->stdout_path && out < 0)
        error_system(err, "write it", spec->stdout_path, errno);
    else
        process = start_program(spec, program, out, err);
    if (out >= 0)
        close(out);
    free(program);
    free(here);
    free(found);
    return process;
}

bool process_run(const struct process_spec *spec, struct process_result *result, struct error *err)
{
    struct process *process = spec->waiting ? *spec->waiting : NULL;
    *result = (struct process_result){.exit_code = -1};
    if (process)
        send(process->input, "\n", 1, MSG_NOSIGNAL); /* If it has ended, its guard says how. */
    else if (!(process = start(spec, err)))
        return false;
    struct child child = {spec, result, .process = process};
    read_messages(&child);
    if (child.is_done)
        result->exit_code = 0;
    else
        collect(process, result);
    if (spec->waiting)
        *spec->waiting = child.is_done ? process : NULL;
    return true;
}

void process_dismiss(struct process *waiting)
{
    if (!waiting)
        return;
    shutdown(waiting->input, SHUT_WR);
    shutdown(waiting->control_socket, SHUT_WR);
    collect(waiting, &(struct process_result){0});
}
