/* What was compiled, for what, how, and which files were read. */
#include "base/os/path.h"
#include "ipu/load/identify.h"
#include "ipu/view/views.h"

#include <string.h>

enum { PREVIEW_ROWS = 24 };

static void add_line(struct table *table, const char *section, const char *name, struct value value)
{
    if (value.kind != VALUE_NULL)
        TABLE_ADD_ROW(table, NULL, value_text(section), value_text(name), value);
}

static struct value grouped(struct ipu_model *model, uint64_t amount)
{
    return value_if(amount != IPU_UNKNOWN,
                    value_text(ipu_keep(model, number_grouped(amount).text)));
}

static void add_section(const struct ipu_model *model, struct table *table, const char *section)
{
    for (size_t i = 0; i < model->property_count; i++)
        if (strcmp(model->properties[i].section, section) == 0)
            add_line(table, section, model->properties[i].name,
                     value_text(model->properties[i].value));
}

static void add_properties(struct ipu_analysis *analysis)
{
    static const char *const later[] = {"compilation", "execution", "framework", "application",
                                        "capture"};
    static const struct column columns[] = {
        {.name = "section"}, {.name = "name"}, {.name = "value"}};
    struct ipu_model *model = analysis->model;
    struct table *table =
        REPORT_ADD_TABLE(analysis->report, "summary", "Summary", columns, (size_t)2 * PREVIEW_ROWS);
    add_section(model, table, "target");
    add_line(table, "target", "architecture", value_text(model->architecture));
    add_line(table, "target", "IPUs", value_if(ipu_count(model), grouped(model, ipu_count(model))));
    add_line(table, "target", "tiles", value_if(model->tiles, grouped(model, model->tiles)));
    add_line(table, "target", "bytes per tile", grouped(model, model->bytes_per_tile));
    add_line(table, "target", "clock (Hz)", grouped(model, model->clock_hz));
    add_line(table, "graph", "compute sets", grouped(model, model->graph_compute_sets));
    add_line(table, "graph", "vertices", grouped(model, model->graph_vertices));
    add_line(table, "graph", "edges", grouped(model, model->graph_edges));
    add_line(table, "graph", "variables", grouped(model, model->graph_variables));
    add_line(table, "compilation", "Poplar SDK", value_text(model->sdk_version));
    for (size_t i = 0; i < COUNT_OF(later); i++)
        add_section(model, table, later[i]);
}

static void add_options(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {{.name = "name"}, {.name = "value"}, {.name = "phase"}};
    const struct ipu_model *model = analysis->model;
    if (!model->option_count)
        return;
    struct table *table =
        REPORT_ADD_TABLE(analysis->report, "options", "Options that are not at their default",
                         columns, PREVIEW_ROWS);
    for (size_t i = 0; i < model->option_count; i++) {
        const struct ipu_option *option = &model->options[i];
        if (!option->is_default)
            TABLE_ADD_ROW(table, NULL, value_text(option->name), value_text(option->value),
                          value_text(option->phase));
    }
}

static void add_files(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {
        {.name = "name"},   {.name = "kind"},         {"bytes", "size", .style = STYLE_BYTES},
        {.name = "status"}, {"path", .detail = true},
    };
    const struct ipu_model *model = analysis->model;
    struct table *table =
        REPORT_ADD_TABLE(analysis->report, "files", "Files", columns, PREVIEW_ROWS);
    for (size_t i = 0; i < model->file_count; i++) {
        const struct ipu_file *file = &model->files[i];
        TABLE_ADD_ROW(table, NULL, value_text(path_name(file->name)),
                      value_text(ipu_file_kind_name(file->kind)), value_count(file->bytes),
                      value_text(file->status), value_text(file->name));
    }
}

bool ipu_view_summary(struct ipu_analysis *analysis, struct error *err)
{
    (void)err;
    add_properties(analysis);
    add_options(analysis);
    add_files(analysis);
    return true;
}
