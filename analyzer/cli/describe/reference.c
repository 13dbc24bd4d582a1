#include "cli/describe/describe.h"

#include "cli/help.h"
#include "config/settings.h"

#include <string.h>

/* The texts of --help are plain, so what Markdown would read as a mark is escaped. */
static void write_plain(const char *text)
{
    for (const char *at = text; *at; at++) {
        if (strchr("\\`*<|", *at))
            putchar('\\');
        putchar(*at);
    }
}

static void write_options(const struct option_spec *options)
{
    if (options)
        puts("\n| Option | Meaning |\n|---|---|");
    for (; options && options->name; options++) {
        fputs("| ", stdout);
        if (options->letter)
            printf("`-%c`, ", options->letter);
        printf("`%s%s", options->name, options->argument ? " " : "");
        for (const char *at = options->argument; at && *at; at++)
            printf("%s%c", *at == '|' ? "\\" : "", *at);
        fputs("` | ", stdout);
        write_plain(options->help);
        puts(" |");
    }
}

void reference_write_commands(void)
{
    for (const struct command *const *each = commands; *each; each++) {
        const struct command *command = *each;
        printf("\n## %s\n\n`flowgauge %s %s`: ", command->name, command->name, command->operands);
        write_plain(command->summary);
        puts(".");
        if (command->details) {
            putchar('\n');
            write_plain(command->details);
            putchar('\n');
        }
        write_options(command->options);
        for (const char *const *name = command->lacks; name && *name; name++)
            printf("%s`%s`%s", name == command->lacks ? "\nIt lacks " : "", *name,
                   name[1] ? ", " : ".\n");
    }
}

void reference_write_common_options(void)
{
    write_options(common_options);
}

void reference_write_exit_codes(void)
{
    puts("\n| Exit code | Meaning |\n|---|---|");
    for (int code = 0; help_exit_codes[code]; code++) {
        printf("| %d | ", code);
        write_plain(help_exit_codes[code]);
        puts(" |");
    }
}

void reference_write_keys(const char *section)
{
    puts("| Key and default | Meaning |\n|---|---|");
    for (const struct setting *setting = setting_table; setting->key; setting++) {
        if (!setting->help || strcmp(setting->section, section) != 0)
            continue;
        printf("| `%s`", setting->key);
        if (setting->by_default)
            printf(" (%s)", setting->by_default);
        for (const struct setting *next = setting + 1; next->key && !next->help; next++)
            printf(", `%s`", next->key);
        printf(" | %s |\n", setting->help);
    }
}
