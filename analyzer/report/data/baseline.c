#include "report/data/baseline.h"

#include "base/input/input.h"
#include "base/os/path.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_REPORT_BYTES = 256 << 20, HEAD_BYTES = 256 };

/* Only a regular file is inspected: reading from a pipe would consume its data. */
static bool is_saved_file(const char *path, enum baseline_input raw)
{
    char head[HEAD_BYTES] = "", key[HEAD_BYTES] = "";
    struct error ignored;
    size_t length;
    struct input *input = path_is_file(path) ? input_open_text(path, &ignored) : NULL;
    if (input && input_read(input, head, sizeof head - 1, &length, &ignored))
        (void)sscanf(head, " { \"%255[^\"]", key);
    if (input)
        input_close(input);
    if (raw == BASELINE_INPUT_OTHER)
        return *key || string_ends_with(path, ".json") || string_ends_with(path, ".json.gz");
    /* "command" comes first once a tool has sorted the keys. */
    return strcmp(key, "format_version") == 0 ||
           (strcmp(key, "command") == 0 && strstr(head, "\"facts\""));
}

/* NULL for raw input. The caller frees it. */
static char *find_saved(const char *path, const struct baseline_spec *spec)
{
    if (!path_is_folder(path))
        return spec->input == BASELINE_INPUT_NONE || is_saved_file(path, spec->input)
                   ? mem_strdup(path)
                   : NULL;
    char *saved = path_join(path, "report.json");
    if (!spec->folder_has_input ||
        (path_is_file(saved) && !spec->folder_has_input(path, spec->context)))
        return saved;
    free(saved);
    return NULL;
}

static struct value value_of_json(const json_t *json)
{
    if (json_is_boolean(json))
        return value_bool(json_is_true(json));
    if (json_is_integer(json))
        return value_int(json_integer_value(json));
    return json_is_real(json) ? value_real(json_real_value(json))
                              : value_text(json_string_value(json));
}

static void add_table(json_t *rows, const char *name, struct report *into)
{
    struct table *table = report_add_table(into, name, name, NULL, 0);
    json_t *first = json_array_get(rows, 0);
    for (void *at = json_object_iter(first); at; at = json_object_iter_next(first, at))
        table_add_column(table, (struct column){.name = json_object_iter_key(at)});
    struct value *cells = mem_alloc(table->column_count, sizeof *cells);
    for (size_t row = 0; row < json_array_size(rows); row++) {
        for (size_t i = 0; i < table->column_count; i++)
            cells[i] =
                value_of_json(json_object_get(json_array_get(rows, row), table->columns[i].name));
        table_add_row(table, NULL, cells, table->column_count);
    }
    free(cells);
}

static bool add_contents(const char *path, json_t *root, const char *const *names,
                         struct report *into, struct error *err)
{
    const char *command = json_string_value(json_object_get(root, "command")), *key;
    json_t *tables = json_object_get(root, "tables"), *item;
    bool same_command = command && strcmp(command, into->command) == 0;
    const char *const *missing = names;
    while (missing && *missing && json_is_array(json_object_get(tables, *missing)))
        missing++;
    if (names && *missing)
        return error_at(err, path, 0,
                        "it has no table '%s'%s%s%s; give a report.json of `flowgauge %s`",
                        *missing, command ? " (it is a report of `flowgauge " : "",
                        command ? command : "", command ? "`)" : "", into->command);
    if (!names && !same_command)
        return error_at(err, path, 0,
                        "it is a report of `flowgauge %s`; give a report.json of `flowgauge %s`",
                        command ? command : "?", into->command);
    for (const char *const *name = names; name && *name; name++)
        add_table(json_object_get(tables, *name), *name, into);
    json_object_foreach(names ? NULL : tables, key, item) add_table(item, key, into);
    json_object_foreach(json_object_get(root, "facts"), key, item)
        report_set_fact(into, key, NULL, value_of_json(item));
    return true;
}

enum baseline_kind baseline_open(const char *path, struct baseline_spec spec, struct report *into,
                                 struct error *err)
{
    char *saved = find_saved(path, &spec);
    if (!saved)
        return BASELINE_RAW;
    struct text content = {0};
    bool ok = input_read_text_file(saved, LARGEST_REPORT_BYTES, &content, err);
    if (ok) {
        json_error_t fault;
        json_t *root = json_loadb(text_string(&content), content.length, 0, &fault);
        ok = root ? add_contents(saved, root, spec.tables, into, err)
                  : error_at(err, saved, (uint64_t)MAX(fault.line, 0),
                             "this is not JSON (%s); give a report.json that flowgauge wrote",
                             fault.text);
        json_decref(root);
    }
    text_free(&content);
    free(saved);
    return ok ? BASELINE_SAVED : BASELINE_FAILED;
}
