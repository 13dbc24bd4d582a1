#include "simulate/build/ports.h"

#include "base/input/input.h"
#include "base/os/output.h"
#include "rtl/netlist/types.h"
#include "rtl/pin_names.h"
#include "rtl/signals/walk.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_FIELD = 8 };

/* The two halves of a handshake are often two structs, such as axi_req_o and axi_resp_i. The caller
 * frees it. */
static char *usual_field_name(const char *port, const char *path)
{
    static const char halves[] = "^(req|re?sp|fwd|bwd|[ms]2[ms]|mosi|miso|[hd]2[hd]|[io])$";
    struct strings words = {0};
    struct text name = {0};
    strings_split(&words, port, "_");
    for (size_t i = 0; i < words.count; i++)
        if (!pin_name_matches(halves, words.items[i]))
            text_format(&name, "%s_", words.items[i]);
    /* PULP keeps an AXI4-Stream's payload in a field called t. */
    bool is_in_t = string_starts_with(path, "t.");
    text_format(&name, "%s%s%s", is_in_t ? "t" : "", path + (is_in_t ? strlen("t.") : 0),
                pin_name_matches("_[io]$", port) ? strrchr(port, '_') : "");
    for (char *dot = name.data; (dot = strchr(dot, '.'));)
        *dot = '_';
    strings_free(&words);
    return text_take(&name);
}

/* `within` has what the fields share; its name is their path so far. */
static void list_fields(struct ports *ports, const struct tree *tree, const struct ast_node *record,
                        struct port within, size_t depth)
{
    FOR_CHILDREN (member, record) {
        const struct ast_node *type = type_of(tree, member);
        const char *whole = ports->items[within.whole].name;
        struct port field = within;
        uint64_t low = 0;
        type_member(tree, record, member->name, &low);
        char *path = field.name = mem_format("%s%s%s", within.name, depth ? "." : "", member->name);
        field.offset += low;
        field.width = type_bits(tree, type);
        if (node_is(type, "structdtype") && depth < DEEPEST_FIELD) {
            list_fields(ports, tree, type, field, depth + 1);
        } else {
            field.name = mem_format("%s.%s", whole, path);
            field.usual_name = usual_field_name(whole, path);
            *ARRAY_PUSH(ports->items, ports->count) = field;
        }
        free(path);
    }
}

static bool has_handshake(const struct tree *tree, const struct ast_node *record, size_t depth)
{
    if (!node_is(record, "structdtype") || depth > DEEPEST_FIELD)
        return false;
    FOR_CHILDREN (member, record)
        if (pin_name_matches("(valid|vld|ready|rdy)$", member->name) ||
            has_handshake(tree, type_of(tree, member), depth + 1))
            return true;
    return false;
}

static void split_struct(struct ports *ports, const struct netlist *netlist, size_t number)
{
    const struct tree *tree = netlist->tree;
    const struct ast_node *type =
        netlist->variables[netlist->instances[0].ports[number].variable].type;
    struct port *whole = &ports->items[number];
    while (type_is_array(type))
        type = type_of(tree, type);
    uint64_t each = type_bits(tree, type);
    bool is_packed_array = whole->width > each;
    if (!whole->is_bits || !has_handshake(tree, type, 0) ||
        (is_packed_array && whole->elements > 1))
        return;
    whole->is_split = true;
    list_fields(ports, tree, type,
                (struct port){"", .direction = whole->direction,
                              .elements = is_packed_array ? whole->width / each : whole->elements,
                              .is_bits = true, .whole = number,
                              .stride = is_packed_array ? each : 0},
                0);
}

void ports_list(struct ports *ports, const struct netlist *netlist)
{
    const struct netlist_instance *top = &netlist->instances[0];
    for (size_t i = 0; i < top->port_count; i++) {
        const struct netlist_variable *variable = &netlist->variables[top->ports[i].variable];
        *ARRAY_PUSH(ports->items, ports->count) =
            (struct port){.name = mem_strdup(variable->name),
                          .usual_name = mem_strdup(variable->name),
                          .member = mem_strdup(variable->encoded_name),
                          .direction = variable->direction == DIRECTION_INPUT    ? PORT_INPUT
                                       : variable->direction == DIRECTION_OUTPUT ? PORT_OUTPUT
                                                                                 : PORT_INOUT,
                          .width = variable->is_bits ? variable->width : 0,
                          .elements = variable->elements,
                          .is_bits = variable->is_bits,
                          .whole = INDEX_NONE};
    }
    for (size_t i = 0; i < top->port_count; i++)
        split_struct(ports, netlist, i);
}

struct bits ports_locate(const struct ports *ports, struct bits bits)
{
    const struct port *field = &ports->items[bits.port];
    if (field->whole == INDEX_NONE)
        return bits;
    return (struct bits){field->whole, field->stride ? 0 : bits.element,
                         bits.element * field->stride + field->offset + bits.first, bits.width};
}

struct bit_span ports_span(const struct ports *ports, const struct netlist *netlist,
                           struct bits bits)
{
    if (!bits.width)
        return (struct bit_span){0};
    bits = ports_locate(ports, bits);
    return (struct bit_span){netlist->instances[0].ports[bits.port].variable,
                             bits.element * ports->items[bits.port].width + bits.first, bits.width};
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
    for (const struct port *port = ports->items;
         ok && port < ports->items + ports->count && port->member; port++)
        fprintf(output.stream, "PORT(%s%s)\n",
                is_renamed(text_string(&declarations), port->member) ? "__SYM__" : "",
                port->member);
    text_free(&declarations);
    return ok && output_commit(&output, err);
}

bool ports_overlap(const struct ports *ports, const struct netlist *netlist, struct bit_span span,
                   struct bits bits)
{
    return bits.width && spans_overlap(span, ports_span(ports, netlist, bits));
}

void ports_free(struct ports *ports)
{
    for (size_t i = 0; i < ports->count; i++) {
        free(ports->items[i].name);
        free(ports->items[i].usual_name);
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
