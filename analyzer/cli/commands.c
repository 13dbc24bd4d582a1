#include "cli/command.h"

#include <string.h>

extern const struct command command_init, command_sim, command_minimize, command_report,
    command_watch, command_size, command_ops, command_shapes, command_ipu, command_trace;

const struct command *const commands[] = {
    &command_init, &command_sim, &command_minimize, &command_report, &command_watch,
    &command_size, &command_ops, &command_shapes,   &command_ipu,    &command_trace,
    NULL,
};

bool command_takes(const struct command *command, const struct option_spec *option)
{
    for (const char *const *name = command ? command->lacks : NULL; name && *name; name++)
        if (strcmp(*name, option->name) == 0)
            return false;
    return true;
}
