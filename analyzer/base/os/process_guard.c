/* All of this runs after a fork in a threaded program, so it allocates nothing. */
#include "base/os/process_guard.h"

#include "base/progress.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_SECONDS = 5, CANNOT_START = 127, EARLY_DESCRIPTORS = 32 };

struct child {
    pid_t program;
    pid_t all; /* its process group, negated, or else the program alone */
    int status;
    bool has_ended;
};

static _Noreturn void exit_cannot_start(int messages)
{
    static const char complaint[] = "the program could not be started\n";
    ssize_t ignored = write(messages, complaint, sizeof complaint - 1);
    (void)ignored;
    _exit(CANNOT_START);
}

static _Noreturn void exec_program(const struct guarded_program *program, pid_t group)
{
    const struct process_spec *spec = program->spec;
    sigset_t none;
    setpgid(0, group);
    signal(SIGTERM, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM); /* should the guard itself be killed */
    int in = program->in >= 0 ? program->in : open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (dup2(in, STDIN_FILENO) >= 0 && dup2(program->out, STDOUT_FILENO) >= 0 &&
        dup2(program->messages, STDERR_FILENO) >= 0 &&
        (!spec->folder || chdir(spec->folder) == 0)) {
        if (spec->waiting) /* It would hold open what we inherited, such as make's pipes. */
            closefrom(STDERR_FILENO + 1);
        execve(program->path, (char *const *)spec->argv, program->environment);
    }
    exit_cannot_start(STDERR_FILENO);
}

/* Closes inherited pipes, whose readers would never see end of file. Folder locks (low descriptors)
 * stay open, so that no later run starts in a folder where this program may still write. */
static void keep_control_socket_and_locks(int control_socket)
{
    dup2(control_socket, STDIN_FILENO);
    for (int fd = STDIN_FILENO + 1; fd < EARLY_DESCRIPTORS; fd++) {
        struct stat status;
        if (fstat(fd, &status) == 0 && !S_ISDIR(status.st_mode))
            close(fd);
    }
    closefrom(EARLY_DESCRIPTORS);
}

/* Collects the children that have exited. True if any is still running. */
static bool reap(struct child *child)
{
    int status;
    pid_t ended;
    while ((ended = waitpid(child->all, &status, WNOHANG)) > 0) {
        if (ended == child->program) {
            child->status = status;
            child->has_ended = true;
        }
    }
    return ended == 0;
}

/* flowgauge's process id. It is static because a signal handler takes no argument. */
static pid_t creator;

/* Forwards SIGTERM to flowgauge, which stops the program. Any signal also ends wait_event. */
static void forward_signal(int number)
{
    if (number != SIGCHLD && getppid() == creator)
        kill(creator, number);
}

/* Waits until a process ends, the time is up, or `fd` closes. True only if `fd` closed. */
static bool wait_event(int fd, const struct timespec *longest)
{
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGCHLD);
    sigdelset(&blocked, SIGTERM);
    return ppoll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, longest, &blocked) > 0;
}

static bool stop_with(struct child *child, int number)
{
    static const struct timespec poll_interval = {.tv_nsec = 50000000};
    double deadline = progress_clock() + GRACE_SECONDS;
    if (reap(child))
        kill(child->all, number);
    while (reap(child)) {
        if (progress_clock() > deadline)
            return false;
        wait_event(-1, &poll_interval);
    }
    return true;
}

static _Noreturn void guard(const struct guarded_program *program, pid_t parent)
{
    creator = parent;
    pid_t group = program->spec->needs_terminal ? getpgrp() : 0;
    /* Its own process group and name keep signals meant for flowgauge away from it. */
    setpgid(0, 0);
    syscall(SYS_prctl, PR_SET_NAME, "fg-guard"); /* A sanitizer's prctl would take a lock. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    struct sigaction action = {.sa_handler = forward_signal};
    sigaction(SIGCHLD, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct child child = {.program = _Fork(), .status = SIGKILL};
    if (child.program == 0)
        exec_program(program, group);
    if (child.program < 0)
        exit_cannot_start(program->messages);
    setpgid(child.program, group); /* as the program does: either may come first */
    child.all = group ? child.program : -child.program;
    keep_control_socket_and_locks(program->control_socket);

    while (reap(&child) && !child.has_ended && !wait_event(STDIN_FILENO, NULL))
        continue;
    if (!stop_with(&child, SIGTERM))
        stop_with(&child, SIGKILL);
    _exit(write(STDIN_FILENO, &child.status, sizeof child.status) < 0);
}

pid_t process_guard_start(const struct guarded_program *program)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
#ifdef __SANITIZE_THREAD__ /* which must see the fork, to let go of its locks */
    pid_t parent = getpid(), pid = fork();
#else
    pid_t parent = getpid(), pid = _Fork();
#endif
    if (pid == 0)
        guard(program, parent);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pid;
}
