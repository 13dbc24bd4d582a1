/* How each unit spent its cycles, from the activity of the FIFOs around it. */
#ifndef FIFO_UNITS_H
#define FIFO_UNITS_H

#include "fifo/study.h"

bool units_measure(struct study *study, size_t jobs, struct error *err);

#endif
