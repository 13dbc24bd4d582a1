#include "base/number.h"
#include "report/plot/gnuplot_script.h"
#include "report/style/palette.h"
#include "report/style/timeline_layout.h"

#include <stdlib.h>

enum { DEEPEST = 32, SHALLOWEST = 4, MOST_LANES = 80 };
enum { LANE_PIXELS = 20, LEAST_HEIGHT = 80, LABEL_COLUMN_PIXELS = 7 };
static const double TRACK_GAP = 0.4; /* in lanes */

struct timeline {
    const struct gnuplot *plot;
    struct timeline_layout layout;
    size_t tracks, legend_rows;
    double *track_tops; /* in lanes; one more than there are tracks */
    double pixel;       /* the time per pixel */
};

static double middle_of(const struct timeline *timeline, const struct placed_span *placed)
{
    return timeline->track_tops[placed->span->track] + (double)placed->lane + 0.5;
}

/* Returns how many spans from `first` on share its pixel, and the longest of them. */
static size_t count_in_pixel(const struct timeline *timeline, size_t first, size_t *longest)
{
    const struct placed_span *spans = timeline->layout.spans;
    size_t next = first + 1;
    for (*longest = first; next < timeline->layout.span_count; next++) {
        const struct span *span = spans[next].span;
        if (span->track != spans[first].span->track || spans[next].lane != spans[first].lane ||
            span->start + span->length > spans[first].span->start + timeline->pixel)
            break;
        *longest = span->length > spans[*longest].span->length ? next : *longest;
    }
    return next - first;
}

static void write_boxes(const struct timeline *timeline)
{
    FILE *data = timeline->plot->data;
    const struct placed_span *spans = timeline->layout.spans;
    fputs("# index 0. Columns: start, end, place from the top, colour\n", data);
    for (size_t i = 0, longest = 0; i < timeline->layout.span_count;) {
        size_t count = count_in_pixel(timeline, i, &longest);
        const struct span *last = spans[i + count - 1].span;
        if (last->track >= timeline->tracks)
            break;
        fprintf(data, "%.15g %.15g %g 0x%s ", spans[i].span->start, last->start + last->length,
                middle_of(timeline, &spans[i]), palette_colour(spans[longest].colour).text + 1);
        if (count > 1)
            fprintf(data, "# %zu short spans\n", count);
        else
            gnuplot_write_comment(data, last->label);
        i += count;
    }
    fputs("NaN NaN NaN 0\n\n\n# index 1. Columns: track, place from the top\n", data);
    for (size_t i = 0; i < timeline->tracks; i++)
        fprintf(data, "%zu %g\n", i + 1, timeline->track_tops[i] + 0.5);
}

static void write_labels(const struct timeline *timeline)
{
    FILE *script = timeline->plot->script;
    for (size_t i = 0; i < timeline->layout.span_count; i++) {
        const struct placed_span *placed = &timeline->layout.spans[i];
        double columns = placed->span->length / timeline->pixel / LABEL_COLUMN_PIXELS - 1;
        if (placed->span->track >= timeline->tracks || columns < 6)
            continue;
        fputs("set label ", script);
        gnuplot_write_string(script, placed->span->label, (size_t)columns);
        fprintf(script, " at %.15g,%g offset 0.4,0 front font ',11' textcolor '%s'\n",
                placed->span->start, middle_of(timeline, placed), palette_ink_on(placed->colour));
    }
}

