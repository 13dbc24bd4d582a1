#include "cli/describe/describe.h"

#include "cli/help.h"

#include <string.h>

/* Plain - ' and ` would be set as typographers' signs, which a shell does not take. */
static void write_escaped(const char *text)
{
    static const char signs[] = "-'`\\\"~^";
    static const char *const escapes[] = {"\\-",   "\\(aq", "\\(ga", "\\e",
                                          "\\(dq", "\\(ti", "\\(ha"};
    for (const char *at = text; *at; at++) {
        const char *sign = strchr(signs, *at);
        if (sign) {
            fputs(escapes[sign - signs], stdout);
        } else if (*at == '\n') {
            fputs("\n.PP\n\\&", stdout);
        } else if (string_starts_with(at, "µ")) {
            fputs("\\(mc", stdout);
            at += strlen("µ") - 1;
        } else {
            putchar(*at);
        }
    }
}

static void write_line(const char *text, const char *ending)
{
    fputs("\\&", stdout); /* or a leading full stop would make it a request */
    write_escaped(text);
    puts(ending);
}

static void write_in_font(char font, const char *text)
{
    printf("\\f%c", font);
    write_escaped(text);
    fputs("\\fR", stdout);
}

static void write_options(const struct option_spec *options)
{
    for (; options && options->name; options++) {
        puts(".TP");
        if (options->letter)
            printf("\\fB\\-%c\\fR, ", options->letter);
        write_in_font('B', options->name);
        if (options->argument) {
            putchar(' ');
            write_in_font('I', options->argument);
        }
        putchar('\n');
        write_line(options->help, ".");
    }
}

static void write_command(const struct command *command)
{
    printf(".SS \"%s ", command->name);
    write_escaped(command->operands);
    puts("\"");
    write_line(command->summary, ".");
    if (command->details)
        write_line(command->details, "");
    write_options(command->options);
    for (const char *const *name = command->lacks; name && *name; name++) {
        if (name == command->lacks)
            puts(".PP\nIt lacks");
        write_in_font('B', *name);
        puts(name[1] ? "," : ".");
    }
    for (const char *const *kind = command->finding_kinds; kind && *kind; kind++) {
        if (kind == command->finding_kinds)
            puts(".PP\nFinding kinds:");
        write_in_font('B', *kind);
        puts(kind[1] ? "," : ".");
    }
    struct strings examples = {0};
    strings_split(&examples, command->examples, "\n");
    puts(".PP\nExamples:\n.RS\n.EX");
    for (size_t i = 0; i < examples.count; i++)
        write_line(examples.items[i], "");
    puts(".EE\n.RE");
    strings_free(&examples);
}

void manual_write_synopsis(void)
{
    for (const struct command *const *command = commands; *command; command++) {
        printf("\\fBflowgauge %s\\fR ", (*command)->name);
        write_in_font('I', (*command)->operands);
        puts(" [\\fIOPTIONS\\fR]");
    }
}

void manual_write_commands(void)
{
    for (const struct command *const *command = commands; *command; command++)
        write_command(*command);
}

void manual_write_common_options(void)
{
    write_options(common_options);
}

void manual_write_exit_codes(void)
{
    for (int code = 0; help_exit_codes[code]; code++) {
        printf(".TP\n.B %d\n", code);
        write_line(help_exit_codes[code], ".");
    }
}
