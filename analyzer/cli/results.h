/* Delivers a finished report as the common options ask. */
#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H

#include "cli/command.h"

/* To the output folder, if there is one. */
bool results_save(const struct invocation *invocation, struct report *report, struct error *err);
/* To standard output. */
bool results_print(const struct invocation *invocation, struct report *report, struct error *err);

#endif
