#include "simulate/build/plain_top.h"

#include "base/os/path.h"
#include "rtl/netlist/tree.h"
#include "rtl/source/interface_ports.h"
#include "simulate/build/arguments.h"
#include "simulate/build/elaborate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct config_query DESIGN = {.section = "design"};

struct flattening {
    const struct overlay_request *request;
    struct source_files files;
    struct module_header header;
    struct strings parameters;
    struct netlist netlist; /* with the interfaces inside, which shows their signals; or empty */
};

/* What takes the place of one interface port. */
struct plain_port {
    const struct interface_port *port;
    char *name, *size; /* "[4]", or "" */
    struct text declarations, pins, assignments;
};

bool parameter_is_of_interface(const char *assignment)
{
    return assignment[strcspn(assignment, ".=")] == '.';
}

uint64_t plain_top_hash(const struct config *config, uint64_t hash)
{
    struct strings parameters = {0};
    config_list(config, DESIGN, "parameters", &parameters);
    for (size_t i = 0; i < parameters.count; i++)
        if (parameter_is_of_interface(parameters.items[i]))
            hash = hash_bytes(parameters.items[i], strlen(parameters.items[i]), hash);
    strings_free(&parameters);
    return hash;
}

static bool is_for_port(const char *assignment, const struct token *port)
{
    char *pattern = mem_strndup(assignment, strcspn(assignment, ".")), *name = token_text(port);
    bool is = parameter_is_of_interface(assignment) && config_name_matches(pattern, name);
    free(pattern);
    free(name);
    return is;
}

/* A later one for the same parameter wins. */
static bool is_overridden(const struct strings *parameters, size_t number, const struct token *port)
{
    const char *own = strchr(parameters->items[number], '.');
    for (size_t i = number + 1; i < parameters->count; i++)
        if (is_for_port(parameters->items[i], port) &&
            strncmp(strchr(parameters->items[i], '.'), own, strcspn(own, "=") + 1) == 0)
            return true;
    return false;
}

static void write_parameters(const struct flattening *work, const struct token *port,
                             struct text *out)
{
    const char *before = " #(";
    for (size_t i = 0; i < work->parameters.count; i++) {
        if (!is_for_port(work->parameters.items[i], port) ||
            is_overridden(&work->parameters, i, port))
            continue;
        char *flag = verilator_parameter(strchr(work->parameters.items[i], '.') + 1),
             *value = strchr(flag, '=') + 1;
        bool is_c_hex = strncasecmp(value, "0x", 2) == 0;
        text_format(out, "%s.%.*s(%s%s)", before, (int)strcspn(flag + 2, "="), flag + 2,
                    is_c_hex ? "'h" : "", value + (is_c_hex ? 2 : 0));
        before = ", ";
        free(flag);
    }
    text_append(out, before[0] == ',' ? ")" : "");
}

/* DIRECTION_NONE for one that the modport leaves out. With no modport, what the design drives is an
 * output. */
static enum signal_direction direction_of(const struct netlist *netlist, size_t variable,
                                          const struct token *modport)
{
    const struct netlist_variable *signal = &netlist->variables[variable];
    if (!modport)
        return netlist_is_written(netlist, variable) ? DIRECTION_OUTPUT : DIRECTION_INPUT;
    FOR_CHILDREN (list, netlist->modules[netlist->instances[signal->instance].module].node)
        if (node_is(list, "modport") && token_is(modport, list->name))
            FOR_CHILDREN (listed, list)
                if (strcmp(listed->name, signal->name) == 0)
                    return listed->direction;
    return DIRECTION_NONE;
}

static void declare(struct plain_port *plain, bool is_input, uint64_t width, const char *name,
                    const char *size)
{
    text_format(&plain->declarations, "%s%s wire [%" PRIu64 ":0] %s%s",
                plain->declarations.length ? ", " : "", is_input ? "input" : "output", width - 1,
                name, size);
}

/* An interface's clk is the top's, if that has one. Otherwise each may be in a domain of its own.
 */
static void add_own_port(const struct flattening *work, struct plain_port *plain,
                         const struct netlist_variable *signal)
{
    char *name =
        work->header.interface_count > 1 && !module_header_mentions(&work->header, signal->name)
            ? mem_format("%s_%s", plain->name, signal->name)
            : mem_strdup(signal->name);
    text_format(&plain->pins, "%s.%s(%s)", plain->pins.length ? ", " : "", signal->name, name);
    if (!module_header_mentions(&work->header, name))
        declare(plain, true, signal->width, name, "");
    free(name);
}

