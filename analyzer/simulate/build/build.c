#include "simulate/build/build.h"

#include "base/input/input.h"
#include "base/os/folder_lock.h"
#include "base/os/interrupt.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "config/home.h"
#include "simulate/build/build_cache.h"
#include "simulate/build/build_manifest.h"
#include "simulate/build/compile.h"
#include "simulate/build/elaborate.h"
#include "simulate/build/plain_paths.h"
#include "simulate/build/probe_binding.h"
#include "simulate/build/verilator.h"
#include "tracepoint/tracepoint.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

struct build {
    const struct build_request *request;
    struct strings owned; /* every path below */
    const char *home, *cache, *folder, *objects, *design_folder;
    struct strings argv;
    struct strings inputs, c_sources, compilers;
    uint64_t cache_bytes;
    uint64_t tools; /* identifies Verilator and the harness */
};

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

static bool copy_files(struct build *build, const struct strings *files, const char *folder,
                       struct error *err)
{
    bool ok = path_make_folders(folder, err);
    for (size_t i = 0; ok && i < files->count; i++)
        ok = build_cache_copy(files->items[i], inside(build, folder, path_name(files->items[i])),
                              err);
    return ok;
}

static uint64_t hash_strings(const struct strings *strings, uint64_t hash)
{
    for (size_t i = 0; i < strings->count; i++)
        hash = hash_bytes(strings->items[i], strlen(strings->items[i]), hash);
    return hash;
}

