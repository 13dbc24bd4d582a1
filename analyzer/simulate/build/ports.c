#include "simulate/build/ports.h"

#include "base/csv/csv_reader.h"
#include "base/index.h"
#include "base/input/input.h"
#include "base/os/output.h"

#include <ctype.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_HEADER = 64 << 20 };

/* Verilator writes a character that C++ would refuse as __0 and its two hexadecimal digits. */
static char *name_of_member(const char *member)
{
    struct text name = {0};
    if (string_starts_with(member, "__SYM__"))
        member += strlen("__SYM__");
    while (*member) {
        char character = *member++;
        if (character == '_' && string_starts_with(member, "_0") &&
            isxdigit((unsigned char)member[2]) && isxdigit((unsigned char)member[3])) {
            character = (char)strtol((char[]){member[2], member[3], '\0'}, NULL, 16);
            member += 4;
        }
        text_append_bytes(&name, &character, 1);
    }
    return text_take(&name);
}

static struct port *add_port(struct ports *ports, const char *member, size_t length)
{
    struct port *port = ARRAY_PUSH(ports->items, ports->count);
    port->member = mem_strndup(member, length);
    port->name = name_of_member(port->member);
    port->elements = 1;
    return port;
}

static uint64_t width_of_range(const char *range)
{
    char *end = NULL;
    long high = strtol(range, &end, 10), low = *end ? strtol(end + 1, NULL, 10) : high;
    return (uint64_t)MAX(high, low) - (uint64_t)MIN(high, low) + 1;
}

/* The forms are VL_IN8(&a,7,0), VL_OUTW((&a)[2][3],99,0,4), VlUnpacked<CData/ *7:0* /, 3> &a, and a
 * plain type for what is not bits. */
static void read_declaration(struct ports *ports, const char *line)
{
    const char *member = strchr(line, '&') + 1, *after = member + strcspn(member, ",);");
    struct port *port = add_port(ports, member, (size_t)(after - member));
    const char *comment = strstr(line, "/*");
    if (string_starts_with(line, "VL_") && strchr(after, ',')) {
        port->direction = string_starts_with(line, "VL_INOUT") ? PORT_INOUT
                          : string_starts_with(line, "VL_IN")  ? PORT_INPUT
                                                               : PORT_OUTPUT;
        port->width = width_of_range(strchr(after, ',') + 1);
        port->is_bits = true;
        for (const char *size = after; (size = strchr(size, '['));)
            port->elements *= strtoull(++size, NULL, 10);
    } else if (string_starts_with(line, "VlUnpacked") && comment) {
        port->width = width_of_range(comment + 2);
        port->is_bits = true;
        for (const char *size = comment; (size = strchr(size, ','));)
            port->elements *= strtoull(++size, NULL, 10);
    }
}

bool ports_read_header(struct ports *ports, const char *path, struct error *err)
{
    struct text header = {0};
    struct strings lines = {0};
    bool ok = input_read_text_file(path, LARGEST_HEADER, &header, err), inside = false,
         found = false;
    strings_split(&lines, text_string(&header), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = string_trim(lines.items[i]);
        if (strcmp(line, "// PORTS") == 0)
            found = inside = true;
        else if (strcmp(line, "// CELLS") == 0)
            inside = false;
        else if (inside && line[0] != '/' && strchr(line, '&'))
            read_declaration(ports, line);
    }
    strings_free(&lines);
    text_free(&header);
    return ok && (found || error_at(err, path, 0,
                                    "this Verilator lists ports in a way that flowgauge does not "
                                    "know; use 5.006 or later"));
}

bool ports_lack_directions(const struct ports *ports)
{
    for (size_t i = 0; i < ports->count; i++)
        if (ports->items[i].is_bits && ports->items[i].direction == PORT_UNKNOWN)
            return true;
    return false;
}

static bool has_text(const json_t *object, const char *key, const char *text)
{
    const char *held = json_string_value(json_object_get(object, key));
    return held && strcmp(held, text) == 0;
}

bool ports_read_directions(struct ports *ports, const char *path, struct error *err)
{
    json_error_t fault;
    json_t *tree = json_load_file(path, JSON_ALLOW_NUL, &fault);
    json_t *items = json_object_get(json_array_get(json_object_get(tree, "modulesp"), 0), "stmtsp");
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        for (struct port *port = ports->items; port < ports->items + ports->count; port++)
            if (port->direction == PORT_UNKNOWN && has_text(item, "type", "VAR") &&
                has_text(item, "name", port->name))
                port->direction = has_text(item, "direction", "INPUT")    ? PORT_INPUT
                                  : has_text(item, "direction", "OUTPUT") ? PORT_OUTPUT
                                                                          : PORT_INOUT;
    }
    json_decref(tree);
    return !ports_lack_directions(ports) ||
           error_at(err, path, 0,
                    "it does not give the direction of each array port; wrap the top in a module "
                    "with packed ports");
}

bool ports_save(const struct ports *ports, const char *path, struct error *err)
{
    struct output output;
    if (!output_open(&output, path, err))
        return false;
    fputs("member,direction,width,elements\n", output.stream);
    for (const struct port *port = ports->items; port < ports->items + ports->count; port++)
        fprintf(output.stream, "%s,%u,%" PRIu64 ",%" PRIu64 "\n", port->member, port->direction,
                port->width, port->elements);
    return output_commit(&output, err);
}

static bool on_port(void *ports, const char *const *values, uint64_t line, struct error *err)
{
    struct port *port = add_port(ports, values[0], strlen(values[0]));
    (void)line, (void)err;
    port->direction = (enum port_direction)strtoul(values[1], NULL, 10);
    port->width = strtoull(values[2], NULL, 10);
    port->elements = strtoull(values[3], NULL, 10);
    port->is_bits = port->width > 0;
    return true;
}

bool ports_load(struct ports *ports, const char *path, struct error *err)
{
    static const struct csv_field fields[] = {
        {"member", true}, {"direction", true}, {"width", true}, {"elements", true}};
    return csv_read_own_records(path, fields, COUNT_OF(fields), on_port, ports, err);
}

bool ports_save_include(const struct ports *ports, const char *path, struct error *err)
{
    struct output output;
    if (!output_open(&output, path, err))
        return false;
    for (size_t i = 0; i < ports->count; i++)
        fprintf(output.stream, "PORT(%s)\n", ports->items[i].member);
    return output_commit(&output, err);
}

void ports_free(struct ports *ports)
{
    for (size_t i = 0; i < ports->count; i++) {
        free(ports->items[i].name);
        free(ports->items[i].member);
    }
    free(ports->items);
    *ports = (struct ports){0};
}

size_t ports_find(const struct ports *ports, const char *name)
{
    for (size_t i = 0; name && i < ports->count; i++)
        if (strcmp(ports->items[i].name, name) == 0)
            return i;
    return INDEX_NONE;
}
