/* Verilator's command line for a configuration. */
#ifndef SIMULATE_BUILD_ARGUMENTS_H
#define SIMULATE_BUILD_ARGUMENTS_H

#include "config/config.h"

/* All of it but what to make and where, with no file list, variable or pattern left in it. `home`
 * holds our rtl/. */
bool verilator_arguments(const struct config *config, const char *home, struct strings *argv,
                         struct error *err);

/* The argument for NAME=VALUE. The caller frees it. */
char *verilator_parameter(const char *assignment) NEVER_NULL;

#endif
