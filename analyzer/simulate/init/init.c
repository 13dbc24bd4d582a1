#include "simulate/init/init.h"

#include "base/os/interrupt.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "config/home.h"
#include "rtl/finn.h"
#include "simulate/build/arguments.h"
#include "simulate/build/elaborate.h"
#include "simulate/build/plain_paths.h"
#include "simulate/build/plain_top.h"
#include "simulate/init/bench_section.h"
#include "simulate/init/bus_sections.h"
#include "simulate/init/fifo_modules.h"
#include "simulate/init/generated_project.h"
#include "simulate/init/ini_writer.h"
#include "simulate/init/parameter_sections.h"
#include "simulate/init/source_choice.h"
#include "simulate/init/top_inputs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct draft {
    const struct init_request *request;
    struct generated_project project;
    struct source_set set;
    struct source_choice choice;
    char *scratch;
    struct netlist netlist;
    struct text timing, buses; /* the second only with the headings of their sections */
};

static bool write_paths(struct text *out, const char *key, const struct strings *paths,
                        bool absolute, struct error *err)
{
    struct strings written = {0};
    char *here = path_absolute(".");
    for (size_t i = 0; i < paths->count; i++)
        strings_adopt(&written, path_join(absolute ? here : "", paths->items[i]));
    bool ok = ini_list(out, key, &written, err);
    strings_free(&written);
    free(here);
    return ok;
}

static bool write_design(struct text *out, const struct draft *draft, bool absolute,
                         struct error *err)
{
    text_append(out, "[design]\n");
    for (size_t i = 0; i < draft->choice.remarks.count; i++)
        ini_comment(out, "%s", draft->choice.remarks.items[i]);
    return ini_list(out, "top", &(struct strings){(char *[]){draft->choice.top}, 1}, err) &&
           write_paths(out, "file_lists", &draft->set.lists, absolute, err) &&
           write_paths(out, "sources", &draft->choice.sources, absolute, err) &&
           write_paths(out, "includes", &draft->choice.includes, absolute, err) &&
           ini_list(out, "defines", &draft->request->defines, err) &&
           ini_list(out, "parameters", &draft->request->parameters, err);
}

/* What is known so far goes through the reader of configurations, so that we see what sim will. */
static bool load(const struct draft *draft, struct config *config, struct error *err)
{
    struct text text = {0};
    char *path = path_join(draft->scratch, "draft.ini");
    text_append(&text, "\xEF\xBB\xBF"); /* a byte-order mark, so that --encoding does not apply */
    bool ok = write_design(&text, draft, true, err);
    text_append(&text, text_string(&draft->timing));
    text_append(&text, text_string(&draft->buses));
    ok = ok && output_write_file(path, text.data, text.length, err) &&
         config_load(config, path, &(struct strings){0}, err);
    text_free(&text);
    free(path);
    return ok;
}

/* The log goes with the scratch folder, so the message must not point to it. */
static bool explain_failure(const struct draft *draft, struct error *err)
{
    char *last_line = strrchr(err->message, '\n');
    if (!last_line || (err->code != ERROR_DESIGN_REFUSED && err->code != ERROR_BUILD_STEP_FAILED))
        return false;
    *last_line = '\0';
    char *quoted = plain_paths_restore(err->message, draft->scratch);
    error_set(err,
              "%s\nFix that, or name the folders that %s also needs, or set a macro with "
              "--define or a parameter with --parameter",
              quoted, draft->choice.top);
    free(quoted);
    return false;
}

static bool read_design(struct draft *draft, struct error *err)
{
    struct config config = {0};
    struct strings argv = {0};
    char *home = home_folder(err), *here = path_absolute("."),
         *path = path_join(draft->scratch, "netlist"),
         *log = path_join(draft->scratch, "verilator.log");
    bool ok = home && load(draft, &config, err) && verilator_arguments(&config, home, &argv, err) &&
              plain_paths_apply(&argv, draft->scratch, err) &&
              (draft->request->bench ||
               plain_top_overlay(
                   &(struct overlay_request){&config,
                                             &(struct build_variant){.edits = &(struct edits){0}},
                                             home, draft->scratch, here, log},
                   &argv, err)) &&
              elaborate(&argv, here, path, log, err) &&
              netlist_read(&draft->netlist, path, here, err);
    config_free(&config);
    strings_free(&argv);
    free(home);
    free(here);
    free(path);
    free(log);
    return ok;
}

static struct fifo_census write_fifos(struct text *out, const struct draft *draft)
{
    if (generated_project_write_fifos(out, &draft->project, &draft->set, &draft->netlist))
        return (struct fifo_census){.own_fifos = 1, .packet_words = USUAL_PACKET_WORDS};
    return fifo_modules_write(out, &draft->netlist, !draft->request->bench);
}

