#include "simulate/build/probe_binding.h"

#include "base/input/input.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "base/os/process.h"
#include "base/suggest.h"
#include "config/fifo_sections.h"
#include "simulate/build/module_scan.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { NAMES_LISTED = 24 };

struct binder {
    const struct strings *argv;
    const char *folder;
    char *preprocessed_path;
    struct text sources, statements;
    struct index bound;
};

uint64_t probe_binding_hash(const struct config *config, uint64_t hash)
{
    struct index names = {0};
    for (const struct config_entry *entry = config->entries;
         entry < config->entries + config->entry_count; entry++) {
        if (strcmp(entry->section, "fifo") != 0)
            continue;
        index_add(&names, entry->name);
        if (entry->key && strcmp(entry->key, "output") != 0) {
            char *line =
                mem_format("[%s] %s=%s %d", entry->name, entry->key, entry->value, entry->line > 0);
            hash = hash_bytes(line, strlen(line), hash);
            free(line);
        }
    }
    for (size_t i = 0; i < names.count; i++)
        hash = hash_bytes(names.keys[i].bytes, names.keys[i].length, hash);
    index_free(&names);
    return hash;
}

/* `module`, if not NULL, is also looked for as a file in the library folders. What fails here fails
 * again in the build, which says why. */
static bool preprocess(const struct binder *binder, const char *module, struct text *text,
                       bool *succeeded, struct error *err)
{
    struct strings argv = {0};
    for (size_t i = 0; i < binder->argv->count; i++)
        strings_add(&argv, binder->argv->items[i]);
    strings_split(&argv, "-E -P", " ");
    if (module)
        strings_add(&argv, module);
    struct process_spec spec = {.argv = (const char *const *)argv.items,
                                .folder = binder->folder,
                                .stdout_path = binder->preprocessed_path};
    struct process_result result;
    bool ok = process_run(&spec, &result, err) &&
              (!result.stopped || error_set(err, "interrupted while building")) &&
              input_read_text_file(binder->preprocessed_path, SIZE_MAX, text, err);
    *succeeded = result.exit_code == 0;
    text_free(&result.output);
    strings_free(&argv);
    return ok;
}

static bool is_plain_name(const char *text)
{
    const char *at = text;
    while (isalnum((unsigned char)*at) || *at == '_')
        at++;
    return !*at && at > text && !isdigit((unsigned char)text[0]);
}

/* Anything but a plain name is an expression, which Verilator checks. */
static bool check_name(const struct scanned_module *module, const char *name, struct error *err)
{
    if (!name || !is_plain_name(name) || index_find(&module->words, name) != INDEX_NONE)
        return true;
    error_set(err, "%s has no signal '%s'", module->name, name);
    return suggest_remedy(err, name, (const char *const *)module->interface.items,
                          "check its name");
}

static bool check_ports(const struct scanned_module *module, const struct fifo_ports *ports,
                        struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < PIN_COUNT; i++)
        ok = check_name(module, ports->pins[i], err);
    for (size_t i = 0; ok && i < ports->in_data.count; i++)
        ok = check_name(module, ports->in_data.items[i], err);
    for (size_t i = 0; ok && i < ports->out_data.count; i++)
        ok = check_name(module, ports->out_data.items[i], err);
    const char *missing = fifo_ports_missing(ports), *clock = ports->pins[PIN_CLOCK];
    if (!missing)
        missing = !clock || !clock[0]       ? "clock"
                  : !ports->pins[PIN_RESET] ? "reset (which may be 'none')"
                                            : NULL;
    char *list = strings_summary(&module->ports, NAMES_LISTED);
    if (ok && missing)
        ok = error_set(err, "in %s, no usual name tells which is %s; name it. Its ports are %s",
                       module->name, missing, list[0] ? list : "none");
    free(list);
    return ok;
}

static void connect_bit(struct text *out, const char *port, const struct fifo_ports *ports,
                        enum pin pin)
{
    const char *signal = ports->pins[pin][0] ? ports->pins[pin] : "1'b1";
    text_format(out, "  .%s(%s(%s)),\n", port, ports->inverted[pin] ? "!" : "", signal);
}

