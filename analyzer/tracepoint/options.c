#include "options.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void tracepoint_warn(const char *format, ...)
{
    char message[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    dprintf(STDERR_FILENO, "flowgauge tracepoints: %s\n", message);
}

static const char *variable(void)
{
    return secure_getenv("FLOWGAUGE_TRACE") ? "FLOWGAUGE_TRACE" : "PVTI_OPTIONS";
}

static bool read_switch(const json_t *value)
{
    const char *word = json_is_string(value) ? json_string_value(value) : "";
    if (json_is_boolean(value))
        return json_is_true(value);
    if (json_is_integer(value))
        return json_integer_value(value) != 0;
    if (strcasecmp(word, "false") == 0 || strcmp(word, "0") == 0)
        return false;
    if (strcasecmp(word, "true") != 0 && strcmp(word, "1") != 0)
        tracepoint_warn("%s: \"enable\" must be true or false; tracing is on", variable());
    return true;
}

static bool is_list_of_names(const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (!json_is_string(json_array_get(value, i)))
            return false;
    }
    return json_is_array(value);
}

static char *absolute(const char *directory)
{
    char here[PATH_MAX], *path = NULL;
    if (directory[0] == '/' || !getcwd(here, sizeof here))
        return strdup(directory[0] ? directory : ".");
    return asprintf(&path, "%s%s%s", here, directory[0] ? "/" : "", directory) < 0 ? NULL : path;
}

/* Returns the directory, which `object` owns. */
static const char *read_members(json_t *object, struct tracepoint_options *options)
{
    const char *key, *directory = "";
    json_t *value;
    json_object_foreach(object, key, value)
    {
        if (strcmp(key, "enable") == 0)
            options->enable = read_switch(value);
        else if (strcmp(key, "directory") == 0 && json_is_string(value))
            directory = json_string_value(value);
        else if (strcmp(key, "channels") == 0 && is_list_of_names(value))
            options->channels = json_incref(value);
        else
            tracepoint_warn("%s: \"%s\" is ignored; the options are \"enable\" (true or "
                            "false), \"directory\" (a string) and \"channels\" (a list "
                            "of strings)",
                            variable(), key);
    }
    return directory;
}

struct tracepoint_options tracepoint_options_read(void)
{
    const char *text = secure_getenv(variable()), *directory = "";
    struct tracepoint_options options = {.enable = text && text[0]};
    if (!options.enable)
        return options;
    json_error_t problem;
    json_t *root = json_loads(text, JSON_DECODE_ANY, &problem);
    if (json_is_object(root))
        directory = read_members(root, &options);
    else if (json_is_boolean(root) || json_is_integer(root))
        options.enable = read_switch(root);
    else
        tracepoint_warn("%s is not a JSON object (%s), so tracing is on with its defaults; "
                        "write it like '{\"directory\": \"traces\"}'",
                        variable(), root ? "it has no braces" : problem.text);
    options.directory = absolute(directory);
    options.enable = options.enable && options.directory;
    json_decref(root);
    return options;
}

bool tracepoint_options_allow(const struct tracepoint_options *options, const char *channel)
{
    size_t count = json_array_size(options->channels);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(json_string_value(json_array_get(options->channels, i)), channel) == 0)
            return options->enable;
    }
    return options->enable && count == 0;
}
