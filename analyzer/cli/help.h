/* --help, made from the command and option tables. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

/* What each exit code means, from 0 on. Ends with NULL. */
extern const char *const help_exit_codes[];

void help_write_overview(const struct terminal *terminal);
void help_write_command(const struct terminal *terminal, const struct command *command);

#endif
