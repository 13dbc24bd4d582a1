#include "simulate/build/build.h"

#include "base/input/input.h"
#include "base/os/folder_lock.h"
#include "base/os/interrupt.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "config/home.h"
#include "rtl/families/models.h"
#include "simulate/build/arguments.h"
#include "simulate/build/build_cache.h"
#include "simulate/build/build_manifest.h"
#include "simulate/build/compile.h"
#include "simulate/build/elaborate.h"
#include "simulate/build/file_list.h"
#include "simulate/build/plain_paths.h"
#include "simulate/build/plain_top.h"
#include "simulate/build/probe_binding.h"
#include "simulate/build/shadowed_includes.h"
#include "simulate/build/verilator.h"
#include "tracepoint/tracepoint.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define LINT_FILE "elaboration.log"

struct build {
    const struct build_request *request;
    struct strings owned; /* every path below */
    const char *home, *cache, *folder, *objects, *design_folder;
    struct strings argv, c_sources;
    struct build_variant variant;
    struct build_inputs inputs;
    struct strings harness;
    struct build_outcome outcome;
    uint64_t cache_bytes;
    uint64_t tools; /* identifies Verilator, and what the environment tells the tools */
    uint64_t key;
};

/* They share the jobs. */
static atomic_size_t builds_under_way;

static const char *keep(struct build *build, char *path)
{
    if (path)
        strings_adopt(&build->owned, path);
    return path;
}

static const char *inside(struct build *build, const char *folder, const char *name)
{
    return keep(build, path_join(folder, name));
}

static bool copy_harness(struct build *build, struct error *err)
{
    size_t prefix = strlen(inside(build, build->home, "sim/"));
    const char *folder = inside(build, build->objects, "harness");
    bool ok = true;
    for (size_t i = 0; ok && i < build->harness.count; i++) {
        const char *file = build->harness.items[i], *copy = inside(build, folder, file + prefix);
        char *parent = path_folder(copy);
        ok = path_make_folders(parent, err) && build_cache_copy(file, copy, err);
        free(parent);
    }
    return ok;
}

static uint64_t hash_strings(const struct strings *strings, uint64_t hash)
{
    for (size_t i = 0; i < strings->count; i++)
        hash = hash_bytes(strings->items[i], strlen(strings->items[i]), hash);
    return hash;
}

static uint64_t hash_tools(const char *verilator)
{
    static const char *const variables[] = {
        "VERILATOR_ROOT", "VERILATOR_BIN",  "CC",
        "CPATH",          "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
        "LIBRARY_PATH",   "COMPILER_PATH",  "GCC_EXEC_PREFIX"};
    struct text tools = {0};
    text_format(&tools, "%s %" PRIu64 " " FLOWGAUGE_VERSION, verilator,
                build_manifest_file_hash(verilator));
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        text_format(&tools, "\n%s", value ? value : "");
    }
    uint64_t hash = hash_bytes(tools.data, tools.length, 0);
    text_free(&tools);
    return hash;
}

/* make and the shell expand the variables in the flags of the compiler and the linker. */
static uint64_t hash_variables(const struct strings *argv, uint64_t hash)
{
    for (size_t i = 0; i < argv->count; i++) {
        if (!strchr(argv->items[i], '$'))
            continue;
        char *expanded = file_list_path("", argv->items[i]);
        hash = hash_bytes(expanded, strlen(expanded), hash);
        free(expanded);
    }
    return hash;
}

/* `purpose` keeps what is only elaborated apart from a build. */
static void choose_folder(struct build *build, const char *purpose)
{
    const struct config *config = build->request->config;
    /* Only raw flags can name a file relative to the configuration. */
    const char *base =
        config_find(config, (struct config_query){.section = "design"}, "verilator_flags")
            ? build->design_folder
            : "";
    uint64_t key = hash_bytes(purpose, strlen(purpose), build->tools);
    key = hash_strings(&build->argv, hash_bytes(base, strlen(base), key));
    key = variant_hash(&build->variant, hash_variables(&build->argv, key));
    build->key = probe_binding_hash(config, plain_top_hash(config, key));
    build->folder = keep(build, mem_format("%s/design-%016" PRIx64, build->cache, build->key));
    build->objects = inside(build, build->folder, "objects");
}

