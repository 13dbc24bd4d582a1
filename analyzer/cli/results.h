/* Delivers a finished report as the common options ask. */
#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H

#include "base/os/folder_lock.h"
#include "cli/command.h"

/* Locks the output folder until it is released. A command that works there reserves it first, so
 * that no other run comes between its logs and its report. */
bool results_reserve(struct invocation *invocation, enum folder_lock_patience patience,
                     struct error *err);
void results_release(struct invocation *invocation);

/* To the output folder, if there is one, which it reserves. */
bool results_save(struct invocation *invocation, struct report *report, struct error *err);
/* To standard output. */
bool results_print(const struct invocation *invocation, struct report *report, struct error *err);

#endif
