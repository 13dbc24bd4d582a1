/* The program tree, with its debug information. */
#include "ipu/model/program_tree.h"
#include "ipu/view/views.h"

#include <stdlib.h>

enum { PREVIEW_ROWS = 200, PREVIEW_CONTEXTS = 20, DEEPEST_INDENT = 24 };

enum relevance { LEFT_OUT, ABOVE_A_MATCH, MATCH };

static bool context_matches(const struct ipu_debug_context *context, const char *search)
{
    const char *texts[] = {context->name, context->layer, context->file, context->function,
                           context->details};
    return ipu_matches(search, texts, COUNT_OF(texts));
}

static bool program_matches(struct ipu_model *model, size_t place, const char *search)
{
    const struct ipu_program *program = &model->programs[place];
    const char *texts[] = {program->name, program->type, program->role, program->detail,
                           search ? ipu_program_source(model, place) : NULL};
    bool found = ipu_matches(search, texts, COUNT_OF(texts));
    const struct ipu_debug_context *context = ipu_debug_context(model, program->debug_id);
    for (int depth = 0; !found && context && depth < IPU_MOST_ANCESTORS; depth++) {
        found = context_matches(context, search);
        context = ipu_debug_context(model, context->parent_id);
    }
    return found;
}

static void add_node(struct ipu_analysis *analysis, struct table *table,
                     const struct ipu_tree_node *node, size_t step, enum relevance relevance)
{
    struct ipu_model *model = analysis->model;
    const struct ipu_program *program = &model->programs[node->program];
    const char *remark = program->role ? program->role : program->detail;
    bool marked = analysis->request->search && relevance == MATCH;
    struct text line = {0};
    for (size_t i = 0; i < MIN(node->depth, DEEPEST_INDENT); i++)
        text_append(&line, "· ");
    text_format(&line, "%s%s%s", program->type, remark ? ", " : "", remark ? remark : "");
    TABLE_ADD_ROW(table, ipu_step_key(model, step), ipu_step_id(model, step),
                  value_emphasised(value_text(line.data), marked ? EMPHASIS_STRONG : EMPHASIS_NONE),
                  value_text(program->name), value_text(ipu_program_source(model, node->program)),
                  value_count(program->id), value_count(node->depth), value_text(program->type),
                  ipu_amount(program->control_code_bytes),
                  ipu_max(ipu_program_estimate(model, program)),
                  value_if(program->debug_id, value_count(program->debug_id)),
                  value_if(analysis->request->search, value_bool(marked)));
    text_free(&line);
}

static void add_tree(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {
        {"step", .help = "Its first step in the liveness view", .style = STYLE_ID},
        {"tree", .heading = "program"},
        {.name = "name"},
        {.name = "source"},
        {"id", .style = STYLE_ID, .detail = true},
        {"depth", .detail = true},
        {"type", .detail = true},
        {"control_code_bytes", .help = "With that of its children", .detail = true},
        {"estimated_cycles", .help = "The compiler's, for the slowest tile", .detail = true},
        {"debug_id", .help = "A row of the debug contexts", .style = STYLE_ID, .detail = true},
        {"matches", .help = "Whether the search found it, or only one under it", .detail = true},
    };
    struct ipu_model *model = analysis->model;
    const char *search = analysis->request->search;
    size_t count, *steps = mem_alloc(model->program_count, sizeof *steps);
    struct ipu_tree_node *nodes = ipu_program_tree(model, &count);
    enum relevance *relevance = mem_alloc(count, sizeof *relevance);
    for (size_t step = model->step_count; step-- > 0;)
        if (model->steps[step].program != INDEX_NONE)
            steps[model->steps[step].program] = step + 1;
    for (size_t i = count; i-- > 0;) {
        if (program_matches(model, nodes[i].program, search))
            relevance[i] = MATCH;
        if (relevance[i] && nodes[i].parent != INDEX_NONE)
            relevance[nodes[i].parent] = ABOVE_A_MATCH;
    }
    struct table *table =
        REPORT_ADD_TABLE(analysis->report, "programs", "Program tree", columns, PREVIEW_ROWS);
    for (size_t i = 0; i < count; i++)
        if (relevance[i])
            add_node(analysis, table, &nodes[i], steps[nodes[i].program] - 1, relevance[i]);
    if (!table->row_count)
        report_add_note(analysis->report, "No program has '%s' in its name, type or source.",
                        search);
    free(relevance);
    free(nodes);
    free(steps);
}

static void add_contexts(struct ipu_analysis *analysis)
{
    struct ipu_model *model = analysis->model;
    const char *search = analysis->request->search;
    struct table *table = ipu_add_context_table(analysis, "debug_contexts", "Debug contexts",
                                                model->program_count ? 0 : PREVIEW_CONTEXTS);
    size_t count = 0;
    for (size_t i = 0; i < model->debug_context_count; i++)
        if (context_matches(&model->debug_contexts[i], search) &&
            count++ < analysis->request->top_n)
            ipu_add_context_row(model, table, &model->debug_contexts[i], value_null());
    if (model->program_count)
        table_set_note(table, "Those that a program or variable refers to, and their parents.");
    ipu_rows_kept(analysis, table, model->program_count ? count : model->debug_context_total);
}

bool ipu_view_program(struct ipu_analysis *analysis, struct error *err)
{
    (void)err;
    if (analysis->model->program_count)
        add_tree(analysis);
    if (analysis->model->debug_context_count)
        add_contexts(analysis);
    return true;
}
