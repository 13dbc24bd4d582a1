#include "cli/help.h"

#include <stdlib.h>

enum { COMMAND_COLUMN = 12, OPTION_COLUMN = 28 };

const char *const help_exit_codes[] = {
    "Done, with or without findings",
    "The design failed, or a --fail-on finding occurred",
    "Bad usage, configuration or input, or output that could not be written",
    NULL,
};

static void write_heading(const struct terminal *terminal, const char *heading)
{
    fputc('\n', terminal->out);
    terminal_wrap(terminal, INK_BOLD, 0, 0, heading);
}

static void write_entry(const struct terminal *terminal, int column, const char *term,
                        const char *meaning)
{
    int used = fprintf(terminal->out, "  %-*s ", column - 3, term);
    terminal_wrap(terminal, INK_PLAIN, (size_t)MAX(used, 0), (size_t)column, meaning);
}

static void write_options(const struct terminal *terminal, const char *heading,
                          const struct option_spec *options, const struct command *command)
{
    if (options)
        write_heading(terminal, heading);
    for (; options && options->name; options++) {
        if (!command_takes(command, options))
            continue;
        struct text term = {0};
        if (options->letter)
            text_format(&term, "-%c, ", options->letter);
        text_format(&term, "%s %s", options->name, options->argument ? options->argument : "");
        write_entry(terminal, OPTION_COLUMN, text_string(&term), options->help);
        text_free(&term);
    }
}

void help_write_overview(const struct terminal *terminal)
{
    fputs("flowgauge finds how deep each FIFO must be, where the cycles go, and where the memory "
          "goes.\n"
          "\nUsage: flowgauge COMMAND [ARGUMENTS] [OPTIONS]\n",
          terminal->out);
    write_heading(terminal, "Commands");
    for (const struct command *const *command = commands; *command; command++)
        write_entry(terminal, COMMAND_COLUMN, (*command)->name, (*command)->summary);
    write_options(terminal, "Common options", common_options, NULL);
    write_heading(terminal, "Exit codes");
    for (int code = 0; help_exit_codes[code]; code++)
        write_entry(terminal, COMMAND_COLUMN, (char[]){(char)('0' + code), '\0'},
                    help_exit_codes[code]);
    fputs("\nStart with 'flowgauge sim enriched'. 'flowgauge COMMAND --help' has examples.\n",
          terminal->out);
}

void help_write_command(const struct terminal *terminal, const struct command *command)
{
    fprintf(terminal->out, "%s.\n\nUsage: flowgauge %s %s [OPTIONS]\n", command->summary,
            command->name, command->operands);
    if (command->details) {
        fputc('\n', terminal->out);
        terminal_wrap(terminal, INK_PLAIN, 0, 0, command->details);
    }
    struct strings examples = {0};
    strings_split(&examples, command->examples, "\n");
    write_heading(terminal, "Examples");
    for (size_t i = 0; i < examples.count; i++)
        fprintf(terminal->out, "  %s\n", examples.items[i]);
    strings_free(&examples);
    write_options(terminal, "Options", command->options, command);
    write_options(terminal, "Common options", common_options, command);

    struct text kinds = {0};
    for (const char *const *kind = command->finding_kinds; kind && *kind; kind++)
        text_format(&kinds, "%s%s", kinds.length ? ", " : "", *kind);
    if (kinds.length) {
        write_heading(terminal, "Finding kinds");
        fputs("  ", terminal->out);
        terminal_wrap(terminal, INK_PLAIN, 2, 2, kinds.data);
    }
    text_free(&kinds);
}
