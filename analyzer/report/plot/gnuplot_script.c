#include "report/plot/gnuplot_script.h"

#include "base/number.h"
#include "base/utf8.h"
#include "report/style/markup.h"
#include "report/style/palette.h"

#include <stdlib.h>

enum { TITLE_COLUMNS = 110, REMARK_COLUMNS = 170, FEW_TICKS = 8 };
enum { WIDTH_PIXELS = 1100, TOP_PIXELS = 52, BOTTOM_PIXELS = 80 };
static const double COLUMN_PIXELS = 7.4;

bool extent_add(struct extent *extent, double value)
{
    if (extent->log && value <= 0)
        return false;
    extent->low = extent->count ? fmin(extent->low, value) : value;
    extent->high = extent->count ? fmax(extent->high, value) : value;
    extent->fractional |= value != floor(value);
    extent->count++;
    return true;
}

void extent_pad(struct extent *extent, double below, double above)
{
    if (!extent->log) {
        double width = extent->high - extent->low;
        extent->low -= below * width;
        extent->high += above * width;
    } else if (extent->count) {
        double ratio = extent->high / extent->low;
        extent->low /= pow(ratio, below);
        extent->high *= pow(ratio, above);
    }
}

void gnuplot_write_string(FILE *script, const char *text, size_t width)
{
    char *label = markup_label(text, width);
    fputc('"', script);
    for (const char *at = label; *at; at++) {
        /* gnuplot would copy "]]>" into the SVG, where XML forbids it, and it expands
         * "@COLUMNHEAD" in a legend. A word joiner, which has no width, breaks both up. */
        if ((*at == '>' && at > label && at[-1] == ']') ||
            (at > label && string_starts_with(at - 1, "@COLUMNHEAD")))
            fputs("\xE2\x81\xA0", script);
        if (*at == '`') /* gnuplot would run text in backquotes as a command. */
            fputs("\\140", script);
        else
            fprintf(script, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    }
    fputc('"', script);
    free(label);
}

void gnuplot_write_comment(FILE *data, const char *text)
{
    char *label = markup_label(text, REMARK_COLUMNS);
    fprintf(data, "# %s\n", label);
    free(label);
}

size_t gnuplot_widen(size_t columns, const char *name)
{
    size_t width = name ? utf8_width(name) : 0;
    return MAX(columns, MIN(width, (size_t)GNUPLOT_NAME_COLUMNS));
}

void gnuplot_remark_on_cut(struct text *remark, size_t shown, size_t count, const char *things)
{
    if (shown < count)
        text_format(remark, "Shows the first %s of %s %s; report.html has them all. ",
                    number_grouped(shown).text, number_grouped(count).text, things);
}

static void write_setting(FILE *script, const char *start, const char *text, size_t width,
                          const char *end)
{
    if (!text || !*text)
        return;
    fputs(start, script);
    gnuplot_write_string(script, text, width);
    fprintf(script, "%s\n", end);
}

static double left_margin(struct gnuplot_frame frame)
{
    return 44 + COLUMN_PIXELS * (double)frame.left_columns;
}

double gnuplot_data_width(struct gnuplot_frame frame)
{
    double right = frame.right_columns ? 84 + COLUMN_PIXELS * (double)frame.right_columns : 44;
    return WIDTH_PIXELS - left_margin(frame) - right;
}

static void write_margins(FILE *script, struct gnuplot_frame frame)
{
    double left = left_margin(frame), right = left + gnuplot_data_width(frame);
    fprintf(script, "set lmargin at screen %.3f\nset rmargin at screen %.3f\n", left / WIDTH_PIXELS,
            right / WIDTH_PIXELS);
}

void gnuplot_set_band(const struct gnuplot *plot, struct gnuplot_frame frame, size_t top,
                      size_t bottom)
{
    double height = (double)(frame.height + TOP_PIXELS + BOTTOM_PIXELS);
    fprintf(plot->script, "set tmargin at screen %.4f\nset bmargin at screen %.4f\n",
            1 - (double)(TOP_PIXELS + top) / height, 1 - (double)(TOP_PIXELS + bottom) / height);
}

void gnuplot_set_side_label(const struct gnuplot *plot, const char *label)
{
    write_setting(plot->script, "set label ", label, TITLE_COLUMNS,
                  " at screen 0.025, screen 0.52 center rotate by 90 textcolor '" PALETTE_INK "'");
}

void gnuplot_begin(const struct gnuplot *plot, struct gnuplot_frame frame)
{
    FILE *script = plot->script;
    size_t height = frame.height + TOP_PIXELS + BOTTOM_PIXELS;
    fprintf(script,
            "# To redraw, run in this folder: gnuplot %s.gp\n"
            "set encoding utf8\n"
            "set terminal svg size %d,%zu noenhanced font 'Helvetica,12' background '#ffffff'\n"
            "set output '%s.svg'\n"
            "data = '%s.dat'\n\n",
            plot->stem, WIDTH_PIXELS, height, plot->stem, plot->stem);
    write_setting(script, "set title ", plot->chart->spec.title, TITLE_COLUMNS,
                  " font ',16' textcolor '" PALETTE_INK "'");
    const char *note = plot->chart->spec.note;
    char *remark = mem_format("%s%s", frame.remark ? frame.remark : "", note ? note : "");
    write_setting(script, "set label ", remark, REMARK_COLUMNS,
                  " at screen 0, screen 0 offset 1.5,0.7 font ',11' textcolor '" PALETTE_MUTED "'");
    free(remark);
    write_margins(script, frame);
    gnuplot_set_band(plot, frame, 0, frame.height);
    fputs("set border 3 back linecolor '" PALETTE_MUTED "'\n"
          "set tics nomirror out scale 0.5 textcolor '" PALETTE_INK "'\n"
          "set style line 100 linecolor '" PALETTE_GRID "' dashtype solid\n"
          "set style fill solid noborder\n"
          "set key at graph 1.015, graph 1 left top Left reverse samplen 2 spacing 1.2\n\n",
          script);
}

static struct extent with_room(struct extent extent)
{
    if (!extent.count)
        extent.low = extent.high = extent.log;
    if (extent.high - extent.low > fabs(extent.high) * 1e-12)
        return extent;
    double room = fmax(extent.fractional ? 0 : 1, fabs(extent.high) / 10);
    extent.low -= extent.low == 0 ? 0 : extent.log ? extent.low / 2 : room;
    extent.high += room;
    return extent;
}

static double most_ticks(struct extent extent)
{
    return extent.most_ticks ? (double)extent.most_ticks : FEW_TICKS;
}

/* 1, 2 or 5 times a power of ten. */
static double tick_step(struct extent extent)
{
    double least = (extent.high - extent.low) / most_ticks(extent);
    double unit = pow(10, floor(log10(least)));
    double step = unit * (least <= unit ? 1 : least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10);
    return extent.fractional ? step : fmax(step, 1);
}

/* gnuplot marks only powers of ten, of which a short axis may have none. */
static void set_log_ticks(FILE *script, const char *name, struct extent extent)
{
    static const double multiples[] = {1, 2, 5};
    double decades = log10(extent.high / extent.low), step = tick_step(extent);
    int first = (int)floor(log10(extent.low)), stride = (int)ceil(decades / most_ticks(extent));
    size_t kinds = 3 * decades <= most_ticks(extent) ? COUNT_OF(multiples) : 1;
    fprintf(script, "set %stics (", name);
    for (int i = 0; decades < 1 && i <= FEW_TICKS; i++)
        fprintf(script, "%s%.15g", i ? ", " : "", (ceil(extent.low / step) + i) * step);
    for (int power = first; decades >= 1 && power <= first + decades + 1; power += stride)
        for (size_t i = 0; i < kinds; i++)
            fprintf(script, "%s%.15g", power > first || i ? ", " : "",
                    multiples[i] * pow(10, power));
    fputs(")\n", script);
}

void gnuplot_set_range(const struct gnuplot *plot, const char *name, struct extent extent,
                       bool rounded)
{
    extent = with_room(extent);
    double step = tick_step(extent);
    if (extent.log) {
        extent_pad(&extent, 0, rounded ? 0.06 : 0);
        fprintf(plot->script, "set logscale %s\n", name);
        set_log_ticks(plot->script, name, extent);
    } else {
        extent.low = rounded ? floor(extent.low / step) * step : extent.low;
        extent.high = rounded ? ceil(extent.high / step) * step : extent.high;
        if (extent.most_ticks || (!extent.fractional && step == 1))
            fprintf(plot->script, "set %stics %.15g\n", name, step);
    }
    fprintf(plot->script, "set %srange [%.15g:%.15g]\n", name, extent.low, extent.high);
}

void gnuplot_label_axis(const struct gnuplot *plot, const char *name, const char *label,
                        struct extent extent)
{
    char *start = mem_format("set %slabel ", name);
    write_setting(plot->script, start, label, TITLE_COLUMNS, " textcolor '" PALETTE_INK "'");
    free(start);
    extent = with_room(extent);
    double size = fmax(fabs(extent.low), fabs(extent.high));
    const char *format = "%.12g";
    if (extent.log && extent.high >= 10 * extent.low)
        format = size >= 1e7 ? "%.0s%c" : format;
    else if (size >= 2e6 && tick_step(extent) >= size / 20)
        format = "%.1s%c";
    fprintf(plot->script, "set format %s '%s'\n", name, format);
}

void gnuplot_set_axis(const struct gnuplot *plot, const char *name, const char *label,
                      struct extent extent, bool rounded)
{
    gnuplot_set_range(plot, name, extent, rounded);
    gnuplot_label_axis(plot, name, label, extent);
}

void gnuplot_set_rows(const struct gnuplot *plot, const char *label, size_t count)
{
    write_setting(plot->script, "set label ", label, GNUPLOT_NAME_COLUMNS,
                  " at graph 0, graph 1 right offset -1,0.5 textcolor '" PALETTE_MUTED "'");
    fprintf(plot->script, "set grid xtics linestyle 100\nset ytics scale 0\n\n");
    fprintf(plot->script, "rows = %zu\narray name[rows]\n", count);
    for (size_t i = 0; i < count; i++) {
        fprintf(plot->script, "name[%zu] = ", i + 1);
        gnuplot_write_string(plot->script, plot->chart->categories[i].label, GNUPLOT_NAME_COLUMNS);
        fputc('\n', plot->script);
    }
}
