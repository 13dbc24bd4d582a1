/* Memory across the tiles, as pictures. */
#include "ipu/view/views.h"

enum { MOST_MAPPED_TILES = 16 * 1472 };

static void add_measure(const struct ipu_model *model, struct chart *chart, const char *label,
                        const char *key, enum ipu_measure measure)
{
    ipu_add_series(chart, label, key, SERIES_STEPS, model->tile_bytes[measure], model->selection);
}

static void draw_totals(struct ipu_analysis *analysis)
{
    const struct ipu_model *model = analysis->model;
    struct chart *chart =
        ipu_add_tile_chart(analysis, "memory_by_tile", "Memory by tile, against capacity", "Bytes");
    add_measure(model, chart, "With gaps", NULL, IPU_TOTAL_WITH_GAPS);
    if (!model->gaps_unknown)
        add_measure(model, chart, "Without gaps", NULL, IPU_TOTAL);
    if (model->bytes_per_tile != IPU_UNKNOWN)
        chart_add_point(chart, chart_add_series(chart, "Capacity", NULL, SERIES_LIMIT),
                        (double)model->selection.first, (double)model->bytes_per_tile);
}

/* Beyond so many tiles a cell is smaller than a pixel, so the map shows the fullest IPU. */
static void draw_map(struct ipu_analysis *analysis)
{
    struct ipu_model *model = analysis->model;
    struct ipu_range tiles = model->selection;
    const char *title = "Tile map, in tile order";
    if (tiles.end - tiles.first > MOST_MAPPED_TILES && model->tiles_per_ipu) {
        size_t ipu = analysis->fullest_tile / model->tiles_per_ipu;
        tiles = ipu_tiles_of_ipu(model, ipu);
        title = ipu_keep_format(model, "Tile map of IPU %zu, which has the fullest tile", ipu);
    }
    size_t columns = 1; /* a power of two, so that an IPU's 1,472 tiles fill whole rows */
    while (columns * columns < tiles.end - tiles.first)
        columns *= 2;
    struct chart *chart = report_add_chart(
        analysis->report,
        (struct chart_spec){CHART_HEAT_MAP, "tile_map", title, "Tile",
                            .scale_label = "Bytes with gaps", .columns = columns, .x_key = "tile"});
    size_t series = chart_add_series(chart, "Bytes with gaps", NULL, SERIES_POINTS);
    for (size_t tile = tiles.first; tile < tiles.end; tile++)
        chart_add_point(chart, series, (double)tile, (double)ipu_needed_bytes(model)[tile]);
}

void ipu_add_tile_charts(struct ipu_analysis *analysis)
{
    const struct ipu_model *model = analysis->model;
    draw_totals(analysis);
    draw_map(analysis);
    struct chart *chart =
        ipu_add_tile_chart(analysis, "regions_by_tile", "Regions across the tiles", "Bytes");
    add_measure(model, chart, "Non-interleaved", "non-interleaved", IPU_NON_INTERLEAVED);
    add_measure(model, chart, "Interleaved", "interleaved", IPU_INTERLEAVED);
    add_measure(model, chart, "Overflowed", "overflowed", IPU_OVERFLOWED);
    chart = ipu_add_tile_chart(analysis, "liveness_by_tile", "Liveness across the tiles", "Bytes");
    add_measure(model, chart, "Always live", NULL, IPU_ALWAYS_LIVE);
    add_measure(model, chart, "Not always live, at the tile's peak", NULL,
                IPU_PEAK_NOT_ALWAYS_LIVE);
}