static bool choose_folder(struct build *build, struct error *err)
{
    const struct config *config = build->request->config;
    const char *verilator = keep(build, path_of_program("verilator")),
               *root = getenv("VERILATOR_ROOT");
    if (!verilator)
        return error_set(err, "verilator was not found; install it (make deps, or the package "
                              "'verilator'), or add its folder to PATH");
    if (!(build->home = keep(build, home_folder(err))) ||
        !(build->cache = keep(build, home_cache_folder(err))) ||
        !build_cache_limit(&build->cache_bytes, err) ||
        !verilator_arguments(config, build->home, &build->argv, err) ||
        !path_list_files(inside(build, build->home, "sim"), &build->inputs, err))
        return false;
    const char *tools =
        keep(build, mem_format("%s %s %" PRIu64 " " FLOWGAUGE_VERSION, verilator, root ? root : "",
                               build_manifest_file_hash(verilator)));
    build->tools = hash_bytes(tools, strlen(tools), 0);
    build->design_folder = keep(build, path_absolute(config->folder));
    /* Only raw flags can name a file relative to the configuration. */
    const char *base =
        config_find(config, (struct config_query){.section = "design"}, "verilator_flags")
            ? build->design_folder
            : "";
    uint64_t key = hash_strings(&build->argv, hash_bytes(base, strlen(base), build->tools));
    key = probe_binding_hash(config, key);
    build->folder = keep(build, mem_format("%s/design-%016" PRIx64, build->cache, key));
    build->objects = inside(build, build->folder, "objects");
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

static bool run_verilator(struct build *build, const char *flags, const char *file,
                          struct verilator_warnings *warnings, struct error *err)
{
    struct strings argv = {0};
    for (size_t i = 0; i < build->argv.count; i++)
        strings_add(&argv, build->argv.items[i]);
    strings_add(&argv, "--Mdir");
    strings_add(&argv, build->objects);
    strings_split(&argv, flags, " ");
    if (file)
        strings_add(&argv, file);
    bool ok = verilator_run_step(&argv, build->design_folder,
                                 inside(build, build->folder, "verilator.log"), warnings, err);
    strings_free(&argv);
    return ok;
}

static bool read_netlist(struct build *build, struct ports *ports, struct error *err)
{
    const struct build_request *request = build->request;
    if (!netlist_read(request->netlist, inside(build, build->folder, "netlist"),
                      build->design_folder, err))
        return false;
    ports_list(ports, request->netlist);
    return probed_modules_find(request->probed, request->config, request->netlist, err);
}

static bool verilate(struct build *build, struct ports *ports, struct error *err)
{
    const char *harness = inside(build, build->objects, "harness");
    struct verilator_warnings warnings = {0};
    bool ok = check_readable(&build->argv, err) &&
              copy_files(build, &build->inputs, harness, err) &&
              plain_paths_apply(&build->argv, build->folder, err) &&
              elaborate(&build->argv, build->design_folder, inside(build, build->folder, "netlist"),
                        inside(build, build->folder, "verilator.log"), err) &&
              read_netlist(build, ports, err) &&
              probe_binding_add(build->request->probed, build->request->netlist, &build->argv,
                                build->folder, err) &&
              run_verilator(build, "--cc", NULL, &warnings, err) &&
              verilator_check_made("Verilator", build->objects, "Vdesign.h", err) &&
              verilator_list_inputs(build->objects, build->design_folder, &build->inputs, err);
    if (ok && warnings.count)
        progress_say(build->request->progress,
                     "Verilator gave %zu warning%s, and the build goes on: %s/verilator.log%s",
                     warnings.count, plural(warnings.count), build->folder,
                     text_string(&warnings.on_gauge_ports));
    text_free(&warnings.on_gauge_ports);
    for (size_t i = 0; i < build->argv.count; i++)
        if (build->argv.items[i][0] == '/' && verilator_is_c_source(build->argv.items[i]) &&
            !strings_contain(&build->c_sources, build->argv.items[i]))
            strings_add(&build->c_sources, build->argv.items[i]);
    for (size_t i = 0; i < build->argv.count; i++)
        if (build->argv.items[i][0] == '/' && path_is_file(build->argv.items[i]) &&
            !string_ends_with(build->argv.items[i], "/" PROBE_FILE))
            strings_add(&build->inputs, build->argv.items[i]); /* lists and C sources too */
    return ok && ports_save_include(ports, inside(build, build->objects, "Vdesign.h"),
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
                                      .jobs = request->jobs,
                                      .progress = request->progress};
    for (size_t i = 0; i < build->inputs.count; i++) {
        const char *input = build->inputs.items[i];
        if (string_starts_with(path_name(input), "verilator_bin") ||
            string_starts_with(input, inside(build, build->home, "sim/")))
            compilation.tools = compilation.tools * 31 + build_manifest_file_hash(input);
    }
    return compile_program(&compilation, inside(build, build->folder, "simulator"),
                           &build->compilers, err);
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

static bool rebuild(struct build *build, struct ports *ports, struct error *err)
{
    const struct build_request *request = build->request;
    const char *manifest = inside(build, build->folder, "stamp.csv");
    struct tracepoint_channel *channel = tracepoint_channel_named("build");
    struct timespec started;
    clock_gettime(CLOCK_REALTIME, &started);
    progress_say(request->progress, "Building %s with Verilator; later runs reuse this build",
                 request->config->design.top);

    /* Commit marker: the manifest is removed first and written last. */
    tracepoint_begin(channel, "verilate");
    bool ok = path_remove_tree(manifest, err) && path_remove_tree(build->objects, err) &&
              verilate(build, ports, err);
    tracepoint_end(channel);
    ok = ok && request->on_ports(request->context, err);
    tracepoint_begin(channel, "compile");
    ok = ok && compile(build, err);
    tracepoint_end(channel);
    if (!ok && !interrupt_signal())
        blame_full_disk(build, err);
    struct error ignored;
    path_remove_tree(build->objects, &ignored);
    const char *products[] = {inside(build, build->folder, "netlist"),
                              inside(build, build->folder, "simulator"), NULL};
    ok = ok && build_manifest_save(manifest, &build->inputs, products, started, err);
    build_cache_prune(build->cache, build->cache_bytes);
    return ok;
}

static bool provide(struct build *build, struct ports *ports, struct error *err)
{
    const struct build_request *request = build->request;
    const char *program = inside(build, build->folder, "simulator");
    bool ok;
    build_cache_note_use(build->folder);
    if (path_is_file(program) &&
        build_manifest_is_current(inside(build, build->folder, "stamp.csv")))
        ok = read_netlist(build, ports, err) && request->on_ports(request->context, err);
    else
        ok = rebuild(build, ports, err);
    return ok && build_cache_link(program, request->simulator, err);
}

bool build_simulator(const struct build_request *request, struct ports *ports, struct error *err)
{
    struct build build = {.request = request};
    int lock = choose_folder(&build, err)
                   ? folder_lock(build.folder, FOLDER_LOCK_UNTIL_FREE, request->progress, err)
                   : -1;
    bool ok = lock >= 0 && provide(&build, ports, err);
    if (lock >= 0)
        close(lock);
    strings_free(&build.owned);
    strings_free(&build.argv);
    strings_free(&build.inputs);
    strings_free(&build.c_sources);
    strings_free(&build.compilers);
    return ok;
}
