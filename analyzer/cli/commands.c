#include "cli/command.h"

/* The Makefile lists the files command_<name>.c in COMMANDS. */
#define COMMAND(name) extern const struct command command_##name;
COMMANDS
#undef COMMAND

#define COMMAND(name) &command_##name,
const struct command *const commands[] = {COMMANDS NULL};