static void comment_on_fifo_count(struct text *out, const struct draft *draft,
                                  struct fifo_census census)
{
    if (census.gauges || !census.own_fifos)
        text_append(out, "\n");
    if (census.gauges)
        ini_comment(out,
                    "The sources have %zu of flowgauge's own gauges or probes, for which no "
                    "section is needed.",
                    census.gauges);
    else if (!census.own_fifos)
        ini_comment(out,
                    "No FIFO was found. Add a section [fifo MODULE] for each module that is one.");
    if (!census.gauges && !census.own_fifos)
        progress_say(draft->request->progress,
                     "Found no FIFO in %s; add [fifo MODULE] before you run it", draft->choice.top);
}

static const char *top_file(const struct draft *draft)
{
    const struct definition *top = source_set_find(&draft->set, draft->choice.top);
    return top ? draft->set.files[top->file].path : NULL;
}

/* The map is expected to fail on the inputs that we are about to tie. `flaw` gets any other cause.
 */
static bool map_ports(const struct draft *draft, const struct ports *ports, struct port_map *map,
                      char **flaw, struct error *err)
{
    struct config config = {0};
    bool ok = load(draft, &config, err);
    port_map_free(map);
    free(*flaw);
    *flaw = ok && !port_map_make(map, &config, ports, err) && err->code != ERROR_UNDRIVEN_INPUTS
                ? mem_strdup(err->message + err->cause_start)
                : NULL;
    config_free(&config);
    return ok;
}

/* The second map has the buses that the first one found. */
static bool write_ports(struct text *out, struct draft *draft, uint64_t packet_words,
                        struct error *err)
{
    const struct progress *progress = draft->request->progress;
    struct ports ports = {0};
    struct port_map map = {0};
    char *flaw = NULL;
    ports_list(&ports, &draft->netlist);
    bool ok = map_ports(draft, &ports, &map, &flaw, err);
    bus_sections_propose(&draft->buses, &draft->netlist, &map);
    ok = ok && (!draft->buses.length || map_ports(draft, &ports, &map, &flaw, err));
    if (ok && flaw) {
        ini_comment(out, "This needs a fix before it runs: %s", flaw);
        progress_say(progress, "This configuration needs a fix before it runs: %s", flaw);
    }
    if (ok) {
        top_inputs_write_streams(out, &map,
                                 (struct known_lengths){packet_words, draft->project.input_words,
                                                        draft->project.output_words},
                                 progress);
        ok = bus_sections_write(out, &draft->netlist, &map,
                                generated_project_call_cycles(top_file(draft)), progress, err);
        top_inputs_write_ties(out, &map, progress);
    }
    free(flaw);
    port_map_free(&map);
    ports_free(&ports);
    return ok;
}

static bool write_rest(struct text *out, struct draft *draft, struct error *err)
{
    struct text fifos = {0};
    struct fifo_census census = write_fifos(&fifos, draft);
    bool ok = write_ports(out, draft, census.packet_words, err);
    if (ok) {
        text_append(out, text_string(&fifos));
        comment_on_fifo_count(out, draft, census);
        text_append(out, "\n[log]\ndebug_fifo = true");
        ini_end_line(out, "sim needs these two for latencies, stalls and the bottleneck");
        text_append(out, "fifo_log_verbose = true\n");
    }
    text_free(&fifos);
    return ok;
}

static bool make_scratch(struct draft *draft, struct error *err)
{
    const char *folder = getenv("TMPDIR");
    char *absolute = path_absolute(folder && folder[0] ? folder : "/tmp"),
         *pattern = path_join(absolute, "flowgauge-init-XXXXXX");
    bool ok = (draft->scratch = mkdtemp(pattern)) ||
              error_system(err, "make a folder in it", absolute, errno);
    if (!ok)
        free(pattern);
    free(absolute);
    return ok;
}

static bool choose_sources(struct draft *draft, struct error *err)
{
    const char *top = draft->request->top;
    if (!top && draft->project.paths.count == 1)
        top = draft->project.hls_top;
    if (!top && draft->project.stitched_ip && source_set_find(&draft->set, FINN_TOP))
        top = FINN_TOP;
    return source_choice_make(&draft->choice, &draft->set, top, err);
}

static const char *first_vhdl_file(const struct draft *draft)
{
    for (size_t i = 0; i < draft->set.file_count; i++)
        if (draft->set.files[i].is_vhdl)
            return draft->set.files[i].path;
    return NULL;
}

static bool write_for_harness(struct text *out, struct draft *draft, struct error *err)
{
    bool ok =
        choose_sources(draft, err) && make_scratch(draft, err) &&
        (read_design(draft, err) || explain_failure(draft, err)) &&
        top_inputs_write_timing(&draft->timing, &draft->netlist, err) &&
        write_design(out, draft, false, err) &&
        generated_project_write_design(out, &draft->project, top_file(draft), &draft->netlist, err);
    if (ok)
        top_inputs_write_interfaces(out, &draft->netlist);
    text_append(out, text_string(&draft->timing));
    return ok && write_rest(out, draft, err);
}

