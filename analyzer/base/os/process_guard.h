/* For process.c. A guard is a forked process that starts one program and kills whatever that
 * leaves running. It outlives flowgauge, so it does so even after SIGKILL. */
#ifndef BASE_OS_PROCESS_GUARD_H
#define BASE_OS_PROCESS_GUARD_H

#include "base/os/process.h"

struct guarded_program {
    const struct process_spec *spec;
    const char *path;
    char **environment;
    int in, out, messages; /* its standard input, or -1; its output and error */
    int control_socket;    /* a socket; when our end of it closes, the program is stopped */
};

/* Gives the guard's id, or -1 with errno. Once the program's process group is empty, the guard
 * sends the program's wait status over the control socket, as an int, and ends. */
pid_t process_guard_start(const struct guarded_program *program);

#endif
