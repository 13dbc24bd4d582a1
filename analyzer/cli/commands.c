#include "cli/command.h"

extern const struct command command_init, command_sim, command_minimize, command_report,
    command_watch, command_size, command_ops, command_shapes, command_ipu, command_trace;

const struct command *const commands[] = {
    &command_init, &command_sim, &command_minimize, &command_report, &command_watch,
    &command_size, &command_ops, &command_shapes,   &command_ipu,    &command_trace,
    NULL,
};
