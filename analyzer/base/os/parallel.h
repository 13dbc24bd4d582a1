/* Independent tasks over a few threads. */
#ifndef BASE_OS_PARALLEL_H
#define BASE_OS_PARALLEL_H

#include "base/error.h"

typedef bool parallel_task_fn(void *context, size_t task, struct error *err);

/* Runs tasks 0 to count - 1, started in order, on at most `jobs` threads, the caller's included.
 * After a failure no more are started. The error is that of the lowest task that failed, so it
 * does not depend on `jobs`. */
bool parallel_run(size_t count, size_t jobs, parallel_task_fn *task, void *context,
                  struct error *err);

/* The cores that this process may use. */
size_t parallel_cores(void);

#endif
