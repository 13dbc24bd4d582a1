/* profile.pop: vertex types and compute sets. */
#include "ipu/read/profile.h"

#include <stdlib.h>

#define VERTEX_DATA "copy_ptr_bytes descriptor_bytes edge_ptr_bytes padding_bytes vertex_data_bytes"

static void read_vertex_types(struct profile *profile)
{
    struct ipu_model *model = profile->model;
    struct query query =
        query_table(profile->database, "vertex_types", "id name source size", "ORDER BY 1");
    while (query_next(&query)) {
        row_ids_add(&profile->vertex_types, &query);
        struct ipu_vertex_type *type = ARRAY_PUSH(model->vertex_types, model->vertex_type_count);
        type->name = ipu_keep(model, query_text(&query, 1));
        type->language = ipu_keep(model, query_name(&query, 2));
        type->state_bytes = query_optional(&query, 3);
    }
    query = query_table(profile->database, "memory_by_vertex_type",
                        "vertex_type code_bytes " VERTEX_DATA, "ORDER BY 1");
    while (query_next(&query)) {
        size_t type = row_ids_find(&profile->vertex_types, query_amount(&query, 0));
        if (type == INDEX_NONE)
            continue;
        model->vertex_types[type].code_bytes = profile_spread(profile, &query, 1, INTEGERS_PLAIN);
        model->vertex_types[type].data_bytes = profile_sum(profile, &query, 2, INTEGERS_PLAIN);
    }
}

static void read_vertex_counts(struct profile *profile, struct query *query, int column,
                               struct ipu_compute_set *set)
{
    size_t type_count, count_count;
    uint64_t *types = query_numbers(query, column, &type_count);
    uint64_t *counts = query_numbers(query, column + 1, &count_count);
    if (type_count != count_count)
        query_refuse(query, column + 1, "does not hold one number for each vertex type");
    bool whole_device = ipu_is_every_tile(profile->model, profile->model->selection);
    for (size_t i = 0; i < MIN(type_count, count_count); i++) {
        size_t type = row_ids_find(&profile->vertex_types, types[i]);
        if (type != INDEX_NONE)
            *ARRAY_PUSH(set->vertices, set->vertex_type_count) =
                (struct ipu_vertices){type, whole_device ? counts[i] : IPU_UNKNOWN};
    }
    free(types);
    free(counts);
}

static void read_compute_sets(struct profile *profile)
{
    struct ipu_model *model = profile->model;
    struct query query = query_table(
        profile->database, "compute_sets",
        "compute_set name debug_id vertex_types vertex_counts cycles_by_tile_ids cycles_by_tile",
        "ORDER BY 1");
    while (query_next(&query)) {
        row_ids_add(&profile->compute_sets, &query);
        struct ipu_compute_set *set = ARRAY_PUSH(model->compute_sets, model->compute_set_count);
        uint64_t debug_id = query_optional(&query, 2);
        set->name = ipu_keep(model, query_name(&query, 1));
        set->debug_id = debug_id == IPU_UNKNOWN ? 0 : debug_id;
        read_vertex_counts(profile, &query, 3, set);
        set->estimated_cycles = profile_estimate(profile, &query, 5);
    }
    query = query_table(profile->database, "memory_by_compute_set", "compute_set " VERTEX_DATA,
                        "ORDER BY 1");
    while (query_next(&query)) {
        size_t set = row_ids_find(&profile->compute_sets, query_amount(&query, 0));
        if (set != INDEX_NONE)
            model->compute_sets[set].data_bytes =
                profile_sum(profile, &query, 1, INTEGERS_RUN_LENGTH);
    }
}

static void count_selected_vertices(struct profile *profile)
{
    struct query query = query_table(profile->database, "vertex_instances",
                                     "compute_set vertex_type instances_by_tile", "ORDER BY 1");
    while (query_next(&query)) {
        size_t place = row_ids_find(&profile->compute_sets, query_amount(&query, 0));
        size_t type = row_ids_find(&profile->vertex_types, query_amount(&query, 1));
        struct ipu_spread instances = profile_spread(profile, &query, 2, INTEGERS_RUN_LENGTH);
        if (place == INDEX_NONE || !instances.known)
            continue;
        struct ipu_compute_set *set = &profile->model->compute_sets[place];
        for (size_t i = 0; i < set->vertex_type_count; i++)
            if (set->vertices[i].type == type)
                set->vertices[i].count = instances.sum;
    }
}

void profile_read_graph(struct profile *profile)
{
    read_vertex_types(profile);
    read_compute_sets(profile);
    if (ipu_is_narrowed(profile->model))
        count_selected_vertices(profile);
}
