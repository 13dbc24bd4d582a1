#include "simulate/run/log_folder.h"

#include "base/os/file_lock.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "report/folder/output_manifest.h"
#include "rtl/finn.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char OWNER[] = "sim-logs";

bool log_folder_clear(const struct testbench *bench, struct error *err)
{
    if (!output_manifest_exists(bench->folder))
        return true;
    struct output_manifest manifest;
    bool ok = output_manifest_load(&manifest, bench->folder, err) &&
              output_manifest_remove_files(&manifest, OWNER, err) &&
              output_manifest_save(&manifest, err);
    for (size_t i = 0; ok && i < manifest.names.count; i++) {
        char *name = mem_strdup(manifest.names.keys[i].bytes);
        for (char *slash; !manifest.owners[i] && (slash = strrchr(name, '/'));) {
            *slash = '\0';
            char *folder = path_join(bench->folder, name);
            rmdir(folder); /* only if it is empty now */
            free(folder);
        }
        free(name);
    }
    output_manifest_free(&manifest);
    return ok;
}

static bool claim(struct output_manifest *manifest, const char *folder, char *name,
                  struct strings *paths, struct error *err)
{
    char *path = path_join(folder, name), *parent = path_folder(path);
    bool ok = output_manifest_claim(manifest, name, OWNER, err) &&
              (path_is_folder(parent) || path_make_folders(parent, err));
    strings_adopt(paths, path);
    free(parent);
    free(name);
    return ok;
}

static bool write_graph(const struct testbench *bench, const uint64_t *depths, const char *path,
                        struct error *err)
{
    struct output output;
    if (!output_open(&output, path, err))
        return false;
    struct graph graph = {0};
    testbench_copy_graph(bench, depths, &graph);
    for (size_t i = 0; i < graph.link_count; i++)
        graph.links[i].frame_words = bench->graph.links[i].frame_words;
    graph_write_csv(&graph, output.stream);
    graph_free(&graph);
    return output_commit(&output, err);
}

static char *graph_path(const struct testbench *bench, const char *phase)
{
    return mem_format("%s/" FINN_LOG_ROOT "/%s/graph.csv", bench->folder, phase);
}

int log_folder_lock_graph(const struct testbench *bench, const char *phase)
{
    char *path = graph_path(bench, phase);
    int lock = file_lock(path);
    free(path);
    return lock;
}

bool log_folder_update_graph(const struct testbench *bench, const char *phase,
                             const uint64_t *depths, struct error *err)
{
    char *path = graph_path(bench, phase);
    bool ok = write_graph(bench, depths, path, err);
    free(path);
    return ok;
}

bool log_folder_prepare(const struct testbench *bench, const char *phase, const uint64_t *depths,
                        struct strings *paths, struct error *err)
{
    char *folder = path_absolute(bench->folder);
    struct output_manifest manifest;
    struct strings graph = {0};
    bool ok =
        output_manifest_load(&manifest, bench->folder, err) &&
        claim(&manifest, folder, mem_format(FINN_LOG_ROOT "/%s/graph.csv", phase), &graph, err);
    for (size_t i = 0; ok && i < bench->gauge_count; i++) {
        char *scope = finn_scope_of(bench->gauges[i].name);
        ok = claim(&manifest, folder,
                   mem_format(FINN_LOG_ROOT "/%s/%s/%s.log%s", phase, scope,
                              bench->gauges[i].file_stem,
                              bench->config->log.fifo_log_gzip ? ".gz" : ""),
                   paths, err);
        free(scope);
    }
    ok = ok && output_manifest_save(&manifest, err) &&
         write_graph(bench, depths, graph.items[0], err);
    strings_free(&graph);
    output_manifest_free(&manifest);
    free(folder);
    return ok;
}