/* The braces let bits into a signal of any type, even an enum. */
static void add_signal(struct plain_port *plain, const struct netlist_variable *signal,
                       bool is_input)
{
    const char *element = plain->size[0] ? "[flowgauge_lane]" : "";
    char *name = mem_format("%s_%s", plain->name, signal->name),
         *outer = mem_format("%s%s", name, element),
         *inner = mem_format("{%s%s.%s}", plain->name, element, signal->name);
    declare(plain, is_input, signal->width, name, plain->size);
    if (plain->size[0])
        text_format(&plain->assignments,
                    " for (genvar flowgauge_lane = $low(%s); flowgauge_lane <= $high(%s); "
                    "flowgauge_lane++) begin : flowgauge_%s",
                    name, name, name);
    text_format(&plain->assignments, " assign %s = %s;%s", is_input ? inner : outer,
                is_input ? outer : inner, plain->size[0] ? " end" : "");
    free(name);
    free(outer);
    free(inner);
}

static size_t find_interface(const struct netlist *netlist, const char *name)
{
    for (size_t i = 0; i < netlist->instance_count; i++)
        if (netlist->instances[i].parent == 0 &&
            string_starts_with(netlist->instances[i].name, name) &&
            strchr("[", netlist->instances[i].name[strlen(name)]))
            return i;
    return INDEX_NONE;
}

static bool add_signals(struct flattening *work, struct plain_port *plain, struct error *err)
{
    const struct netlist *netlist = &work->netlist;
    size_t number = find_interface(netlist, plain->name);
    const struct netlist_instance *interface =
        number == INDEX_NONE ? NULL : &netlist->instances[number];
    for (size_t i = 0; interface && i < interface->variable_count; i++) {
        const struct netlist_variable *signal = &netlist->variables[interface->first_variable + i];
        if (signal->is_parameter || signal->scope != interface->scope || !signal->name[0])
            continue;
        enum signal_direction direction =
            direction_of(netlist, interface->first_variable + i, plain->port->modport);
        bool is_plain = signal->is_bits && signal->elements == 1;
        if (signal->direction == DIRECTION_INPUT)
            add_own_port(work, plain, signal);
        else if (is_plain && direction)
            add_signal(plain, signal, direction == DIRECTION_INPUT);
        else if (direction == DIRECTION_INPUT && plain->port->modport)
            return error_at(
                err, work->header.file->path, plain->port->name->line,
                "%s.%s is no plain vector, so nothing could drive it; wrap the top in a "
                "module with plain ports",
                plain->name, signal->name);
    }
    return true;
}

static void edit_token(struct edits *edits, const struct source_file *file,
                       const struct token *token, const char *text)
{
    edits_add(edits,
              (struct edit){file->path, token_offset(file, token), token->length, .text = text});
}

static bool flatten_port(struct flattening *work, const struct interface_port *port,
                         struct edits *edits, struct text *body, struct error *err)
{
    const struct source_file *file = work->header.file;
    struct text size = {0};
    for (const struct token *token = port->name + 1; token < port->end; token++)
        text_format(&size, "%s%.*s", token[-1].start + token[-1].length < token->start ? " " : "",
                    (int)token->length, token->start);
    struct plain_port plain = {port, token_text(port->name), .size = text_take(&size)};
    bool ok = add_signals(work, &plain, err);
    if (!plain.declarations.length)
        text_format(&plain.declarations, "output wire flowgauge_%s", plain.name);
    for (const struct token *token = port->first; token < port->end; token++)
        edit_token(edits, file, token, token == port->first ? plain.declarations.data : "");
    text_format(body, " %.*s", (int)port->type->length, port->type->start);
    write_parameters(work, port->name, body);
    text_format(body, " %s%s (%s);%s", plain.name, plain.size, text_string(&plain.pins),
                text_string(&plain.assignments));
    free(plain.name);
    free(plain.size);
    text_free(&plain.declarations);
    text_free(&plain.pins);
    text_free(&plain.assignments);
    return ok;
}