static bool settle_arguments(struct build *build, struct error *err)
{
    const struct config *config = build->request->config;
    const char *verilator = keep(build, path_of_program("verilator"));
    if (!verilator)
        return error_set(err, "verilator was not found; install it (make deps, or the package "
                              "'verilator'), or add its folder to PATH");
    if (!(build->home = keep(build, home_folder(err))) ||
        !(build->cache = keep(build, home_cache_folder(err))) ||
        !build_cache_limit(&build->cache_bytes, err) ||
        !verilator_arguments(config, build->home, &build->argv, err))
        return false;
    static const struct edits none;
    build->variant =
        build->request->variant ? *build->request->variant : (struct build_variant){.edits = &none};
    variant_set_values(&build->variant, &build->argv);
    build->tools = hash_tools(verilator);
    build->design_folder = keep(build, path_absolute(config->folder));
    build->inputs.working_folder = build->design_folder;
    return true;
}

/* Verilator would only say that it cannot find such a file. */
static bool check_readable(const struct strings *argv, struct error *err)
{
    for (size_t i = 0; i < argv->count; i++) {
        const char *path = argv->items[i];
        if (path[0] == '/' && path_is_file(path) && access(path, R_OK) != 0)
            return error_system(err, "read it", path, errno);
    }
    return true;
}

static bool is_c_source(const char *argument)
{
    return argument[0] == '/' && verilator_is_c_source(argument);
}

/* Verilator would write their names into its makefile, where many characters are special. We only
 * #include them, which takes nearly any name. */
static void set_c_sources_aside(struct build *build)
{
    struct strings rest = {0};
    for (size_t i = 0; i < build->argv.count; i++) {
        const char *word = build->argv.items[i];
        strings_add(is_c_source(word) && !strpbrk(word, "\"\\\t\r\n") ? &build->c_sources : &rest,
                    word);
    }
    strings_free(&build->argv);
    build->argv = rest;
}

static bool run_elaboration(struct build *build, struct error *err)
{
    if (!check_readable(&build->argv, err))
        return false;
    set_c_sources_aside(build);
    return path_remove_tree(build->objects, err) &&
           plain_paths_apply(&build->argv, build->folder, err) &&
           plain_top_overlay(&(struct overlay_request){build->request->config, &build->variant,
                                                       build->home, build->objects,
                                                       build->design_folder,
                                                       inside(build, build->folder, LINT_FILE)},
                             &build->argv, err) &&
           elaborate(&build->argv, build->design_folder, inside(build, build->folder, "netlist"),
                     inside(build, build->folder, LINT_FILE), err);
}

/* Those on gauges' ports are kept, to be said again whenever the build is used. */
static bool report_warnings(struct build *build, const struct verilator_warnings *warnings,
                            struct error *err)
{
    const char *
        quoted = text_string(&warnings->on_gauge_ports),
       *message = keep(
           build,
           mem_format(
               "Verilator gave %zu warning%s, which did not stop the build; see %s/verilator.log%s",
               warnings->count, plural(warnings->count), build->folder, quoted));
    if (warnings->count)
        progress_say(build->request->progress, "%s", message);
    return output_write_file(inside(build, build->folder, "warnings.txt"), message,
                             quoted[0] ? strlen(message) : 0, err);
}

static bool repeat_warnings(struct build *build, struct error *err)
{
    struct text message = {0};
    bool ok =
        input_read_text_file(inside(build, build->folder, "warnings.txt"), SIZE_MAX, &message, err);
    if (message.length)
        progress_say(build->request->progress, "%s", message.data);
    text_free(&message);
    return ok;
}

/* Tracing slows every run, so only a design that calls $dumpvars gets it, and no rebuild of it. */
static bool generate_code(struct build *build, struct error *err)
{
    const char *log = inside(build, build->folder, "verilator.log");
    struct verilator_warnings warnings = {0};
    strings_split(&build->argv, "--cc --Mdir", " ");
    strings_add(&build->argv, build->objects);
    bool ok = verilator_run_step(&build->argv, build->design_folder, log, &warnings, err) &&
              verilator_check_made("Verilator", build->objects, "Vdesign.h", err);
    if (ok && !build->variant.original && !strings_contain(&build->argv, "--no-trace") &&
        verilator_ignored_dumpvars(build->objects)) {
        strings_add(&build->argv, "--trace");
        ok = verilator_remove_code(build->objects, err) &&
             verilator_run_step(&build->argv, build->design_folder, log, NULL, err);
    }
    ok = ok && report_warnings(build, &warnings, err);
    text_free(&warnings.on_gauge_ports);
    return ok;
}

