/* Bytes by tile, IPU, region and category. */
#include "ipu/view/views.h"

#include <stdio.h>

enum { PREVIEW_TILES = 5, PREVIEW_ROWS = 12, KEY_BYTES = 32 };

static void add_tile_row(const struct ipu_model *model, struct table *table, size_t tile)
{
    struct ipu_range one = ipu_one_tile(tile);
    uint64_t excess = ipu_excess_bytes(model, tile);
    bool over = excess && excess != IPU_UNKNOWN;
    enum emphasis emphasis = over ? EMPHASIS_BAD : EMPHASIS_NONE;
    char key[KEY_BYTES];
    snprintf(key, sizeof key, "tile %zu", tile);
    TABLE_ADD_ROW(
        table, key, value_count(tile),
        ipu_amount(model->tiles_per_ipu ? tile / model->tiles_per_ipu : IPU_UNKNOWN),
        ipu_measure_sum(model, IPU_TOTAL, one), ipu_measure_sum(model, IPU_TOTAL_WITH_GAPS, one),
        value_emphasised(ipu_share(ipu_needed_bytes(model)[tile], model->bytes_per_tile), emphasis),
        value_emphasised(ipu_amount(excess), emphasis), ipu_amount(ipu_gap_bytes(model, one)),
        ipu_measure_sum(model, IPU_ALWAYS_LIVE, one),
        ipu_measure_sum(model, IPU_PEAK_NOT_ALWAYS_LIVE, one),
        ipu_measure_sum(model, IPU_NON_INTERLEAVED, one),
        ipu_measure_sum(model, IPU_INTERLEAVED, one), ipu_measure_sum(model, IPU_OVERFLOWED, one));
}

static void add_tiles(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {
        {"tile", .style = STYLE_ID},
        {"ipu", .style = STYLE_ID},
        {"total_bytes", "bytes", .help = "Bytes that some variable occupies"},
        {"total_bytes_with_gaps", "with gaps", .help = "Up to the last byte in use: this must fit"},
        {"share_of_capacity", "full", .style = STYLE_PERCENT},
        {"excess_bytes", "over by", .help = "Bytes beyond the tile's capacity"},
        {"gap_bytes", "gaps", .help = "Unused bytes between variables"},
        {"always_live_bytes", "always live", .help = "Held for the whole program"},
        {"peak_not_always_live_bytes", "peak of the rest", .help = "At this tile's fullest step"},
        {"non_interleaved_bytes", .detail = true},
        {"interleaved_bytes", .detail = true},
        {"overflowed_bytes", .detail = true},
    };
    const struct ipu_model *model = analysis->model;
    struct table *table =
        REPORT_ADD_TABLE(analysis->report, "tiles", "Memory by tile", columns, PREVIEW_TILES);
    table->rank_by =
        model->tile_bytes[IPU_TOTAL_WITH_GAPS] ? "total_bytes_with_gaps" : "total_bytes";
    for (size_t tile = model->selection.first; tile < model->selection.end;
         tile = ipu_next(model->selection, tile))
        add_tile_row(model, table, tile);
}

static void add_ipus(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {
        {"ipu", .style = STYLE_ID},
        {"total_bytes", .heading = "bytes"},
        {"total_bytes_with_gaps", .heading = "with gaps"},
        {"always_live_bytes", .heading = "always live"},
        {"fullest_tile", "fullest tile", .style = STYLE_ID},
        {"fullest_tile_bytes", .heading = "its bytes"},
        {"tiles_out_of_memory", .heading = "out of memory"},
    };
    const struct ipu_model *model = analysis->model;
    if (!ipu_count(model) || model->selected_tiles.count)
        return;
    struct table *table = REPORT_ADD_TABLE(analysis->report, "ipus", "Memory by IPU", columns,
                                           ipu_count(model) > 1 ? PREVIEW_ROWS : 0);
    for (size_t ipu = 0; ipu < ipu_count(model); ipu++) {
        struct ipu_range tiles = ipu_tiles_of_ipu(model, ipu);
        if (model->selected_ipu == IPU_UNKNOWN || model->selected_ipu == ipu)
            TABLE_ADD_ROW(table, NULL, value_count(ipu), ipu_measure_sum(model, IPU_TOTAL, tiles),
                          ipu_measure_sum(model, IPU_TOTAL_WITH_GAPS, tiles),
                          ipu_measure_sum(model, IPU_ALWAYS_LIVE, tiles),
                          value_count(ipu_fullest_tile(model, tiles)),
                          ipu_max(ipu_spread_of(ipu_needed_bytes(model), tiles)),
                          ipu_amount(ipu_tiles_out_of_memory(model, tiles)));
    }
}

static void add_regions(struct ipu_analysis *analysis)
{
    static const char *const names[] = {"non-interleaved", "interleaved", "overflowed"};
    static const struct column columns[] = {
        {"name", .heading = "region"},
        {.name = "bytes"},
        {"bytes_with_gaps", .heading = "with gaps"},
        {"max_tile_bytes", .heading = "most on a tile"},
    };
    const struct ipu_model *model = analysis->model;
    if (!model->tile_bytes[IPU_NON_INTERLEAVED])
        return;
    struct table *table =
        REPORT_ADD_TABLE(analysis->report, "regions", "Memory by region", columns, COUNT_OF(names));
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        enum ipu_measure measure = IPU_NON_INTERLEAVED + 2 * i;
        struct ipu_spread bytes = ipu_spread_of(model->tile_bytes[measure], model->selection);
        TABLE_ADD_ROW(table, names[i], value_text(names[i]), ipu_sum(bytes),
                      ipu_measure_sum(model, measure + 1, model->selection), ipu_max(bytes));
    }
}

