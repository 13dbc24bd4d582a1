#include "report/plot/plots.h"

#include "base/os/interrupt.h"
#include "base/os/output.h"
#include "base/os/parallel.h"
#include "base/os/path.h"
#include "base/os/process.h"
#include "base/progress.h"
#include "report/plot/gnuplot.h"
#include "report/plot/graphviz.h"
#include "report/style/graph_excerpt.h"
#include "report/style/graph_layout.h"
#include "report/style/markup.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 60, COMPLAINT_COLUMNS = 200 };

struct plot {
    const struct chart *chart;
    const struct key_colours *colours;
    const char *folder;
    char *stem;
    char *note; /* why it was not drawn */
};

static char *safe_name(const char *name)
{
    char *safe = mem_strdup(name && *name ? name : "chart");
    for (char *at = safe; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '_';
    return safe;
}

char *plots_stem(const struct report *report, size_t chart)
{
    char *name = safe_name(report->charts[chart]->spec.name);
    size_t same_names = 0;
    for (size_t i = 0; i < chart; i++) {
        char *other = safe_name(report->charts[i]->spec.name);
        same_names += strcmp(name, other) == 0;
        free(other);
    }
    char *stem = same_names ? mem_format("%s-%zu", name, same_names + 1) : mem_strdup(name);
    free(name);
    return stem;
}

static bool open_file(const struct plot *plot, const char *extension, struct output *output,
                      struct error *err)
{
    char *path = mem_format("%s/%s.%s", plot->folder, plot->stem, extension);
    bool ok = output_open(output, path, err);
    free(path);
    return ok;
}

static bool write_gnuplot_files(const struct plot *plot, struct error *err)
{
    static void (*const writers[])(const struct gnuplot *) = {
        [CHART_LINES] = gnuplot_write_lines,
        [CHART_BARS] = gnuplot_write_bars,
        [CHART_HEAT_MAP] = gnuplot_write_heat_map,
        [CHART_TIMELINE] = gnuplot_write_timeline,
    };
    struct output script = {0}, data = {0};
    bool ok = open_file(plot, "gp", &script, err) && open_file(plot, "dat", &data, err);
    if (ok)
        writers[plot->chart->spec.kind](
            &(struct gnuplot){plot->chart, plot->stem, script.stream, data.stream, plot->colours});
    ok = ok && output_commit(&script, err) && output_commit(&data, err);
    output_discard(&script);
    output_discard(&data);
    return ok;
}

static bool write_dot_file(const struct plot *plot, struct error *err)
{
    struct output output;
    if (!open_file(plot, "dot", &output, err))
        return false;
    graphviz_write(output.stream, plot->chart, plot->stem);
    return output_commit(&output, err);
}

static bool is_whole_svg(const char *path)
{
    char tail[16] = {0};
    FILE *in = fopen(path, "rbe");
    if (!in)
        return false;
    bool whole = fseek(in, 1 - (long)sizeof tail, SEEK_END) == 0 &&
                 fread(tail, sizeof tail - 1, 1, in) == 1 && strstr(tail, "</svg>");
    fclose(in);
    return whole;
}

/* Neither program reports a failed write. Appending to its output reveals the cause. */
static bool check_room(const char *path, struct error *err)
{
    static const char block[BUFSIZ];
    FILE *out = fopen(path, "abe");
    if (!out)
        return error_system(err, "write it", path, errno);
    fwrite(block, 1, sizeof block, out);
    bool ok = output_flush(out, path, err);
    fclose(out);
    return ok;
}

static bool is_overdue(void *deadline)
{
    return progress_clock() > *(double *)deadline;
}

static char *describe_failure(struct process_result *result)
{
    if (result->stopped)
        return mem_format("it did not finish in %d seconds", PATIENCE_SECONDS);
    if (result->signal)
        return mem_format("signal %d ended it", result->signal);
    char *said = result->output.length ? string_trim(result->output.data) : NULL;
    if (!said || !*said)
        return mem_format("it ended with code %d and no picture", result->exit_code);
    char *last_line = strrchr(said, '\n');
    return markup_label(last_line ? string_trim(last_line) : said, COMPLAINT_COLUMNS);
}

static bool run_tool(struct plot *plot, const char *const *argv, struct error *err)
{
    static const char *const unset[] = {"GNUTERM", NULL};
    double deadline = progress_clock() + PATIENCE_SECONDS;
    struct process_spec spec = {.argv = argv,
                                .folder = plot->folder,
                                .unset = unset,
                                .should_stop = is_overdue,
                                .context = &deadline};
    struct process_result result = {0};
    struct error refusal;
    char *svg = mem_format("%s/%s.svg", plot->folder, plot->stem);
    bool started = process_run(&spec, &result, &refusal), ok = true;
    if (interrupt_signal()) {
        ok = error_set(err, "interrupted while drawing");
    } else if (!started || result.exit_code != 0 || !is_whole_svg(svg)) {
        char *cause = started ? describe_failure(&result) : mem_strdup(refusal.message);
        plot->note = mem_format("%s could not draw plots/%s.svg: %s.", argv[0], plot->stem, cause);
        free(cause);
        ok = check_room(svg, err);
        unlink(svg);
    }
    free(svg);
    text_free(&result.output);
    return ok;
}

static bool is_installed(struct plot *plot, const char *program, const char *note)
{
    char *path = path_of_program(program);
    bool installed = path != NULL;
    free(path);
    plot->note = installed ? NULL : mem_strdup(note);
    return installed;
}

static bool draw_graph(struct plot *plot, struct error *err)
{
    char *source = mem_format("%s.dot", plot->stem), *svg = mem_format("%s.svg", plot->stem);
    bool ok = write_dot_file(plot, err);
    if (ok && is_installed(plot, "dot",
                           "The graph is not drawn, because Graphviz's dot is not installed. "
                           "Install the package graphviz, and run this again."))
        ok = run_tool(plot, (const char *const[]){"dot", "-Tsvg", source, "-o", svg, NULL}, err);
    free(source);
    free(svg);
    return ok;
}

static bool draw_chart(struct plot *plot, struct error *err)
{
    char *script = mem_format("%s.gp", plot->stem);
    bool ok = write_gnuplot_files(plot, err);
    if (ok &&
        is_installed(
            plot, "gnuplot",
            "The charts in plots/ are not drawn, because gnuplot is not installed; report.html "
            "still shows them. Install the package gnuplot-nox, and run this again."))
        ok = run_tool(plot, (const char *const[]){"gnuplot", "--default-settings", script, NULL},
                      err);
    free(script);
    return ok;
}

static bool draw_plot(void *plots, size_t task, struct error *err)
{
    struct plot *plot = (struct plot *)plots + task;
    return plot->chart->spec.kind == CHART_GRAPH ? draw_graph(plot, err) : draw_chart(plot, err);
}

bool plots_draw(struct report *report, enum plots_choice choice, const char *folder, size_t jobs,
                struct error *err)
{
    struct plot *plots = mem_alloc(report->chart_count, sizeof *plots);
    struct key_colours colours = key_colours_of(report);
    size_t count = 0;
    for (size_t i = 0; i < report->chart_count; i++) {
        struct chart *chart = report->charts[i];
        if (chart->spec.kind == CHART_GRAPH && graph_is_too_large(chart))
            graph_cut_to_excerpt(chart, report);
        if (!chart_is_empty(chart) && (choice == PLOTS_ALL || chart->spec.kind == CHART_GRAPH))
            plots[count++] = (struct plot){chart, &colours, folder, plots_stem(report, i), NULL};
    }
    bool ok = !count ||
              (path_make_folders(folder, err) && parallel_run(count, jobs, draw_plot, plots, err));
    for (size_t i = 0; i < count; i++) {
        if (plots[i].note)
            report_add_note(report, "%s", plots[i].note);
        free(plots[i].note);
        free(plots[i].stem);
    }
    key_colours_free(&colours);
    free(plots);
    return ok;
}
