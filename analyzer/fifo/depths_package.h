/* The depths as a SystemVerilog package. */
#ifndef FIFO_DEPTHS_PACKAGE_H
#define FIFO_DEPTHS_PACKAGE_H

#include "fifo/sizing.h"

void depths_package_attach(const struct sizing *sizing, struct report *report);

#endif
