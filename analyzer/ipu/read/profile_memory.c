/* profile.pop: bytes by tile, by category and by step. */
#include "ipu/read/profile.h"

#include <stdlib.h>

static void read_tiles(struct profile *profile)
{
    struct ipu_model *model = profile->model;
    if (!database_has_rows(profile->database, "memory_by_tile"))
        return;
    for (size_t measure = 0; measure < IPU_MEASURES; measure++)
        model->tile_bytes[measure] = mem_alloc(model->tiles, sizeof(uint64_t));
    /* The columns after the first are in the order of enum ipu_measure. */
    struct query query = query_table(
        profile->database, "memory_by_tile",
        "tile total total_including_gaps non_interleaved non_interleaved_including_gaps "
        "interleaved interleaved_including_gaps overflowed overflowed_including_gaps "
        "always_live_bytes not_always_live_max_bytes",
        "ORDER BY 1");
    for (size_t tile = 0; query_next(&query); tile++) {
        if (tile >= model->tiles || query_amount(&query, 0) != tile) {
            query_refuse(&query, 0, "does not count up from 0");
            continue;
        }
        for (int measure = 0; measure < IPU_MEASURES; measure++) {
            uint64_t bytes = query_optional(&query, measure + 1);
            if (bytes == IPU_UNKNOWN) {
                free(model->tile_bytes[measure]);
                model->tile_bytes[measure] = NULL;
            } else if (model->tile_bytes[measure]) {
                model->tile_bytes[measure][tile] = bytes;
            }
        }
    }
}

static void describe_categories(struct profile *profile)
{
    struct ipu_model *model = profile->model;
    struct query query =
        query_table(profile->database, "var_categories", "name description", "ORDER BY 1");
    while (query_next(&query)) {
        const char *name = ipu_keep(model, query_text(&query, 0));
        for (size_t i = 0; i < model->category_count; i++)
            if (model->categories[i].name == name)
                model->categories[i].description = ipu_keep(model, query_name(&query, 1));
    }
}

static void read_categories(struct profile *profile)
{
    enum { REGIONS = 3 };
    struct ipu_model *model = profile->model;
    uint64_t *by_tile = mem_alloc(model->tiles, sizeof *by_tile);
    struct query query =
        query_table(profile->database, "memory_by_category",
                    "category_id interleaved_non_overlapped non_interleaved_non_overlapped "
                    "overflowed_non_overlapped interleaved_overlapped non_interleaved_overlapped "
                    "overflowed_overlapped",
                    "ORDER BY 1");
    while (query_next(&query)) {
        const char *name = query_name(&query, 0);
        struct ipu_category *category = name ? ipu_category_named(model, name) : NULL;
        if (!category)
            query_refuse(&query, 0, "is empty, or has too many values");
        for (int column = 1; category && column <= 2 * REGIONS; column++) {
            struct integer_list list;
            if (!profile_tile_list(profile, &query, column, INTEGERS_PLAIN, &list))
                continue;
            integer_list_expand(list, by_tile, model->tiles);
            ipu_add_category_bytes(model, category, by_tile, column > REGIONS);
        }
    }
    free(by_tile);
    describe_categories(profile);
}

/* Rows without an IPU hold the total, and repeat the others. */
static void read_live_bytes(struct profile *profile)
{
    static const char table[] = "memory_not_always_live_by_step_and_ipu";
    struct ipu_model *model = profile->model;
    double *changes = mem_alloc(model->step_count + 1, sizeof *changes), bytes = 0;
    bool found = false;
    struct query query =
        query_table(profile->database, table, "step_id delta_bytes ipu", "WHERE ipu IS NULL");
    for (; query_next(&query); found = true)
        changes[row_ids_rank(&profile->steps, query_amount(&query, 0))] += query_real(&query, 1);
    for (size_t i = 0; found && i < model->step_count; i++) {
        bytes += changes[i];
        if (bytes >= 0 && bytes <= (double)IPU_MOST_AMOUNT)
            model->steps[i].not_always_live_bytes = (uint64_t)bytes;
        else
            database_refuse(profile->database, "table %s adds up to an impossible size", table);
    }
    free(changes);
}

void profile_read_memory(struct profile *profile)
{
    read_tiles(profile);
    read_categories(profile);
    read_live_bytes(profile);
}