static bool overlay(struct flattening *work, const char *objects, struct strings *argv,
                    struct error *err)
{
    const struct edits *own = work->request->variant->edits;
    struct edits edits = {0};
    struct text body = {0};
    bool ok = true;
    for (size_t i = 0; i < own->count; i++)
        edits_add(&edits, own->items[i]);
    text_append(&body, ";");
    for (size_t i = 0; ok && i < work->header.interface_count; i++)
        ok = flatten_port(work, &work->header.interfaces[i], &edits, &body, err);
    edit_token(&edits, work->header.file, work->header.end, body.data);
    ok = ok && variant_overlay(&(struct build_variant){.edits = &edits}, work->request->home,
                               objects, argv, err);
    edits_free(&edits);
    text_free(&body);
    return ok;
}

static bool learn_signals(struct flattening *work, const struct strings *given, struct error *err)
{
    const struct overlay_request *request = work->request;
    struct strings argv = {0};
    char *folder = path_join(request->objects, "interfaces"), *path = path_join(folder, "netlist");
    for (size_t i = 0; i < given->count; i++)
        strings_add(&argv, given->items[i]);
    bool ok = overlay(work, folder, &argv, err) &&
              elaborate(&argv, request->folder, path, request->log_path, err) &&
              netlist_read(&work->netlist, path, request->folder, err);
    strings_free(&argv);
    free(folder);
    free(path);
    return ok;
}

/* Its name and value go into SystemVerilog. */
static bool check_parameter(const struct flattening *work, const char *assignment,
                            struct error *err)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const struct config *config = work->request->config;
    const struct config_entry *entry = config_find(config, DESIGN, "parameters");
    const char *name = strchr(assignment, '.') + 1, *value = strchr(assignment, '=') + 1;
    bool has_port = false;
    for (size_t i = 0; i < work->header.interface_count; i++)
        has_port |= is_for_port(assignment, work->header.interfaces[i].name);
    if (!has_port)
        return config_error(err, entry,
                            "%s is for no interface port of %s; write PORT.NAME=VALUE, or "
                            "NAME=VALUE for a parameter of the top",
                            assignment, config->design.top);
    return (name + strspn(name, letters) + 1 == value && !strpbrk(value, "\"\\`\n")) ||
           config_error(err, entry,
                        "%s is no parameter of an interface; write PORT.NAME=VALUE, with a number "
                        "or a plain word",
                        assignment);
}

static bool check_ports(const struct flattening *work, struct error *err)
{
    for (size_t i = 0; i < work->header.interface_count; i++) {
        const struct interface_port *port = &work->header.interfaces[i];
        if (token_is(port->type, "interface"))
            return error_at(err, work->header.file->path, port->name->line,
                            "the port %.*s takes any interface, so nothing says what its signals "
                            "are; give it its type, or wrap the top in a module that does",
                            (int)port->name->length, port->name->start);
    }
    for (size_t i = 0; i < work->parameters.count; i++)
        if (parameter_is_of_interface(work->parameters.items[i]) &&
            !check_parameter(work, work->parameters.items[i], err))
            return false;
    return true;
}

/* With links resolved, as other edits name them. */
static void list_sources(const struct strings *argv, struct strings *paths)
{
    for (size_t i = 0; i < argv->count; i++) {
        char *path = argv->items[i][0] == '/' && path_is_file(argv->items[i])
                         ? realpath(argv->items[i], NULL)
                         : NULL;
        if (path)
            strings_adopt(paths, path);
    }
}

/* The user's own bench connects the interfaces, and its probes need their real names. */
bool plain_top_overlay(const struct overlay_request *request, struct strings *argv,
                       struct error *err)
{
    const struct config *config = request->config;
    struct flattening work = {.request = request};
    struct strings paths = {0};
    if (!config->bench.command)
        list_sources(argv, &paths);
    config_list(config, DESIGN, "parameters", &work.parameters);
    work.header = module_header_find(&work.files, &paths, config->design.top);
    bool ok = check_ports(&work, err) &&
              (work.header.interface_count
                   ? learn_signals(&work, argv, err) && overlay(&work, request->objects, argv, err)
                   : variant_overlay(request->variant, request->home, request->objects, argv, err));
    strings_free(&paths);
    strings_free(&work.parameters);
    free(work.header.interfaces);
    netlist_free(&work.netlist);
    source_files_free(&work.files);
    return ok;
}