/* Verilog beside the VHDL may be a whole design. */
static bool write_without_bench(struct text *out, struct draft *draft, struct error *err)
{
    static const char way[] = "is VHDL, which only your own test bench can run; give its command, "
                              "as with --bench 'make -C tb'";
    const char *vhdl = first_vhdl_file(draft);
    if (vhdl && !draft->set.names.count)
        return error_set(err, "%s %s", vhdl, way);
    if (!write_for_harness(out, draft, err))
        return vhdl && error_set(err, "%s\n%s %s", err->message, vhdl, way);
    if (vhdl)
        progress_say(draft->request->progress, "Used only the Verilog. %s %s", vhdl, way);
    return true;
}

/* `why` is a clause on why there is no [design]. */
static bool write_parameters(struct text *out, const struct draft *draft, const char *why,
                             struct error *err)
{
    const char *top = draft->choice.top ? draft->choice.top : draft->request->top;
    size_t count;
    ini_comment(out, "The depths below were found in the text, by their names, since %s.", why);
    if (!parameter_sections_write(out, &draft->set, top, &count, err))
        return false;
    if (!count)
        return error_set(err,
                         "found no plain number that sets what looks like a depth, and %s; also "
                         "name the file that sets it, or write [bench] and a [parameter NAME] with "
                         "file and match by hand",
                         why);
    progress_say(draft->request->progress, "Found %zu depth%s by name alone, since %s", count,
                 plural(count), why);
    return true;
}

/* With Verilator's first complaint, which follows the line that names the step. */
static bool write_unelaborated(struct text *out, const struct draft *draft, struct error *err)
{
    char *message = plain_paths_restore(err->message + err->cause_start, draft->scratch);
    char *why = mem_format("Verilator could not elaborate %s (%.*s)", draft->choice.top,
                           (int)strcspn(message, "\n"), message);
    bool ok = write_parameters(out, draft, why, err);
    free(why);
    free(message);
    return ok;
}

static bool write_elaborated(struct text *out, const struct draft *draft, struct error *err)
{
    struct text fifos = {0};
    struct fifo_census census = write_fifos(&fifos, draft);
    bool has_fifos = census.gauges || census.own_fifos;
    bool ok = has_fifos ? write_design(out, draft, false, err) &&
                              generated_project_write_design(out, &draft->project, top_file(draft),
                                                             &draft->netlist, err)
                        : write_parameters(out, draft, "no module was recognised as a FIFO", err);
    text_append(out, text_string(&fifos));
    if (has_fifos)
        comment_on_fifo_count(out, draft, census);
    text_free(&fifos);
    return ok;
}

static bool write_with_bench(struct text *out, struct draft *draft, struct error *err)
{
    const struct init_request *request = draft->request;
    struct text rest = {0};
    if (!request->bench[strspn(request->bench, " \t")])
        return error_set(err, "--bench is empty; give the command that runs your test bench");
    bool ok;
    if (first_vhdl_file(draft) && !(request->top && source_set_find(&draft->set, request->top)))
        ok = write_parameters(&rest, draft, "Verilator reads no VHDL", err);
    else
        ok = choose_sources(draft, err) && make_scratch(draft, err) &&
             (read_design(draft, err)
                  ? write_elaborated(&rest, draft, err)
                  : !interrupt_signal() && write_unelaborated(&rest, draft, err));
    /* Only now does the set have the included files. */
    ok = ok && bench_section_write(out, request->bench, &draft->set, err);
    text_format(out, "\n%s", text_string(&rest));
    text_free(&rest);
    return ok;
}

bool init_write_configuration(const struct init_request *request, struct text *out,
                              struct error *err)
{
    struct draft draft = {.request = request};
    struct error ignored;
    ini_comment(out, "Written by 'flowgauge init'. Its paths start in the folder where you ran "
                     "that, so save it there. Read the lines marked 'check', then give it to "
                     "'flowgauge sim' or 'flowgauge minimize'.");
    text_append(out, "\n");
    bool ok = generated_project_find(&draft.project, request->paths, err) &&
              source_set_read(&draft.set, &draft.project.paths, err) &&
              (request->bench ? write_with_bench(out, &draft, err)
                              : write_without_bench(out, &draft, err));
    if (draft.scratch)
        path_remove_tree(draft.scratch, &ignored);
    free(draft.scratch);
    text_free(&draft.timing);
    text_free(&draft.buses);
    netlist_free(&draft.netlist);
    source_choice_free(&draft.choice);
    source_set_free(&draft.set);
    generated_project_free(&draft.project);
    return ok;
}
