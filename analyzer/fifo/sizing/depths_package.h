/* The depths as a SystemVerilog package. */
#ifndef FIFO_SIZING_DEPTHS_PACKAGE_H
#define FIFO_SIZING_DEPTHS_PACKAGE_H

#include "fifo/sizing/depth_report.h"

#define DEPTHS_PACKAGE_FILE "fifo_depths_pkg.sv"

void depths_package_attach(const struct sizing *sizing, struct report *report);

#endif