static bool has_pin(const struct fifo_ports *ports, enum pin pin)
{
    return ports->pins[pin] && ports->pins[pin][0];
}

static void write_either(struct text *out, const struct fifo_ports *ports, enum pin first,
                         enum pin second)
{
    const enum pin pins[] = {first, second};
    text_append(out, "1'b0");
    for (size_t i = 0; i < COUNT_OF(pins); i++)
        if (has_pin(ports, pins[i]))
            text_format(out, " || %s(%s)", ports->inverted[pins[i]] ? "!" : "",
                        ports->pins[pins[i]]);
}

/* For a probe with FLUSH = 1, and with CLOCKS = 2 where the output has a clock port. */
static void connect_timing(struct text *out, const struct fifo_ports *ports)
{
    if (has_pin(ports, PIN_OUT_CLOCK))
        text_format(out, "  .clk({%s, %s}),\n", ports->pins[PIN_OUT_CLOCK], ports->pins[PIN_CLOCK]);
    else
        text_format(out, "  .clk(%s),\n", ports->pins[PIN_CLOCK]);
    text_append(out, "  .rst({");
    write_either(out, ports, PIN_FLUSH, PIN_CLEAR);
    text_append(out, ", ");
    write_either(out, ports, PIN_RESET, PIN_OUT_RESET);
    text_append(out, "}),\n");
}

/* The first named is the lowest, as in a waveform. The caller frees it. */
static char *concatenation(const struct strings *names)
{
    struct text joined = {0};
    for (size_t i = names->count; i-- > 0;)
        text_format(&joined, "%s%s%s", i + 1 == names->count ? "{" : "", names->items[i],
                    i ? ", " : "}");
    if (!names->count)
        text_append(&joined, "1'b0");
    return text_take(&joined);
}

static void write_statement(struct text *out, const char *module, const struct fifo_ports *ports,
                            const char *width)
{
    char *in = concatenation(&ports->in_data), *out_word = concatenation(&ports->out_data);
    const char *depth = ports->pins[PIN_DEPTH];
    text_format(out, "bind %s fifo_probe #(\n  .SECTION(\"%s\"), .DEPTH(%s), .WRITE_STROBE(%d),\n",
                module, module, depth && depth[0] ? depth : "0", ports->has_write);
    text_format(out, "  .FLUSH(1), .CLOCKS(%d),\n", 1 + has_pin(ports, PIN_OUT_CLOCK));
    if (!width && (ports->out_data.count || has_pin(ports, PIN_READ_DATA)))
        text_format(out, "  .OUT_WIDTH($bits(%s)),\n",
                    ports->out_data.count ? out_word : ports->pins[PIN_READ_DATA]);
    if (width)
        text_format(out, "  .WIDTH(%s), .OUT_DATA(%d)\n", width, ports->out_data.count > 0);
    else
        text_format(out, "  .WIDTH($bits(%s)), .OUT_DATA(%d && $bits(%s) == $bits(%s))\n", in,
                    ports->out_data.count > 0, in, out_word);
    text_append(out, ") " PROBE_INSTANCE " (\n");
    connect_timing(out, ports);
    connect_bit(out, "ivld", ports, PIN_IN_VALID);
    connect_bit(out, "irdy", ports, PIN_IN_READY);
    connect_bit(out, "ovld", ports, PIN_OUT_VALID);
    connect_bit(out, "ordy", ports, PIN_OUT_READY);
    text_format(out, "  .idat(%s),\n  .odat(%s)\n);\n", in, out_word);
    free(in);
    free(out_word);
}

/* Where ready_in could be either side's, its direction tells. */
static void find_ports(const struct scanned_module *module, const struct map_section *section,
                       struct fifo_ports *ports)
{
    fifo_ports_copy(ports, &section->ports);
    fifo_ports_complete(ports, &module->interface, false);
    if (ports->is_ambiguous && ports->pins[PIN_IN_READY] &&
        strings_contain(&module->inputs, ports->pins[PIN_IN_READY])) {
        fifo_ports_free(ports);
        fifo_ports_copy(ports, &section->ports);
        fifo_ports_complete(ports, &module->interface, true);
    }
}

static bool has_member(const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++)
        if (strchr(names->items[i], '.'))
            return true;
    return false;
}

