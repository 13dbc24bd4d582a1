/* Everything known of one Graphcore report, whatever files it came from. Readers fill it, and views
 * read nothing else. What grows with the run or with the lowered graph stays in its file, and is
 * streamed through `ipu_memory_source` and `ipu_execution_source`. */
#ifndef IPU_MODEL_MODEL_H
#define IPU_MODEL_MODEL_H

#include "base/error.h"
#include "base/index.h"
#include "base/text.h"

/* An amount that no file gives. An unknown array index is INDEX_NONE. */
#define IPU_UNKNOWN UINT64_MAX
/* The largest amount taken from a file, and so exact as a double. */
#define IPU_MOST_AMOUNT (UINT64_C(1) << 53)

enum { IPU_MOST_TILES = 1 << 20, IPU_MOST_IPUS = 1 << 12, IPU_MOST_CATEGORIES = 256 };

/* Half-open: tiles, or indices into `steps`. */
struct ipu_range {
    size_t first, end;
    const bool *only; /* by tile, where --tile leaves some out between the first and the last */
};

/* What an option such as --tile 3,8-11 names: sorted ranges, no two of which touch. */
struct ipu_numbers {
    struct ipu_range *ranges;
    size_t count;
};

/* A figure over several tiles. */
struct ipu_spread {
    bool known;
    uint64_t sum, max;
    size_t tiles, active_tiles; /* the second counts those above zero */
};

/* Files */

enum ipu_file_kind {
    IPU_FILE_PROFILE,
    IPU_FILE_LEGACY_PAIR,
    IPU_FILE_LEGACY_GRAPH,
    IPU_FILE_LEGACY_EXECUTION,
    IPU_FILE_TRACE_CACHE,
    IPU_FILE_ARCHIVE,
    IPU_FILE_DEBUG,
    IPU_FILE_FRAMEWORK,
    IPU_FILE_APPLICATION,
    IPU_FILE_PROFILE_INFO,
    /* The kinds from here on are not read. */
    IPU_FILE_CAPNP,
    IPU_FILE_SERIALIZED_GRAPH,
    IPU_FILE_EXECUTABLE,
    IPU_FILE_OTHER,
};

struct ipu_file {
    const char *path; /* where its bytes are while it is loaded */
    const char *name; /* as the user knows it, which differs for a remote one */
    uint64_t bytes;
    enum ipu_file_kind kind;
    const char *status; /* "read", or why not */
};

/* A line of the summary. */
struct ipu_property {
    const char *section, *name, *value;
};

struct ipu_option {
    const char *phase, *name, *value;
    bool is_default;
};

/* Memory */

enum ipu_measure {
    IPU_TOTAL,
    IPU_TOTAL_WITH_GAPS,
    IPU_NON_INTERLEAVED,
    IPU_NON_INTERLEAVED_WITH_GAPS,
    IPU_INTERLEAVED,
    IPU_INTERLEAVED_WITH_GAPS,
    IPU_OVERFLOWED,
    IPU_OVERFLOWED_WITH_GAPS,
    IPU_ALWAYS_LIVE,
    IPU_PEAK_NOT_ALWAYS_LIVE,
    IPU_MEASURES
};

struct ipu_category {
    const char *name, *description;
    /* By tile; NULL while all are zero. The first includes the second. */
    uint64_t *bytes, *overlapped_bytes;
};

/* A variable as the user made it, or a group of the compiler's own. */
struct ipu_variable {
    const char *name;
    uint64_t debug_id; /* 0 for none, here and below */
};

/* What the variables of one liveness class share. */
struct ipu_lifetime {
    bool always;
    struct ipu_range *steps; /* sorted and disjoint */
    size_t range_count;
};

/* The bytes of one variable that have one lifetime. */
struct ipu_share {
    size_t variable, lifetime;
    size_t tile; /* INDEX_NONE for a sum over tiles */
    uint64_t bytes;
};

/* A lowered variable: one block of one tile's memory. */
struct ipu_allocation {
    const char *name; /* borrowed until the next one */
    const char *category;
    size_t tile, variable, lifetime;
    uint64_t id, offset, bytes, alignment;
};

typedef void ipu_share_fn(void *context, const struct ipu_share *share);
typedef void ipu_allocation_fn(void *context, const struct ipu_allocation *allocation);
/* The ids of one tile's allocations, in the order that they were placed. */
typedef void ipu_order_fn(void *context, const uint64_t *ids, size_t count);

