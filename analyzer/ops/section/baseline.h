/* What changed since another run, by type and by shape. */
#ifndef OPS_SECTION_BASELINE_H
#define OPS_SECTION_BASELINE_H

#include "ops/read/profile.h"
#include "report/report.h"

/* The request's path is a profile, a report.json, or a folder with one that we wrote. `report`
 * must have its tables `operators` and `shape_totals`. */
bool baseline_compare(struct report *report, const struct profile_request *request,
                      struct error *err);

#endif
