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

struct child {
    const struct process_spec *spec;
    struct process_result *result;
    pid_t guard;
    int messages, control_socket;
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
    if (!child->result->stopped &&
        (interrupt_signal() || (spec->should_stop && spec->should_stop(spec->context)))) {
        child->result->stopped = true;
        shutdown(child->control_socket, SHUT_WR);
    }
}

/* Reads until the guard reports and the pipe is empty: a daemon may never close the pipe. */
static void read_messages(struct child *child)
{
    struct pollfd sources[] = {{.fd = child->control_socket, .events = POLLIN},
                               {.fd = child->messages, .events = POLLIN}};
    for (;; stop_if_asked(child)) {
        if (poll(sources, COUNT_OF(sources), POLL_MILLISECONDS) <= 0)
            continue;
        if (!sources[1].revents)
            break;
        char bytes[4096];
        ssize_t length = read(child->messages, bytes, sizeof bytes);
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

static void follow(struct child *child)
{
    int status = SIGKILL, sent;
    read_messages(child);
    while (waitpid(child->guard, &status, 0) < 0 && errno == EINTR)
        continue;
    if (read(child->control_socket, &sent, sizeof sent) == sizeof sent)
        status = sent;
    child->result->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    child->result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static bool run_program(const struct process_spec *spec, const char *path, int out,
                        struct process_result *result, struct error *err)
{
    int messages[2] = {-1, -1}, control_socket[2] = {-1, -1};
    char **environment = environment_without(spec->unset);
    pid_t guard = -1;
    if (pipe2(messages, O_CLOEXEC) == 0 &&
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, control_socket) == 0)
        guard = process_guard_start(&(struct guarded_program){
            spec, path, environment, out >= 0 ? out : messages[1], messages[1], control_socket[1]});
    int code = errno;
    free(environment);
    close(messages[1]);
    close(control_socket[1]);
    if (guard > 0)
        follow(
            &(struct child){spec, result, guard, messages[0], .control_socket = control_socket[0]});
    close(messages[0]);
    close(control_socket[0]);
    return guard > 0 || error_system(err, "run it", path, code);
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
