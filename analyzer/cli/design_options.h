/* What sim and minimize share: CONFIG, --set and the default output folder. */
#ifndef CLI_DESIGN_OPTIONS_H
#define CLI_DESIGN_OPTIONS_H

#include "cli/command.h"
#include "simulate/run/testbench.h"

#define OPTION_SET                                                            \
    {                                                                         \
        "--set", "SECTION.KEY=VALUE",                                         \
            "Set a key of the configuration for this run; may be repeated", 0 \
    }

#define OPTION_FOLDING                                                                            \
    {                                                                                             \
        "--folding", "FILE", "Merge the depths into a copy of this FINN folding configuration", 0 \
    }

/* Whatever happens, the caller closes the testbench and then frees the configuration. */
bool design_open(struct invocation *invocation, struct config *config, struct testbench *bench,
                 struct error *err);
/* Adds the notes on how the design was driven and watched. */
void design_conclude(const struct testbench *bench, struct report *report);

#endif
