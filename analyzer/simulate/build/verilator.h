/* Running Verilator on a configuration. */
#ifndef SIMULATE_BUILD_VERILATOR_H
#define SIMULATE_BUILD_VERILATOR_H

#include "config/config.h"

/* Start it zeroed, and free the text. */
struct verilator_warnings {
    size_t count, quoted;
    struct text on_gauge_ports; /* the first few, each after a newline */
};

/* Its whole command line but for what to make and where. `home` holds our rtl/. */
bool verilator_arguments(const struct config *config, const char *home, struct strings *argv,
                         struct error *err);

/* Runs a step of the build in `folder`, and keeps what it printed in `log_path`. A failure's
 * message quotes the errors. `warnings` may be NULL. */
bool verilator_run_step(const struct strings *argv, const char *folder, const char *log_path,
                        struct verilator_warnings *warnings, struct error *err);

/* Fails if a step that ended well left no file `name` in `objects`. */
bool verilator_check_made(const char *tool, const char *objects, const char *name,
                          struct error *err);
bool verilator_is_c_source(const char *path);

/* The files that it read, from the list that it wrote in `objects`. `folder` is where it ran. */
bool verilator_list_inputs(const char *objects, const char *folder, struct strings *inputs,
                           struct error *err);

#endif
