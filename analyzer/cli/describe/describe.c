/* describe TEMPLATE CONFIGURATION...: prints the template with its @MARKS@ filled in. */
#include "cli/describe/describe.h"

#include "base/input/input.h"
#include "base/os/output.h"

#include <string.h>

enum { LARGEST_TEMPLATE = 1 << 20 };

static const struct {
    const char *mark;
    void (*write)(void);
} parts[] = {
    {"@SYNOPSIS@\n", manual_write_synopsis},
    {"@COMMANDS@\n", manual_write_commands},
    {"@COMMON_OPTIONS@\n", manual_write_common_options},
    {"@EXIT_CODES@\n", manual_write_exit_codes},
    {"@COMPLETION_TABLE@\n", completion_write_commands},
    {"@REFERENCE_COMMANDS@\n", reference_write_commands},
    {"@REFERENCE_COMMON_OPTIONS@\n", reference_write_common_options},
    {"@REFERENCE_EXIT_CODES@\n", reference_write_exit_codes},
};

/* Writes what the mark at `at` stands for, or else one character. Returns where to go on. */
static const char *write_next(const char *at, char **configurations)
{
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (string_starts_with(at, parts[i].mark)) {
            parts[i].write();
            return at + strlen(parts[i].mark);
        }
    }
    char section[32];
    int length = 0;
    if (sscanf(at, "@KEYS %31[a-z]@%n", section, &length) == 1 && length && at[length] == '\n') {
        reference_write_keys(section);
        return at + length + 1;
    }
    if (string_starts_with(at, "@VERSION@")) {
        fputs(FLOWGAUGE_VERSION, stdout);
        return at + strlen("@VERSION@");
    }
    if (string_starts_with(at, "@CONFIGURATIONS@")) {
        for (char **name = configurations; *name; name++)
            printf("%s%s", name == configurations ? "" : " ", *name);
        return at + strlen("@CONFIGURATIONS@");
    }
    putchar(*at);
    return at + 1;
}

int main(int argc, char **argv)
{
    struct error err;
    struct text template = {0};
    bool ok = argc > 1 ? input_read_text_file(argv[1], LARGEST_TEMPLATE, &template, &err)
                       : error_set(&err, "name a template");
    for (const char *at = text_string(&template); ok && *at;)
        at = write_next(at, argv + 2);
    text_free(&template);
    if (ok && output_flush(stdout, "standard output", &err))
        return 0;
    fprintf(stderr, "describe: %s\n", err.message);
    return 2;
}
