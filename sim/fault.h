/* Failures of the simulation's own machinery, as opposed to those of the design. */
#ifndef SIM_FAULT_H
#define SIM_FAULT_H

#include <stddef.h>

/* Prints the message where `flowgauge sim` looks for it, and exits with 2. */
_Noreturn void flowgauge_fault(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* These never return NULL. flowgauge_alloc zeroes. */
void *flowgauge_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *flowgauge_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *flowgauge_strdup(const char *text) __attribute__((returns_nonnull));

#endif