/* A function is NULL where the report lacks its data. */
struct ipu_memory_source {
    void *reader;
    /* Without `by_tile`, the shares may come summed over the tiles. */
    bool (*each_share)(void *reader, struct ipu_range tiles, bool by_tile, ipu_share_fn *take,
                       void *context, struct error *err);
    bool (*each_allocation)(void *reader, struct ipu_range tiles, ipu_allocation_fn *take,
                            void *context, struct error *err);
    bool (*each_order)(void *reader, struct ipu_range tiles, ipu_order_fn *take, void *context,
                       struct error *err);
};

/* Programs. Their amounts are over the selected tiles. */

struct ipu_vertex_type {
    const char *name, *language;
    uint64_t state_bytes; /* of one instance */
    struct ipu_spread code_bytes, data_bytes;
};

struct ipu_vertices {
    size_t type;
    uint64_t count;
};

struct ipu_compute_set {
    const char *name;
    uint64_t debug_id;
    struct ipu_vertices *vertices;
    size_t vertex_type_count;
    struct ipu_spread data_bytes, estimated_cycles;
};

struct ipu_exchange {
    const char *name, *type;
    const char *from, *to; /* variables or streams, for display */
    struct ipu_spread sent_bytes, received_bytes, code_bytes, estimated_cycles;
};

struct ipu_program {
    uint64_t id, debug_id;
    const char *type, *name;
    const char *role;   /* of a root, such as "function 2" */
    const char *detail; /* such as "3 times" */
    size_t *children, child_count;
    size_t compute_set, exchange;
    uint64_t control_code_bytes; /* with its children's */
};

/* A position in the program tree, in pre-order: the axis of liveness. */
struct ipu_step {
    uint64_t id;
    size_t program, depth;
    uint64_t not_always_live_bytes; /* of the whole device, as the file has them */
};

struct ipu_debug_context {
    uint64_t id, parent_id, line;
    const char *layer, *name, *file, *function, *details;
};

/* Execution */

/* Where steps of an IPU overlap, a cycle counts for the earliest kind here. */
enum ipu_kind { IPU_COMPUTE, IPU_EXCHANGE, IPU_HOST, IPU_SYNC, IPU_OTHER, IPU_KINDS };

/* One execution of a step on one IPU. Its strings last as long as the model. */
struct ipu_span {
    size_t ipu, program;
    uint64_t from, to;
    const char *name, *type;
    enum ipu_kind kind;
    bool is_group;       /* it only names the steps under it */
    bool is_bystander;   /* the wait of tiles that have no part in other steps */
    double tile_balance; /* NaN when unknown */
    uint64_t active_tiles;
    uint64_t tile_cycles_id;
};

/* False ends the stream early. */
typedef bool ipu_span_fn(void *context, const struct ipu_span *span);

struct ipu_execution_source {
    void *reader;
    bool whole_device; /* the spans do not tell the IPUs apart, and all have IPU 0 */
    /* In order of their start. */
    bool (*each_span)(void *reader, ipu_span_fn *take, void *context, struct error *err);
    /* Fills one value for each of the `count` tiles that a span covers. */
    bool (*tile_cycles)(void *reader, uint64_t id, uint64_t *cycles, size_t count,
                        struct error *err);
};

/* The measured cycles of a compute set or an exchange, apart from any step. */
struct ipu_timing {
    const char *name;
    enum ipu_kind kind;
    struct ipu_spread cycles; /* `tiles` is 0 where only the longest is known */
    uint64_t vertex_cycles;
};

struct ipu_run {
    const char *name;
    uint64_t id, steps, microseconds;
};

struct ipu_reader {
    void *reader;
    void (*close)(void *reader);
};

struct ipu_model {
    struct index strings;
    struct ipu_file *files;
    size_t file_count;
    struct ipu_reader *open_readers;
    size_t open_reader_count;
    struct strings notes; /* what a reader has to tell the user */

    struct ipu_property *properties;
    size_t property_count;
    struct ipu_option *options;
    size_t option_count;
    const char *sdk_version, *architecture;
    size_t tiles, tiles_per_ipu; /* 0 when unknown */
    uint64_t bytes_per_tile, clock_hz;
    uint64_t graph_compute_sets, graph_vertices, graph_edges, graph_variables;

    /* --tile, --ipu and --run, known before anything is read, and the tiles that they select. */
    struct ipu_numbers selected_tiles;
    uint64_t selected_ipu, selected_run;
    bool *is_tile_selected;
    struct ipu_range selection;

