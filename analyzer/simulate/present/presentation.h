/* An answer as rows and totals, for the files that present its parts. */
#ifndef SIMULATE_PRESENT_PRESENTATION_H
#define SIMULATE_PRESENT_PRESENTATION_H

#include "simulate/present/present.h"

#define PRESENT_UNVERIFIED "NOT VERIFIED: report.html says why these depths cannot be trusted."

struct presentation {
    const struct answer *answer;
    const struct hls_streams *streams;
    const struct design *design;
    const struct goal *goal;
    const struct solution *solution; /* the first */
    struct sizing sizing;
    struct sizing_totals totals;
    uint64_t *depths;       /* for each FIFO; 0 for one that is not sized */
    uint64_t baseline_bits; /* as written, or else by peak */
};

/* headline.c: all but how to apply the patch. */
void present_headline(const struct presentation *shown, struct report *report);
/* The share of the device that the settings take as written; HUGE_VAL if they do not fit it. */
double present_written_share(const struct presentation *shown);

/* reason.c. Its strings last as long as the report. */
struct depth_reason present_reason(const struct presentation *shown,
                                   const struct depth_setting *setting, struct report *report);

/* trials_report.c: the tables `trials`, and for several slacks `tradeoff` and `tradeoff_depths`. */
void present_trials(const struct presentation *shown, struct report *report);
struct value present_slack(double slack);

/* edits_report.c: the table `edits`, the patch, and the end of the headline. */
bool present_edits(const struct presentation *shown, struct report *report, struct error *err);

/* traffic_report.c: the tables `traffic` and `tolerance`, and what is left as written. */
void present_traffic(const struct presentation *shown, struct report *report);
void present_left_settings(const struct design *design, struct report *report);
/* The same in a few lines, to head the patch. */
void present_traffic_lines(const struct presentation *shown, struct text *text);

/* hls_files.c */
void present_hls_files(const struct presentation *shown, struct report *report);
/* Whether a stream needs another depth, and has no pragma to get it by. */
bool present_lacks_pragma(const struct presentation *shown);

#endif
