/* The chip, from the profiler's info.json.<n>. */
#ifndef OPS_READ_DEVICE_H
#define OPS_READ_DEVICE_H

#include "base/error.h"

/* A zeroed one is unknown. */
struct device {
    double cube_cores, vector_cores, megahertz;
};

bool device_read(const char *path, struct device *device, struct error *err);
/* Operations per second on elements of 8 or 16 bits; otherwise NaN. */
double device_peak(const struct device *device, unsigned bits);

#endif
