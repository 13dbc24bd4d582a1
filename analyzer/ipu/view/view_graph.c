/* The memory that vertices, compute sets and exchanges take on the selected tiles. */
#include "ipu/view/views.h"

#include <stdlib.h>

enum { PREVIEW_ROWS = 8 };

/* Previewed only with --tile or --ipu. For the whole device, --table prints them. */
static size_t preview_rows(const struct ipu_analysis *analysis)
{
    return ipu_is_narrowed(analysis->model) ? PREVIEW_ROWS : 0;
}

static uint64_t add_count(uint64_t sum, uint64_t count)
{
    return sum == IPU_UNKNOWN || count == IPU_UNKNOWN ? IPU_UNKNOWN : sum + count;
}

static bool is_present(uint64_t count)
{
    return count && count != IPU_UNKNOWN;
}

static void add_vertex_types(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {
        {"name", .heading = "vertex type"},
        {"vertices", .help = "Its instances, in all compute sets"},
        {"code_bytes", .heading = "code bytes"},
        {"data_bytes", "data bytes", .help = "State, edge pointers, descriptors and padding"},
        {"state_bytes", .help = "Of one instance", .detail = true},
        {"language", .detail = true},
    };
    const struct ipu_model *model = analysis->model;
    uint64_t *counts = mem_alloc(model->vertex_type_count, sizeof *counts);
    bool counted = false;
    for (size_t i = 0; i < model->compute_set_count; i++) {
        const struct ipu_compute_set *set = &model->compute_sets[i];
        for (size_t at = 0; at < set->vertex_type_count; at++, counted = true)
            counts[set->vertices[at].type] =
                add_count(counts[set->vertices[at].type], set->vertices[at].count);
    }
    struct table *table =
        REPORT_ADD_TABLE(analysis->report, "vertices", "Vertices", columns, preview_rows(analysis));
    table->rank_by = "code_bytes";
    for (size_t i = 0; i < model->vertex_type_count; i++) {
        const struct ipu_vertex_type *type = &model->vertex_types[i];
        if (!ipu_is_narrowed(model) || is_present(counts[i]) || type->code_bytes.sum ||
            type->data_bytes.sum)
            TABLE_ADD_ROW(table, NULL, value_text(type->name),
                          value_if(counted, ipu_amount(counts[i])), ipu_sum(type->code_bytes),
                          ipu_sum(type->data_bytes), ipu_amount(type->state_bytes),
                          value_text(type->language));
    }
    free(counts);
}

static void add_compute_sets(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {
        {"name", .heading = "compute set"},
        {.name = "vertices"},
        {"data_bytes", "data bytes", .help = "State, edge pointers, descriptors and padding"},
        {"estimated_cycles", "cycles", .help = "The compiler's estimate for the slowest tile"},
        {"source", .detail = true},
    };
    struct ipu_model *model = analysis->model;
    struct table *table = REPORT_ADD_TABLE(analysis->report, "compute_sets", "Compute sets",
                                           columns, preview_rows(analysis));
    table->rank_by = "data_bytes";
    for (size_t i = 0; i < model->compute_set_count; i++) {
        const struct ipu_compute_set *set = &model->compute_sets[i];
        uint64_t count = set->vertex_type_count ? 0 : IPU_UNKNOWN;
        for (size_t at = 0; at < set->vertex_type_count; at++)
            count = add_count(count, set->vertices[at].count);
        if (!ipu_is_narrowed(model) || is_present(count) || set->data_bytes.sum)
            TABLE_ADD_ROW(table, NULL, value_text(set->name), ipu_amount(count),
                          ipu_sum(set->data_bytes), ipu_max(set->estimated_cycles),
                          value_text(ipu_source(model, set->debug_id)));
    }
}

static void add_exchanges(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {
        {"name", .heading = "exchange"},
        {.name = "type"},
        {"sent_bytes", .heading = "sent"},
        {"received_bytes", "received", .help = "More than is sent, where it is a broadcast"},
        {"code_bytes", .heading = "code bytes"},
        {"estimated_cycles", "cycles", .help = "The compiler's estimate for the slowest tile"},
        {"from", .detail = true},
        {"to", .detail = true},
    };
    const struct ipu_model *model = analysis->model;
    struct table *table = REPORT_ADD_TABLE(analysis->report, "exchanges", "Exchanges", columns,
                                           preview_rows(analysis));
    table->rank_by = "code_bytes";
    for (size_t i = 0; i < model->exchange_count; i++) {
        const struct ipu_exchange *exchange = &model->exchanges[i];
        if (!ipu_is_narrowed(model) || exchange->sent_bytes.sum || exchange->received_bytes.sum ||
            exchange->code_bytes.sum)
            TABLE_ADD_ROW(table, NULL, value_text(exchange->name), value_text(exchange->type),
                          ipu_sum(exchange->sent_bytes), ipu_sum(exchange->received_bytes),
                          ipu_sum(exchange->code_bytes), ipu_max(exchange->estimated_cycles),
                          value_text(exchange->from), value_text(exchange->to));
    }
}

void ipu_add_vertices_and_exchanges(struct ipu_analysis *analysis)
{
    if (analysis->model->vertex_type_count)
        add_vertex_types(analysis);
    if (analysis->model->compute_set_count)
        add_compute_sets(analysis);
    if (analysis->model->exchange_count)
        add_exchanges(analysis);
}
