#include "simulate/init/generated_project.h"

#include "base/input/input.h"
#include "base/os/path.h"
#include "fifo/graph/graph.h"
#include "fifo/sizing/depths_package.h"
#include "rtl/families/family.h"
#include "rtl/finn.h"
#include "rtl/pin_names.h"
#include "rtl/vitis.h"
#include "simulate/build/finn_sources.h"
#include "simulate/init/ini_writer.h"

#include <stdlib.h>
#include <string.h>

static const char HLS_RTL[] = "/syn/verilog/";

/* The first of those names that is a file there, or NULL. The caller frees it. */
static char *first_file(const char *folder, const char *const *names)
{
    for (; *names; names++) {
        char *path = path_join(folder, *names);
        if (path_is_file(path))
            return path;
        free(path);
    }
    return NULL;
}

/* 0 unless all the FIFOs at that kind of end agree. */
static uint64_t frame_words_at(const struct graph *graph, enum unit_role end)
{
    uint64_t words = 0;
    for (const struct link *link = graph->links; link < graph->links + graph->link_count; link++) {
        if (graph->units[end == ROLE_SOURCE ? link->from : link->to].role != end)
            continue;
        if (!link->frame_words || (words && words != link->frame_words))
            return 0;
        words = link->frame_words;
    }
    return words;
}

/* The build folder is the one above a stitched IP. The caller frees it. */
static char *finn_build_folder(const struct generated_project *project)
{
    return string_ends_with(project->stitched_ip, FINN_STITCHED_FOLDER)
               ? path_folder(project->stitched_ip)
               : path_join(project->stitched_ip, "..");
}

static bool adopt_finn(struct generated_project *project, char *list, struct error *err)
{
    struct graph graph = {0};
    strings_adopt(&project->paths, list);
    free(project->stitched_ip);
    free(project->graph);
    project->stitched_ip = path_folder(list);
    char *build = finn_build_folder(project);
    project->graph =
        first_file(build, (const char *[]){FINN_MODEL_FOLDER "/" FINN_STITCHED_MODEL_NAME, NULL});
    bool ok = !project->graph || graph_read(&graph, project->graph, err);
    project->input_words = frame_words_at(&graph, ROLE_SOURCE);
    project->output_words = frame_words_at(&graph, ROLE_SINK);
    graph_free(&graph);
    free(build);
    return ok;
}

/* A folder with Verilog that neither Vitis nor we wrote is somebody's design, and no project. */
static void list_solutions(const struct strings *files, struct strings *solutions)
{
    for (size_t i = 0; i < files->count; i++) {
        const char *rtl = strstr(files->items[i], HLS_RTL);
        char *solution =
            rtl ? mem_strndup(files->items[i], (size_t)(rtl - files->items[i]) + 1) : NULL;
        if (solution && !strings_contain(solutions, solution))
            strings_add(solutions, solution);
        free(solution);
    }
    for (size_t i = 0; solutions->count && i < files->count; i++) {
        const char *name = path_name(files->items[i]);
        bool is_foreign = (string_ends_with(name, ".v") || string_ends_with(name, ".sv")) &&
                          strcmp(name, DEPTHS_PACKAGE_FILE) != 0;
        for (size_t s = 0; s < solutions->count; s++)
            is_foreign &= !string_starts_with(files->items[i], solutions->items[s]);
        if (is_foreign)
            strings_free(solutions);
    }
}

/* Its folder also has helper modules that nothing uses, but only the top has this attribute. */
static char *find_hls_top(const char *folder, const struct strings *files)
{
    static const char mark[] = "CORE_GENERATION_INFO=\"";
    struct strings tops = {0};
    for (size_t i = 0; i < files->count; i++) {
        struct text source = {0};
        struct error ignored; /* It is read again, as a source. */
        const char *name = path_name(files->items[i]), *at;
        if (string_starts_with(files->items[i], folder) && string_ends_with(name, ".v") &&
            input_read_text_file(files->items[i], SIZE_MAX, &source, &ignored) &&
            (at = strstr(text_string(&source), mark)) && strstr(at, ",hls_ip_"))
            strings_adopt(&tops, mem_strndup(name, strlen(name) - strlen(".v")));
        text_free(&source);
    }
    char *top = tops.count == 1 ? mem_strdup(tops.items[0]) : NULL;
    strings_free(&tops);
    return top;
}

static bool adopt_folder(struct generated_project *project, const char *folder, struct error *err)
{
    struct strings files = {0}, solutions = {0};
    bool ok = path_list_files(folder, &files, err);
    list_solutions(&files, &solutions);
    char *list = strings_summary(&solutions, 6), *absolute = path_absolute(folder);
    if (ok && solutions.count > 1)
        ok = error_at(err, folder, 0, "it has several HLS solutions; name one of %s", list);
    strings_adopt(&project->paths, solutions.count ? path_join(solutions.items[0], "syn/verilog")
                                                   : mem_strdup(folder));
    if (project->paths.count == 1 &&
        (solutions.count || pin_name_matches("(^|/)verilog/*$", absolute)))
        project->hls_top = find_hls_top(project->paths.items[0], &files);
    free(absolute);
    free(project->folder);
    project->folder = mem_strdup(folder);
    free(list);
    strings_free(&files);
    strings_free(&solutions);
    return ok;
}

bool generated_project_find(struct generated_project *project, const struct strings *paths,
                            struct error *err)
{
    static const char *const lists[] = {FINN_SOURCE_LIST, FINN_STITCHED_FOLDER "/" FINN_SOURCE_LIST,
                                        NULL};
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        const char *path = paths->items[i];
        char *list = strcmp(path_name(path), FINN_SOURCE_LIST) == 0 && path_is_file(path)
                         ? mem_strdup(path)
                         : first_file(path, lists);
        if (list)
            ok = adopt_finn(project, list, err);
        else if (path_is_folder(path))
            ok = adopt_folder(project, path, err);
        else
            strings_add(&project->paths, path);
    }
    return ok;
}

