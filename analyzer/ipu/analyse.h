/* Graphcore's compiler and execution reports, as a report of ours. */
#ifndef IPU_ANALYSE_H
#define IPU_ANALYSE_H

#include "ipu/view/views.h"

bool ipu_analyse(const struct ipu_request *request, struct report *report, struct error *err);

#endif
