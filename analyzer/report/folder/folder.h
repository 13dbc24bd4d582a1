/* Every file of a report, in one folder. */
#ifndef REPORT_FOLDER_FOLDER_H
#define REPORT_FOLDER_FOLDER_H

#include "base/error.h"
#include "report/report.h"

/* Writes report.html, report.json, a CSV a table, plots/ and the attachments. They replace the
 * command's earlier files only once all are written, and never a file that is not ours. A chart
 * that cannot be drawn adds a note to the report. The caller holds the folder's lock. */
bool report_save(struct report *report, const char *folder, size_t jobs, struct error *err);

#endif