static bool is_generated_top(const struct netlist *netlist)
{
    struct bit_span clock;
    return netlist_find_signal(netlist, 0, VITIS_CLOCK, &clock) ||
           strcmp(netlist_module_name(netlist, 0), FINN_TOP) == 0;
}

static bool has_memory_files(const char *folder)
{
    struct strings files = {0};
    struct error ignored; /* Its sources have been read. */
    bool has = false;
    path_list_files(folder, &files, &ignored);
    for (size_t i = 0; i < files.count; i++)
        has |= string_ends_with(files.items[i], ".dat");
    strings_free(&files);
    return has;
}

static bool write_path(struct text *out, const char *key, const char *path, struct error *err)
{
    return ini_list(out, key, &(struct strings){(char *[]){(char *)path}, 1}, err);
}

bool generated_project_write_design(struct text *out, const struct generated_project *project,
                                    const char *top_file, const struct netlist *netlist,
                                    struct error *err)
{
    char *folder = top_file ? path_folder(top_file) : NULL;
    const char *workdir = project->stitched_ip ? project->stitched_ip : folder;
    bool ok = (!workdir || !is_generated_top(netlist) || !has_memory_files(workdir) ||
               write_path(out, "workdir", workdir, err)) &&
              (!project->graph || write_path(out, "graph", project->graph, err));
    free(folder);
    return ok;
}

static bool has_finns_fifo(const struct source_set *set)
{
    for (size_t i = 0; i < set->file_count; i++)
        if (strcmp(path_name(set->files[i].path), FINN_FIFO_MODEL) == 0)
            return true;
    return source_set_find(set, "fifo");
}

/* Where FINN's wrapper holds a gauge, its other branch names the FIFO that is built. */
static const char *model_beside_gauges(const struct source_set *set)
{
    for (size_t i = 0; i < set->names.count; i++) {
        const struct source_scan *scan = &set->files[set->definitions[i].file].scan;
        if (!finn_is_fifo_key(set->names.keys[i].bytes))
            continue;
        for (size_t mention = 0; mention < scan->mention_count; mention++)
            if (strcmp(scan->mentions[mention].name, "Q_srl") == 0)
                return "q_srl";
        return has_finns_fifo(set) ? "finn" : NULL;
    }
    return NULL;
}

static const char *pattern_of(const char *module)
{
    return vitis_is_start_token(module)                   ? "*start_for_*"
           : finn_loop_length(module)                     ? "FINNLoop_*" FINN_FIFO_TYPE "_*"
           : strstr(module, FINN_FIFO_TYPE "_") == module ? FINN_FIFO_TYPE "_*"
                                                          : "*fifo_w*_d*";
}

static void write_next_step(struct text *out, const struct generated_project *project,
                            const char *top)
{
    static const char *const foldings[] = {"final_hw_config.json", "report/final_hw_config.json",
                                           NULL};
    char *build = project->stitched_ip ? finn_build_folder(project) : NULL,
         *source = mem_format("firmware/%s.cpp", top),
         *file = build             ? first_file(build, foldings)
                 : project->folder ? first_file(project->folder, (const char *[]){source, NULL})
                                   : NULL;
    if (file)
        ini_comment(out, "To write the depths back to the project, give minimize %s %s",
                    build ? "--folding" : "--hls-source", file);
    free(build);
    free(source);
    free(file);
}

bool generated_project_write_fifos(struct text *out, const struct generated_project *project,
                                   const struct source_set *set, const struct netlist *netlist)
{
    struct strings patterns = {0};
    const char *model = NULL;
    bool has_gauges = false;
    for (size_t i = 0; is_generated_top(netlist) && i < netlist->instance_count; i++) {
        struct generated_fifo fifo;
        const char *module = netlist_module_name(netlist, i);
        has_gauges |= strcmp(module, "fifo_gauge") == 0;
        if (!generated_fifo_find(netlist, i, &fifo))
            continue;
        model = fifo.model;
        if (!strings_contain(&patterns, pattern_of(module)))
            strings_add(&patterns, pattern_of(module));
    }
    for (size_t i = 0; i < patterns.count; i++)
        text_format(out, "\n[fifo %s]\n%s", patterns.items[i], has_gauges ? "resize = true\n" : "");
    model = !model && has_gauges ? model_beside_gauges(set) : model;
    if (model) {
        text_format(out, "\n[gauge *]\nmodel = %s", model);
        ini_end_line(out, "capacity and latency follow the depth, as in the FIFOs that are built");
        write_next_step(out, project, netlist_module_name(netlist, 0));
    }
    strings_free(&patterns);
    return model || (has_gauges && project->stitched_ip);
}

uint64_t generated_project_call_cycles(const char *top_file)
{
    static const char mark[] = "HLS_SYN_LAT=";
    struct text source = {0};
    struct error ignored; /* It has been read as a source. */
    if (top_file)
        input_read_text_file(top_file, SIZE_MAX, &source, &ignored);
    const char *at = strstr(text_string(&source), mark);
    long long cycles = at ? strtoll(at + strlen(mark), NULL, 10) : 0;
    text_free(&source);
    return cycles > 0 && cycles <= UINT32_MAX ? (uint64_t)cycles : 0;
}

void generated_project_free(struct generated_project *project)
{
    strings_free(&project->paths);
    free(project->folder);
    free(project->stitched_ip);
    free(project->graph);
    free(project->hls_top);
}
