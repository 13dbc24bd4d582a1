/* The parts that every gnuplot script shares. */
#ifndef REPORT_PLOT_GNUPLOT_SCRIPT_H
#define REPORT_PLOT_GNUPLOT_SCRIPT_H

#include "base/text.h"
#include "report/plot/gnuplot.h"

enum {
    GNUPLOT_LEGEND_ROW = 22, /* pixels */
    GNUPLOT_NAME_COLUMNS = 44,
};

/* The values on an axis. A zeroed struct has none. */
struct extent {
    bool log; /* then values at or below 0 are left out */
    size_t count;
    double low, high;
    bool fractional;
    size_t most_ticks; /* 0 for the usual number */
};

/* Whether the axis can show the value. */
bool extent_add(struct extent *extent, double value);
/* Moves each end out by that share of the axis. */
void extent_pad(struct extent *extent, double below, double above);

struct gnuplot_frame {
    size_t height;                      /* of the data, in pixels */
    size_t left_columns, right_columns; /* of the longest text beside the data */
    const char *remark;                 /* what is left out; may be empty */
};

/* In pixels. */
double gnuplot_data_width(struct gnuplot_frame frame);
/* The output file, title, margins and style. */
void gnuplot_begin(const struct gnuplot *plot, struct gnuplot_frame frame);
/* `name` is "x", "y" or "cb". A `rounded` axis ends on a tick. */
void gnuplot_set_axis(const struct gnuplot *plot, const char *name, const char *label,
                      struct extent extent, bool rounded);
/* Its two halves, for panels that share an axis and label it once. */
void gnuplot_set_range(const struct gnuplot *plot, const char *name, struct extent extent,
                       bool rounded);
void gnuplot_label_axis(const struct gnuplot *plot, const char *name, const char *label,
                        struct extent extent);
/* One label for the y axes of all panels. */
void gnuplot_set_side_label(const struct gnuplot *plot, const char *label);
/* Draws next between these pixels, counted down from the top of the frame's data. */
void gnuplot_set_band(const struct gnuplot *plot, struct gnuplot_frame frame, size_t top,
                      size_t bottom);
/* Puts the first `count` categories down the side. Defines `rows`, and `name[1]` to `name[rows]`.
 */
void gnuplot_set_rows(const struct gnuplot *plot, const char *label, size_t count);

/* Writes at most `width` columns of the text as an escaped string literal. */
void gnuplot_write_string(FILE *script, const char *text, size_t width);
/* Ends a line of the data file with a comment. */
void gnuplot_write_comment(FILE *data, const char *text);
/* The greater of `columns` and the name's display width. */
size_t gnuplot_widen(size_t columns, const char *name);
/* Adds "Shows the first N of M <things>. " where N is less than M. */
void gnuplot_remark_on_cut(struct text *remark, size_t shown, size_t count, const char *things);

#endif
