/* The parts of a report on operators. Each adds its tables, findings, charts or notes. */
#ifndef OPS_SECTION_SECTIONS_H
#define OPS_SECTION_SECTIONS_H

#include "ops/section/pivot.h"
#include "report/report.h"

/* The columns that several tables share. */
#define TYPE_COLUMN                              \
    {                                            \
        .name = "OP Type", .heading = "operator" \
    }
#define SHAPES_COLUMN                                      \
    {                                                      \
        .name = "Input Shapes", .heading = "input shapes", \
        .help = "Empty if they were not recorded"          \
    }
#define CALLS_COLUMN    \
    {                   \
        .name = "calls" \
    }
#define TOTAL_COLUMN                                                                  \
    {                                                                                 \
        .name = "total_us", .heading = "total µs", .help = "Over all calls and ranks" \
    }
#define MEAN_COLUMN                              \
    {                                            \
        .name = "mean_us", .heading = "mean µs" \
    }
#define MEDIAN_COLUMN                                \
    {                                                \
        .name = "median_us", .heading = "median µs" \
    }
#define SHARE_COLUMN                                                          \
    {                                                                         \
        .name = "share", .help = "Of the time of all operators that compute", \
        .style = STYLE_PERCENT                                                \
    }

static inline struct value value_calls(double calls)
{
    return isnan(calls) || calls > 1e18 ? value_null() : value_int((int64_t)calls);
}

static inline struct value value_size(int64_t size)
{
    return value_if(size != DIM_UNKNOWN, value_int(size));
}

static inline struct value value_time(double microseconds)
{
    return value_real(tidy_time(microseconds));
}

/* A long list of shapes is shortened in the subject, and whole in the key. */
void add_shape_finding(struct report *report, const char *kind, enum severity severity,
                       const struct shape_group *group, const char *format, ...) PRINTF_LIKE(5, 6);

void section_top_operators(struct report *report, const struct pivot *pivot);
void section_communication(struct report *report, const struct pivot *pivot);
void section_all_operators(struct report *report, const struct pivot *pivot);
void section_shape_totals(struct report *report, const struct pivot *pivot);

/* The table op_analysis_details, and its page. */
void section_details(struct report *report, const struct pivot *pivot);
void section_ranks(struct report *report, const struct profile *profile);
/* Time by step, and how much of the time calls share. */
void section_steps(struct report *report, const struct profile *profile);
/* The files used, and what is wrong in them. */
void section_inputs(struct report *report, const struct profile *profile);

void section_verdict(struct report *report, const struct profile *profile);
void section_limits(struct report *report, const struct pivot *pivot);
void section_outliers(struct report *report, const struct pivot *pivot);
/* Whether most of the group's time is waiting or outliers, of which its pipes say nothing. */
bool shape_mostly_waits(const struct shape_group *group);
/* Of the types for which `chosen` is true; NULL is all. */
void section_shape_conflicts(struct report *report, const struct profile *profile,
                             const bool *chosen);

struct shape_counts {
    uint64_t calls, unresolved, assumed;
};

struct shape_counts section_distinct_shapes(struct report *report, const struct pivot *pivot,
                                            const bool *chosen);
void section_charts(struct report *report, const struct pivot *pivot);

#endif