static bool read_elaboration(struct build *build, struct error *err)
{
    const struct build_request *request = build->request;
    struct text own = {0}, *lint = request->lint ? request->lint : &own;
    bool ok = netlist_read(request->netlist, inside(build, build->folder, "netlist"),
                           build->design_folder, err) &&
              input_read_text_file(inside(build, build->folder, LINT_FILE), SIZE_MAX, lint, err);
    build->outcome.is_refused =
        ok && !variant_check_legal(&build->variant, request->netlist, text_string(lint), err);
    text_free(&own);
    bool runs_models = !build->variant.tolerated && !request->config->bench.command;
    return ok && !build->outcome.is_refused &&
           (!runs_models || models_check(request->netlist, err));
}

static bool read_netlist(struct build *build, struct ports *ports, struct error *err)
{
    const struct build_request *request = build->request;
    if (!read_elaboration(build, err))
        return false;
    ports_list(ports, request->netlist);
    if (build->variant.original) {
        probed_modules_follow(request->probed, request->netlist, build->variant.probed,
                              build->variant.original);
        return true;
    }
    return probed_modules_find(request->probed, request->config, request->netlist, err);
}

static bool list_inputs(struct build *build, struct error *err)
{
    struct strings *files = &build->inputs.files;
    for (size_t i = 0; i < build->harness.count; i++)
        strings_add(files, build->harness.items[i]);
    for (size_t i = 0; i < build->c_sources.count; i++)
        strings_add(files, build->c_sources.items[i]);
    for (size_t i = 0; i < build->argv.count; i++)
        if (build->argv.items[i][0] == '/' && path_is_file(build->argv.items[i]) &&
            !string_ends_with(build->argv.items[i], "/" PROBE_FILE))
            strings_add(files, build->argv.items[i]); /* libraries too */
    return verilator_list_inputs(build->objects, build->design_folder, files, err);
}

static bool verilate(struct build *build, struct ports *ports, struct error *err)
{
    const struct build_request *request = build->request;
    return run_elaboration(build, err) && read_netlist(build, ports, err) &&
           probe_binding_add(request->probed, request->netlist, &build->argv, build->folder, err) &&
           generate_code(build, err) && list_inputs(build, err) &&
           ports_save_include(ports, inside(build, build->objects, "Vdesign.h"),
                              inside(build, build->objects, "ports.inc"), err);
}

static bool compile(struct build *build, struct error *err)
{
    const struct build_request *request = build->request;
    struct compilation compilation = {.cache = build->cache,
                                      .objects = build->objects,
                                      .log_path = inside(build, build->folder, "make.log"),
                                      .c_sources = &build->c_sources,
                                      .tools = build->tools,
                                      .jobs = request->jobs / builds_under_way,
                                      .optimization = build->variant.optimization,
                                      .progress = request->progress};
    for (size_t i = 0; i < build->argv.count; i++)
        if (is_c_source(build->argv.items[i])) /* one that is reached through a link */
            strings_add(&build->c_sources, build->argv.items[i]);
    for (size_t i = 0; i < build->inputs.files.count; i++) {
        const char *input = build->inputs.files.items[i];
        if (i < build->harness.count || string_starts_with(path_name(input), "verilator_bin"))
            compilation.tools = compilation.tools * 31 + build_manifest_file_hash(input);
    }
    return copy_harness(build, err) &&
           compile_program(&compilation, inside(build, build->folder, "simulator"), &build->inputs,
                           err);
}

/* Verilator does not check its writes, so a full disk shows as some other fault, later. */
static void blame_full_disk(const struct build *build, struct error *err)
{
    enum { LEAST_FREE_BYTES = 256 << 10 };
    struct statvfs disk;
    if (statvfs(build->folder, &disk) == 0 && disk.f_blocks &&
        disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES)
        error_at(err, build->cache, 0,
                 "the build failed, and there is no space left on this disk; free some, or set "
                 "FLOWGAUGE_CACHE to a folder on another.\n%s",
                 err->message);
}

