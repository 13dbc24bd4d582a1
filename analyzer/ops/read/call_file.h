/* Reads kernel_details and op_summary, which have one row per call, and op_statistic, which has a
 * row for all the calls of a type. */
#ifndef OPS_READ_CALL_FILE_H
#define OPS_READ_CALL_FILE_H

#include "base/error.h"
#include "base/progress.h"
#include "ops/dimensions/tensor.h"
#include "ops/read/pipes.h"

enum core { CORE_OTHER, CORE_CUBE, CORE_VECTOR, CORE_CPU, CORE_COMMUNICATION };

enum { ID_UNKNOWN = -1 };

/* Its strings are borrowed. A number that is unknown is NaN. */
struct call {
    uint64_t line;
    const char *type, *name;
    const char *start; /* as written, since a double cannot hold it; NULL if unknown */
    bool type_from_name;
    enum core core;
    int64_t device, blocks;
    struct tensor_list inputs, outputs;
    double duration; /* in microseconds */
    double ratios[PIPE_COUNT];

    bool is_summary; /* then `duration` is the total of `count` calls */
    double count, shortest, longest;

    /* What is wrong with the row, for a message; or NULL. */
    const char *left_out; /* the row is not counted */
    const char *damage;   /* the row is still counted */
    const char *impossible_counter;
};

enum call_file_kind { HOLDS_CALLS, HOLDS_SUMMARY, HOLDS_PIVOT, HOLDS_SHAPE_ROWS };

struct call_columns {
    enum call_file_kind kind;
    const char *type_heading; /* NULL if the file's name gives the type */
    bool has_shapes;
    bool has_310_ratios; /* whose one core does both cube and vector work */
};

struct call_file;

typedef bool call_fn(void *context, const struct call *call, struct error *err);

/* NULL on failure. It borrows `path` until closed. */
struct call_file *call_file_open(const char *path, bool needs_duration, struct error *err);
const struct call_columns *call_file_columns(const struct call_file *file);
/* Delivers the first `most` rows, in order. */
bool call_file_read(struct call_file *file, uint64_t most, size_t jobs,
                    const struct progress *progress, call_fn *on_call, void *context,
                    struct error *err);
void call_file_close(struct call_file *file);

/* A spreadsheet rounds a start time to something like 1.73641E+15, which many calls share. */
bool call_has_exact_start(const struct call *call);

#endif
