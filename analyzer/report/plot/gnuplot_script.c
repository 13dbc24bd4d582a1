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
    if (extent->log && value <= 0) {
        extent->left_out++;
        return false;
    }
    extent->low = extent->count ? fmin(extent->low, value) : value;
    extent->high = extent->count ? fmax(extent->high, value) : value;
    extent->fractional |= value != floor(value);
    extent->count++;
    return true;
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

static void write_margins(FILE *script, struct gnuplot_frame frame, double height)
{
    double left = left_margin(frame), right = left + gnuplot_data_width(frame);
    fprintf(script, "set lmargin at screen %.3f\nset rmargin at screen %.3f\n", left / WIDTH_PIXELS,
            right / WIDTH_PIXELS);
    fprintf(script, "set tmargin at screen %.4f\nset bmargin at screen %.4f\n",
            1 - TOP_PIXELS / height, BOTTOM_PIXELS / height);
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
    write_setting(script, "set label ", frame.remark, REMARK_COLUMNS,
                  " at screen 0, screen 0 offset 1.5,0.7 font ',11' textcolor '" PALETTE_MUTED "'");
    write_margins(script, frame, (double)height);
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

/* 1, 2 or 5 times a power of ten, which gives at most FEW_TICKS steps. */
static double tick_step(struct extent extent)
{
    double least = (extent.high - extent.low) / FEW_TICKS, unit = pow(10, floor(log10(least)));
    double step = unit * (least <= unit ? 1 : least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10);
    return extent.fractional ? step : fmax(step, 1);
}

void gnuplot_set_axis(const struct gnuplot *plot, const char *name, const char *label,
                      struct extent extent, bool rounded)
{
    FILE *script = plot->script;
    char *start = mem_format("set %slabel ", name);
    write_setting(script, start, label, TITLE_COLUMNS, " textcolor '" PALETTE_INK "'");
    free(start);
    extent = with_room(extent);
    double step = tick_step(extent), size = fmax(fabs(extent.low), fabs(extent.high));
    const char *format = "%.12g";
    if (extent.log) {
        fprintf(script, "set logscale %s\n", name);
        extent.low = pow(10, floor(log10(extent.low)));
        extent.high = rounded || extent.high < 10 * extent.low ? pow(10, ceil(log10(extent.high)))
                                                               : extent.high;
        format = size >= 1e7 ? "%.0s%c" : format;
    } else {
        extent.low = rounded ? floor(extent.low / step) * step : extent.low;
        extent.high = rounded ? ceil(extent.high / step) * step : extent.high;
        format = size >= 2e6 && step >= size / 20 ? "%.1s%c" : format;
        if (!extent.fractional && step == 1)
            fprintf(script, "set %stics 1\n", name);
    }
    fprintf(script, "set %srange [%.15g:%.15g]\nset format %s '%s'\n", name, extent.low,
            extent.high, name, format);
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
