#include "cli/describe/describe.h"

#include "cli/command.h"

static void write_options(const struct command *command, const struct option_spec *options)
{
    for (; options && options->name; options++) {
        if (!command_takes(command, options))
            continue;
        const char *argument = options->argument ? options->argument : "";
        printf("            [%s]='%s'\n", options->name, argument);
        if (options->letter)
            printf("            [-%c]='%s'\n", options->letter, argument);
    }
}

/* The arms of a `case` on the command's name. The last is for a line that has none yet. */
void completion_write_commands(void)
{
    for (const struct command *const *command = commands; *command; command++) {
        printf("    %s)\n        operand='%s'\n        kinds='", (*command)->name,
               (*command)->operands);
        for (const char *const *kind = (*command)->finding_kinds; kind && *kind; kind++)
            printf("%s%s", *kind, kind[1] ? " " : "");
        puts("'\n        options=(");
        write_options(*command, (*command)->options);
        write_options(*command, common_options);
        puts("        )\n        ;;");
    }
    fputs("    *)\n        operand=COMMAND\n        commands='", stdout);
    for (const struct command *const *command = commands; *command; command++)
        printf("%s ", (*command)->name);
    puts("help'\n        options=([--help]='' [--version]='')\n        ;;");
}
