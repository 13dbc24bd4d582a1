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

static _Noreturn void give_up(int messages)
{
    static const char complaint[] = "the program could not be started\n";
    ssize_t ignored = write(messages, complaint, sizeof complaint - 1);
    (void)ignored;
    _exit(CANNOT_START);
}

static _Noreturn void become_program(const struct guarded_program *program, pid_t group)
{
    const struct process_spec *spec = program->spec;
    sigset_t none;
    setpgid(0, group);
    signal(SIGTERM, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM); /* should the guard itself be killed */
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (dup2(nothing, STDIN_FILENO) >= 0 && dup2(program->out, STDOUT_FILENO) >= 0 &&
        dup2(program->messages, STDERR_FILENO) >= 0 && (!spec->folder || chdir(spec->folder) == 0))
        execve(program->path, (char *const *)spec->argv, program->environment);
    give_up(program->messages);
}

/* A pipe that we kept open would never end for its reader. The folders' locks, which are taken
 * early, stay: so no later run starts in a folder where this program may still write. */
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

/* Collects those that have ended, and says whether any is left. */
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

/* A signal handler has no context. */
static pid_t creator;

/* A request to stop is for flowgauge, which then stops the program. Any signal ends a doze. */
static void pass_on(int number)
{
    if (number != SIGCHLD && getppid() == creator)
        kill(creator, number);
}

/* Until a process ends, the time is up, or `fd` closes, which alone gives true. */
static bool wait_event(int fd, const struct timespec *longest)
{
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGCHLD);
    sigdelset(&blocked, SIGTERM);
    return ppoll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, longest, &blocked) > 0;
}

static bool end_by(struct child *child, int number)
{
    static const struct timespec nap = {.tv_nsec = 50000000};
    double deadline = progress_clock() + GRACE_SECONDS;
    if (reap(child))
        kill(child->all, number);
    while (reap(child)) {
        if (progress_clock() > deadline)
            return false;
        wait_event(-1, &nap);
    }
    return true;
}

static _Noreturn void guard(const struct guarded_program *program, pid_t parent)
{
    creator = parent;
    pid_t group = program->spec->needs_terminal ? getpgrp() : 0;
    /* A group and a name of its own, so that a signal meant for flowgauge passes it by. */
    setpgid(0, 0);
    syscall(SYS_prctl, PR_SET_NAME, "fg-guard"); /* A sanitizer's prctl would take a lock. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    struct sigaction action = {.sa_handler = pass_on};
    sigaction(SIGCHLD, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct child child = {.program = _Fork(), .status = SIGKILL};
    if (child.program == 0)
        become_program(program, group);
    if (child.program < 0)
        give_up(program->messages);
    setpgid(child.program, group); /* as the program does: either may come first */
    child.all = group ? child.program : -child.program;
    keep_control_socket_and_locks(program->control_socket);

    while (reap(&child) && !child.has_ended && !wait_event(STDIN_FILENO, NULL))
        continue;
    if (!end_by(&child, SIGTERM))
        end_by(&child, SIGKILL);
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