/* Verilator 5.006 cannot take a parameter from the width of an interface's member. */
static bool settle_width(struct fifo_ports *ports, const struct map_section *section,
                         struct error *why_not)
{
    if (section->width || (!has_member(&ports->in_data) && !has_member(&ports->out_data)))
        return true;
    strings_free(&ports->in_data);
    strings_free(&ports->out_data);
    return !ports->data_is_given ||
           error_set(
               why_not,
               "the width of a payload with a dot in its name is not known; add 'width = BITS'");
}

static bool bind_module(struct binder *binder, const struct scanned_module *module,
                        const struct map_section *section, struct error *why_not)
{
    if (index_find(&binder->bound, module->name) != INDEX_NONE)
        return true;
    struct fifo_ports ports;
    find_ports(module, section, &ports);
    bool ok = check_ports(module, &ports, why_not) && settle_width(&ports, section, why_not);
    if (ok) {
        write_statement(&binder->statements, module->name, &ports, section->width);
        index_add(&binder->bound, module->name);
    }
    fifo_ports_free(&ports);
    return ok;
}

static void describe_absence(const struct binder *binder, const char *name, struct error *why_not)
{
    struct scanned_modules all = {0};
    struct strings names = {0};
    modules_scan(&all, text_string(&binder->sources), "*");
    for (size_t i = 0; i < all.count; i++)
        if (!string_starts_with(all.items[i].name, "fifo_gauge"))
            strings_add(&names, all.items[i].name);
    error_set(why_not, "the sources have no such module");
    suggest_remedy(why_not, name, (const char *const *)names.items,
                   "name the FIFO's module, not its instance");
    strings_free(&names);
    modules_free(&all);
}

/* A pattern may also match a FIFO's own parts, so it is enough that one module fits. */
static bool bind_section(struct binder *binder, const struct map_section *section,
                         struct error *err)
{
    struct scanned_modules modules = {0};
    struct text library = {0};
    struct error why_not;
    bool ok = true, found = false, succeeded;
    modules_scan(&modules, text_string(&binder->sources), section->name);
    if (!modules.count && is_plain_name(section->name) &&
        (ok = preprocess(binder, section->name, &library, &succeeded, err)))
        modules_scan(&modules, text_string(&library), section->name);
    if (!modules.count)
        describe_absence(binder, section->name, &why_not);
    for (size_t i = 0; i < modules.count; i++)
        found |= !string_starts_with(modules.items[i].name, "fifo_gauge") &&
                 bind_module(binder, &modules.items[i], section, &why_not);
    modules_free(&modules);
    text_free(&library);
    return ok && (found || error_at(err, section->origin, section->line, "[fifo %s]: %s",
                                    section->name, why_not.message));
}

static bool bind_all(struct binder *binder, const struct signal_map *map, struct error *err)
{
    bool succeeded, ok = preprocess(binder, NULL, &binder->sources, &succeeded, err);
    /* From the last, since a later section overrides an earlier. */
    for (size_t i = map->section_count; ok && succeeded && i-- > 0;)
        ok = map->sections[i].is_stream || bind_section(binder, &map->sections[i], err);
    return ok;
}

bool probe_binding_add(const struct config *config, struct strings *argv, const char *folder,
                       const char *objects, struct error *err)
{
    struct signal_map map = {0};
    struct binder binder = {argv, folder, path_join(objects, "preprocessed.sv"), .bound = {0}};
    char *path = path_join(objects, "../" PROBE_FILE);
    bool ok = fifo_sections_read(&map, config, err), has_any = false;
    for (size_t i = 0; i < map.section_count; i++)
        has_any |= !map.sections[i].is_stream;
    text_append(&binder.statements, "// From the configuration's [fifo] sections.\n"
                                    "/* verilator lint_off WIDTH */\n");
    if (ok && has_any) {
        ok = path_make_folders(objects, err) && bind_all(&binder, &map, err) &&
             output_write_file(path, binder.statements.data, binder.statements.length, err);
        strings_adopt(argv, path_absolute(path));
    }
    free(path);
    free(binder.preprocessed_path);
    text_free(&binder.sources);
    text_free(&binder.statements);
    index_free(&binder.bound);
    fifo_sections_free(&map);
    return ok;
}
