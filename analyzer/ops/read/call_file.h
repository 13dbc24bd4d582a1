/* Reads a file of calls: kernel_details, op_summary, OpBasicInfo or a database. Also op_statistic,
 * which has a row for all the calls of a type. */
#ifndef OPS_READ_CALL_FILE_H
#define OPS_READ_CALL_FILE_H

#include "base/progress.h"
#include "ops/read/call.h"

enum call_file_kind { HOLDS_CALLS, HOLDS_SUMMARY, HOLDS_PIVOT, HOLDS_SHAPE_ROWS };

struct call_columns {
    enum call_file_kind kind;
    const char *type_heading; /* NULL if the file's name gives the type */
    bool has_shapes, has_steps;
    bool is_kernel_info; /* of `msprof op` */
    bool has_310_ratios; /* whose one core does both cube and vector work */
};

struct call_file;

/* NULL on failure. It borrows `path` until closed. */
struct call_file *call_file_open(const char *path, bool needs_duration, struct error *err);
const struct call_columns *call_file_columns(const struct call_file *file);
/* Delivers the first `most` rows, in order. */
bool call_file_read(struct call_file *file, uint64_t most, size_t jobs,
                    const struct progress *progress, call_fn *on_call, void *context,
                    struct error *err);
/* After the last row: why the durations may have been misread, or NULL. */
const char *call_file_doubt(const struct call_file *file);
void call_file_close(struct call_file *file);

#endif