struct category_size {
    const struct ipu_category *category;
    struct ipu_spread bytes;
};

static int compare_sizes(const void *a, const void *b)
{
    const struct category_size *left = a, *right = b;
    return left->bytes.sum != right->bytes.sum ? COMPARE(right->bytes.sum, left->bytes.sum)
                                               : COMPARE(left->category, right->category);
}

static void draw_categories(struct ipu_analysis *analysis, const struct category_size *sizes,
                            size_t count)
{
    struct ipu_model *model = analysis->model;
    const char *title =
        ipu_keep_format(model, "Memory of %s by category", ipu_selection_name(model));
    struct chart *bars = report_add_chart(
        analysis->report, (struct chart_spec){CHART_BARS, "categories", title, .y_label = "Bytes"});
    size_t series = chart_add_series(bars, "Bytes", NULL, SERIES_LINE);
    for (size_t i = 0; i < count; i++) {
        const char *name = sizes[i].category->name;
        chart_add_point(bars, series, (double)chart_add_category(bars, name, name),
                        (double)sizes[i].bytes.sum);
    }
    if (model->selected_tiles.count)
        return;
    struct chart *lines =
        ipu_add_tile_chart(analysis, "categories_by_tile", "Categories across the tiles", "Bytes");
    lines->spec.panels = true;
    for (size_t i = 0; i < count; i++)
        ipu_add_series(lines, sizes[i].category->name, sizes[i].category->name, SERIES_STEPS,
                       sizes[i].category->bytes, model->selection);
}

static void add_categories(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {
        {"name", .heading = "category"},
        {"bytes", .help = "Its variables' sizes, so shared bytes count once for each"},
        {"share", .style = STYLE_PERCENT},
        {"overlapped_bytes", "overlapped", .help = "At addresses that another variable uses too"},
        {"max_tile_bytes", .heading = "most on a tile"},
        {"description", .detail = true},
    };
    struct ipu_model *model = analysis->model;
    struct category_size sizes[IPU_MOST_CATEGORIES];
    size_t count = 0;
    uint64_t all = 0;
    for (size_t i = 0; i < model->category_count; i++) {
        struct ipu_spread bytes = ipu_spread_of(model->categories[i].bytes, model->selection);
        if (bytes.sum)
            sizes[count++] = (struct category_size){&model->categories[i], bytes};
        all += bytes.sum;
    }
    array_sort(sizes, count, sizeof *sizes, compare_sizes);
    struct table *table = REPORT_ADD_TABLE(analysis->report, "categories", "Memory by category",
                                           columns, PREVIEW_ROWS);
    for (size_t i = 0; i < count; i++) {
        const struct ipu_category *category = sizes[i].category;
        uint64_t overlapped = ipu_spread_of(category->overlapped_bytes, model->selection).sum;
        TABLE_ADD_ROW(table, category->name, value_text(category->name), ipu_sum(sizes[i].bytes),
                      ipu_share(sizes[i].bytes.sum, all),
                      value_if(model->has_overlap, value_count(overlapped)),
                      ipu_max(sizes[i].bytes), value_text(category->description));
    }
    if (analysis->request->draws)
        draw_categories(analysis, sizes, count);
}

static void add_tile_categories(struct ipu_analysis *analysis)
{
    static const struct column columns[] = {
        {"tile", .style = STYLE_ID},
        {.name = "category"},
        {.name = "bytes"},
        {"overlapped_bytes", .heading = "overlapped"},
    };
    const struct ipu_model *model = analysis->model;
    struct table *table = REPORT_ADD_TABLE(analysis->report, "tile_categories",
                                           "Each tile's memory by category", columns, 0);
    for (size_t tile = model->selection.first; tile < model->selection.end;
         tile = ipu_next(model->selection, tile)) {
        for (size_t i = 0; i < model->category_count; i++) {
            const struct ipu_category *category = &model->categories[i];
            const uint64_t *overlapped = category->overlapped_bytes;
            if (category->bytes && category->bytes[tile])
                TABLE_ADD_ROW(
                    table, NULL, value_count(tile), value_text(category->name),
                    value_count(category->bytes[tile]),
                    value_if(model->has_overlap, value_count(overlapped ? overlapped[tile] : 0)));
        }
    }
}

bool ipu_view_memory(struct ipu_analysis *analysis, struct error *err)
{
    const struct ipu_model *model = analysis->model;
    if (ipu_needed_bytes(model)) {
        add_tiles(analysis);
        add_ipus(analysis);
        add_regions(analysis);
    }
    if (ipu_needed_bytes(model) && analysis->request->draws && !model->selected_tiles.count)
        ipu_add_tile_charts(analysis);
    if (model->category_count)
        add_categories(analysis);
    if (model->category_count &&
        (model->selected_ipu != IPU_UNKNOWN ||
         (model->selected_tiles.count && model->selection.end - model->selection.first > 1)))
        add_tile_categories(analysis);
    if (!ipu_add_variables(analysis, err) || !ipu_add_allocations(analysis, err))
        return false;
    ipu_add_vertices_and_exchanges(analysis);
    return true;
}