static void write_plot(const struct timeline *timeline)
{
    FILE *script = timeline->plot->script;
    fprintf(script,
            "\nset yrange [%g:%g]\n"
            "# A long span is drawn a little short, to part it from the next; a short one longer.\n"
            "pixel = %.6e\n"
            "end(from, to) = to - from > 4 * pixel ? to - pixel : to - from > pixel / 2 ? to : "
            "from + pixel / 2\n"
            "plot data index 1 using (NaN):2:ytic(name[int($1)]) notitle, \\\n"
            "     data index 0 using 1:3:1:(end($1, $2)):($3-0.46):($3+0.46):4 with boxxyerror "
            "linecolor rgb variable notitle",
            timeline->track_tops[timeline->tracks], -TRACK_GAP, timeline->pixel);
    for (size_t i = 0; i < timeline->legend_rows; i++) {
        fprintf(script, ", \\\n     keyentry with boxes linecolor '%s' title ",
                palette_colour(i).text);
        gnuplot_write_string(script, timeline->layout.kinds.keys[i].bytes, GNUPLOT_NAME_COLUMNS);
    }
    fputc('\n', script);
}

static struct gnuplot_frame place_tracks(struct timeline *timeline)
{
    struct gnuplot_frame frame = {0};
    double *tops = timeline->track_tops = mem_alloc(timeline->tracks + 1, sizeof(double));
    for (size_t i = 0; i < timeline->tracks; i++) {
        tops[i + 1] = tops[i] + (double)timeline->layout.lane_counts[i] + TRACK_GAP;
        frame.left_columns =
            gnuplot_widen(frame.left_columns, timeline->plot->chart->categories[i].label);
    }
    timeline->legend_rows = MIN(timeline->layout.kinds.count, (size_t)PALETTE_SIZE);
    for (size_t i = 0; i < timeline->legend_rows; i++)
        frame.right_columns =
            gnuplot_widen(frame.right_columns, timeline->layout.kinds.keys[i].bytes);
    frame.height = (size_t)fmax(LEAST_HEIGHT, (tops[timeline->tracks] + TRACK_GAP) * LANE_PIXELS);
    frame.height = MAX(frame.height, timeline->legend_rows * GNUPLOT_LEGEND_ROW);
    timeline->pixel = (timeline->layout.end - timeline->layout.start) / gnuplot_data_width(frame);
    return frame;
}

/* Uses as many lanes as the picture's height allows, and returns that number. */
static size_t lay_out(struct timeline *timeline)
{
    for (size_t depth = DEEPEST;; depth /= 2) {
        size_t lanes = 0;
        timeline->layout = timeline_lay_out(timeline->plot->chart, depth);
        for (size_t i = 0; i < timeline->tracks; i++)
            lanes += timeline->layout.lane_counts[i];
        if (lanes <= MOST_LANES || depth == SHALLOWEST)
            return depth;
        timeline_layout_free(&timeline->layout);
    }
}

void gnuplot_write_timeline(const struct gnuplot *plot)
{
    const struct chart *chart = plot->chart;
    struct timeline timeline = {.plot = plot, .tracks = chart_featured_count(chart)};
    size_t depth = lay_out(&timeline);
    struct gnuplot_frame frame = place_tracks(&timeline);
    struct text remark = {0};
    gnuplot_remark_on_cut(&remark, timeline.tracks, chart->category_count, "tracks");
    if (timeline.layout.too_deep)
        text_format(&remark, "Leaves out %s span%s more than %zu deep. ",
                    number_grouped(timeline.layout.too_deep).text, plural(timeline.layout.too_deep),
                    depth);
    if (timeline.layout.kinds.count > PALETTE_SIZE)
        text_format(&remark, "Colours repeat after %d kinds.", PALETTE_SIZE);
    frame.remark = text_string(&remark);
    gnuplot_begin(plot, frame);
    struct extent time = {0};
    extent_add(&time, timeline.layout.start);
    extent_add(&time, timeline.layout.end);
    gnuplot_set_axis(plot, "x", chart->spec.x_label, time, false);
    gnuplot_set_rows(plot, chart->spec.y_label, timeline.tracks);
    write_boxes(&timeline);
    write_labels(&timeline);
    write_plot(&timeline);
    text_free(&remark);
    free(timeline.track_tops);
    timeline_layout_free(&timeline.layout);
}
