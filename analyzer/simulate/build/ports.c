#include "simulate/build/ports.h"

#include "base/input/input.h"
#include "base/os/output.h"

#include <stdlib.h>
#include <string.h>

void ports_list(struct ports *ports, const struct netlist *netlist)
{
    const struct netlist_instance *top = &netlist->instances[0];
    for (size_t i = 0; i < top->port_count; i++) {
        const struct netlist_variable *variable = &netlist->variables[top->ports[i].variable];
        *ARRAY_PUSH(ports->items, ports->count) =
            (struct port){.name = mem_strdup(variable->name),
                          .member = mem_strdup(variable->encoded_name),
                          .direction = variable->direction == DIRECTION_INPUT    ? PORT_INPUT
                                       : variable->direction == DIRECTION_OUTPUT ? PORT_OUTPUT
                                                                                 : PORT_INOUT,
                          .width = variable->is_bits ? variable->width : 0,
                          .elements = variable->elements,
                          .is_bits = variable->is_bits};
    }
}

/* Verilator renames a port that is called like a word of C++, and only its header tells which. */
static bool is_renamed(const char *header, const char *member)
{
    char *renamed = mem_format("&__SYM__%s", member);
    const char *at = header;
    while ((at = strstr(at, renamed)) && !strchr(",);", at[strlen(renamed)]))
        at++;
    free(renamed);
    return at;
}

bool ports_save_include(const struct ports *ports, const char *header, const char *path,
                        struct error *err)
{
    struct text declarations = {0};
    struct output output;
    bool ok = input_read_text_file(header, SIZE_MAX, &declarations, err) &&
              output_open(&output, path, err);
    for (const struct port *port = ports->items; ok && port < ports->items + ports->count; port++)
        fprintf(output.stream, "PORT(%s%s)\n",
                is_renamed(text_string(&declarations), port->member) ? "__SYM__" : "",
                port->member);
    text_free(&declarations);
    return ok && output_commit(&output, err);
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
