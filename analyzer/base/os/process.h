/* Child processes, with no shell. Neither a child nor its children outlive us. */
#ifndef BASE_OS_PROCESS_H
#define BASE_OS_PROCESS_H

#include "base/error.h"
#include "base/text.h"

#include <sys/types.h>

struct process;

struct process_spec {
    const char *const *argv;  /* ends with NULL; argv[0] is looked up on PATH */
    const char *folder;       /* to work in, or NULL for ours */
    const char *const *unset; /* environment variables to drop; ends with NULL; optional */
    const char *stdout_path;  /* a file for standard output, which is otherwise captured too */
    bool needs_terminal;      /* stays in our process group, so that it can ask for a password */

    /* Both optional. The first gets each line that the child prints, and says whether it dealt
     * with it: such a line is left out of the result. The second is asked several times per second.
     */
    bool (*on_line)(void *context, const char *line);
    bool (*should_stop)(void *context);
    void *context;

    /* Optional, for a program that prints this line when it is done, and then waits for one on its
     * input to do it again. Between runs it is kept in `*waiting`, which is otherwise NULL. */
    const char *done_line;
    struct process **waiting;
};

struct process_result {
    int exit_code;      /* -1 if a signal ended it */
    int signal;         /* that signal, or 0 */
    bool stopped;       /* by us, after Ctrl-C or should_stop */
    struct text output; /* the start and the end of what it printed; the caller frees it */
};

/* Runs it to its end. False only if it could not start. To stop it, we send SIGTERM to it and
 * its children, and SIGKILL if they are still there some seconds later. What it leaves running
 * when it ends gets the same. */
bool process_run(const struct process_spec *spec, struct process_result *result, struct error *err);
/* Ends one that waits, if there is one. */
void process_dismiss(struct process *waiting);

#endif