static void clean_up(struct build *build, bool succeeded, struct error *err)
{
    struct error ignored;
    if (!succeeded && !interrupt_signal()) {
        blame_full_disk(build, err);
        build->outcome.is_refused |= err->code == ERROR_DESIGN_REFUSED;
    }
    path_remove_tree(build->objects, &ignored);
    build_cache_prune(build->cache, build->cache_bytes);
}

static bool save_manifest(struct build *build, struct timespec started, struct error *err)
{
    const char *products[] = {inside(build, build->folder, "netlist"),
                              inside(build, build->folder, LINT_FILE),
                              inside(build, build->folder, "warnings.txt"),
                              inside(build, build->folder, "simulator"), NULL};
    shadowed_includes_note_search(&build->argv, &build->inputs);
    return build_manifest_save(inside(build, build->folder, "stamp.csv"), &build->inputs, products,
                               started, &build->outcome.digest, err);
}

static bool rebuild(struct build *build, struct ports *ports, struct error *err)
{
    const struct build_request *request = build->request;
    const char *manifest = inside(build, build->folder, "stamp.csv");
    struct tracepoint_channel *channel = tracepoint_channel_named("build");
    struct timespec started;
    clock_gettime(CLOCK_REALTIME, &started);
    progress_say(request->progress, "Building %s with Verilator; later runs reuse this build",
                 request->config->design.top);

    builds_under_way++;
    /* Commit marker: the manifest is removed first and written last. */
    tracepoint_begin(channel, "verilate");
    bool ok = path_remove_tree(manifest, err) &&
              path_list_files(inside(build, build->home, "sim"), &build->harness, err) &&
              verilate(build, ports, err);
    tracepoint_end(channel);
    ok = ok && request->on_ports(request->context, err);
    tracepoint_begin(channel, "compile");
    ok = ok && compile(build, err);
    tracepoint_end(channel);
    builds_under_way--;
    ok = ok && save_manifest(build, started, err);
    clean_up(build, ok, err);
    return ok;
}

static bool provide(struct build *build, struct ports *ports, struct error *err)
{
    const struct build_request *request = build->request;
    const char *program = inside(build, build->folder, "simulator");
    bool ok;
    build_cache_note_use(build->folder);
    if (path_is_file(program) && path_is_file(inside(build, build->folder, LINT_FILE)) &&
        build_manifest_is_current(inside(build, build->folder, "stamp.csv"), build->design_folder,
                                  &build->outcome.digest))
        ok = repeat_warnings(build, err) && read_netlist(build, ports, err) &&
             request->on_ports(request->context, err);
    else
        ok = rebuild(build, ports, err);
    return ok && build_cache_link(program, request->simulator, err);
}

/* Gives the lock on its folder, or -1. */
static int start(struct build *build, const char *purpose, struct error *err)
{
    if (!settle_arguments(build, err))
        return -1;
    choose_folder(build, purpose);
    return folder_lock(build->folder, FOLDER_LOCK_UNTIL_FREE, build->request->progress, err);
}

static void finish(struct build *build, int lock)
{
    if (lock >= 0)
        close(lock);
    build->outcome.digest = hash_bytes(&build->key, sizeof build->key, build->outcome.digest);
    if (build->request->outcome)
        *build->request->outcome = build->outcome;
    strings_free(&build->owned);
    strings_free(&build->argv);
    strings_free(&build->c_sources);
    strings_free(&build->harness);
    build_inputs_free(&build->inputs);
}

bool build_simulator(const struct build_request *request, struct ports *ports, struct error *err)
{
    struct build build = {.request = request};
    int lock = start(&build, "simulator", err);
    bool ok = lock >= 0 && provide(&build, ports, err);
    finish(&build, lock);
    return ok;
}

bool build_netlist(const struct build_request *request, struct error *err)
{
    struct build build = {.request = request};
    int lock = start(&build, "netlist", err);
    bool ok = lock >= 0 && run_elaboration(&build, err) && read_elaboration(&build, err);
    if (lock >= 0)
        clean_up(&build, ok, err);
    finish(&build, lock);
    return ok;
}