    uint64_t *tile_bytes[IPU_MEASURES]; /* by tile, or NULL */
    bool gaps_unknown;                  /* the totals with and without them are one figure */
    struct ipu_category *categories;
    size_t category_count;
    bool has_overlap;
    struct ipu_variable *variables;
    size_t variable_count;
    struct ipu_lifetime *lifetimes;
    size_t lifetime_count;
    bool has_lifetimes; /* every share has one, with its steps */
    struct ipu_memory_source memory;

    struct ipu_vertex_type *vertex_types;
    size_t vertex_type_count;
    struct ipu_compute_set *compute_sets;
    size_t compute_set_count;
    struct ipu_exchange *exchanges;
    size_t exchange_count;
    struct ipu_program *programs;
    size_t program_count;
    struct ipu_step *steps;
    size_t step_count;

    uint64_t debug_context_total;
    bool has_debug_ids; /* its programs can refer to contexts */
    bool debug_was_cut;
    struct ipu_debug_context *debug_contexts; /* those that something refers to, in order of id */
    size_t debug_context_count;

    struct ipu_execution_source execution;
    uint64_t stated_cycles;
    uint64_t tile_cycles[IPU_KINDS]; /* summed over tiles */
    struct ipu_timing *timings;
    size_t timing_count;
    struct ipu_run *runs;
    size_t run_count;
};

struct ipu_model *ipu_model_new(void) NEVER_NULL;
void ipu_model_free(struct ipu_model *model);

/* For readers. A copy that lasts as long as the model; equal strings share one, and NULL stays. */
const char *ipu_keep(struct ipu_model *model, const char *text);
const char *ipu_keep_format(struct ipu_model *model, const char *format, ...) PRINTF_LIKE(2, 3);
void ipu_add_property(struct ipu_model *model, const char *section, const char *name,
                      const char *value);
void ipu_keep_open(struct ipu_model *model, void *reader, void (*close)(void *reader));
/* Checks the counts that `file` gives, and the selection against them. `tiles_per_ipu` may be
 * unknown. */
bool ipu_set_tiles(struct ipu_model *model, uint64_t tiles, uint64_t tiles_per_ipu,
                   const char *file, struct error *err);
/* NULL once there are too many. */
struct ipu_category *ipu_category_named(struct ipu_model *model, const char *name);
void ipu_add_category_bytes(struct ipu_model *model, struct ipu_category *category,
                            const uint64_t *by_tile, bool overlapped);
struct ipu_program *ipu_add_program(struct ipu_model *model, uint64_t id, const char *type);
/* Names unnamed programs after their compute set, and exchanges after their program. */
void ipu_share_names(struct ipu_model *model);
/* Sets the type, and what follows from it. */
struct ipu_span ipu_span_of_type(const char *type);

/* Counts `tiles` more tiles that each have `value`. */
void ipu_spread_add(struct ipu_spread *spread, uint64_t value, size_t tiles);
/* `by_tile` may be NULL. */
struct ipu_spread ipu_spread_of(const uint64_t *by_tile, struct ipu_range tiles);
/* The mean over the largest, or NaN. */
double ipu_spread_balance(struct ipu_spread spread);

static inline bool ipu_holds(struct ipu_range range, size_t at)
{
    return at >= range.first && at < range.end && (!range.only || range.only[at]);
}

/* The next that the range holds, or its end. */
static inline size_t ipu_next(struct ipu_range range, size_t at)
{
    do
        at++;
    while (at < range.end && !ipu_holds(range, at));
    return at;
}

static inline struct ipu_range ipu_one_tile(size_t tile)
{
    return (struct ipu_range){tile, .end = tile + 1};
}

/* Sorts the ranges, and joins those that touch. */
void ipu_numbers_join(struct ipu_numbers *numbers);
bool ipu_is_every_tile(const struct ipu_model *model, struct ipu_range tiles);
struct ipu_range ipu_all_tiles(const struct ipu_model *model);
struct ipu_range ipu_tiles_of_ipu(const struct ipu_model *model, size_t ipu);
size_t ipu_count(const struct ipu_model *model);
bool ipu_is_narrowed(const struct ipu_model *model);
const char *ipu_kind_name(enum ipu_kind kind);
/* NULL if it is not there. */
const struct ipu_debug_context *ipu_debug_context(const struct ipu_model *model, uint64_t id);

#endif
