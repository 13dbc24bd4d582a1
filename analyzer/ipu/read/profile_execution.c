/* profile.pop: runs, measured cycles, and a stream of the steps that ran. */
#include "ipu/read/profile.h"

#include "ipu/model/cycles.h"

#include <inttypes.h>
#include <stdlib.h>

static void read_runs(struct profile *profile)
{
    struct ipu_model *model = profile->model;
    struct query query = query_table(profile->database, "runs",
                                     "id name num_steps elapsed_microseconds", "ORDER BY 1");
    while (query_next(&query))
        *ARRAY_PUSH(model->runs, model->run_count) =
            (struct ipu_run){ipu_keep(model, query_name(&query, 1)), query_optional(&query, 0),
                             query_optional(&query, 2), query_optional(&query, 3)};
}

static bool is_one_of_several(const struct ipu_model *model)
{
    return model->selected_run != IPU_UNKNOWN && model->run_count > 1;
}

/* A step does not name its run, so the steps are split by the runs' counts of them. */
static bool find_run(struct profile *profile, const char *file, struct error *err)
{
    const struct ipu_model *model = profile->model;
    if (model->selected_run == IPU_UNKNOWN || !model->run_count)
        return true;
    if (model->selected_run >= model->run_count)
        return error_at(err, file, 0, "there is no run %" PRIu64 "; give --run from 0 to %zu",
                        model->selected_run, model->run_count - 1);
    if (model->run_count == 1 || !database_has_rows(profile->database, "steps"))
        return true;
    struct query query = query_sql(profile->database, "steps", "SELECT count(*) FROM steps");
    uint64_t steps = query_next(&query) ? query_amount(&query, 0) : 0, counted = 0;
    query_close(&query);
    for (size_t i = 0; i < model->run_count && counted <= steps; i++) {
        if (i == model->selected_run)
            profile->steps_before_run = counted;
        counted += MIN(model->runs[i].steps, steps + 1);
    }
    return counted == steps ||
           error_at(err, file, 0,
                    "its runs' counts of steps do not add up to its %" PRIu64
                    " step%s, so the runs cannot be told apart; leave --run out",
                    steps, plural(steps));
}

static void add_amount(uint64_t *sum, uint64_t amount)
{
    if (amount != IPU_UNKNOWN)
        *sum = (*sum == IPU_UNKNOWN ? 0 : *sum) + amount;
}

/* A row without a run counts only where no run has one of its own. */
static void read_totals(struct profile *profile)
{
    static const enum ipu_kind kinds[] = {IPU_COMPUTE, IPU_EXCHANGE, IPU_EXCHANGE, IPU_HOST,
                                          IPU_HOST,    IPU_HOST,     IPU_SYNC};
    struct ipu_model *model = profile->model;
    struct query query =
        query_table(profile->database, "execution_cycle_totals",
                    "run_id cycles tile_cycles_compute tile_cycles_internal_exchange "
                    "tile_cycles_inter_ipu_exchange tile_cycles_stream_copy "
                    "tile_cycles_stream_copy_begin tile_cycles_stream_copy_end tile_cycles_sync",
                    "ORDER BY 1 DESC");
    for (bool by_run = false; query_next(&query);) {
        bool has_run = query_optional(&query, 0) != IPU_UNKNOWN;
        by_run |= has_run;
        if ((by_run && !has_run) ||
            (is_one_of_several(model) &&
             query_optional(&query, 0) != model->runs[model->selected_run].id))
            continue;
        add_amount(&model->stated_cycles, query_optional(&query, 1));
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            add_amount(&model->tile_cycles[kinds[i]], query_optional(&query, (int)i + 2));
    }
}

static struct ipu_timing *add_timing(struct profile *profile, uint64_t compute_set)
{
    struct ipu_model *model = profile->model;
    size_t set = row_ids_find(&profile->compute_sets, compute_set);
    const char *name = set == INDEX_NONE ? NULL : model->compute_sets[set].name;
    struct ipu_timing *timing = ARRAY_PUSH(model->timings, model->timing_count);
    timing->name = name ? name : ipu_keep_format(model, "compute set %" PRIu64, compute_set);
    timing->kind = IPU_COMPUTE;
    timing->vertex_cycles = IPU_UNKNOWN;
    return timing;
}

static struct ipu_spread longest_ipu(struct profile *profile, struct query *query, int column)
{
    const struct ipu_model *model = profile->model;
    struct ipu_spread spread = {0};
    struct integer_list list;
    if (query_list(query, column, INTEGERS_RUN_LENGTH, &list) &&
        integer_list_length(list, IPU_MOST_IPUS) != INDEX_NONE)
        for (size_t ipu = 0; ipu < ipu_count(model); ipu++)
            if (ipu_is_selected(model, ipu))
                integer_list_spread(list, 0, (struct ipu_range){ipu, .end = ipu + 1}, &spread);
    return (struct ipu_spread){.known = spread.tiles > 0, .max = spread.max};
}

/* The level of instrumentation decides which one of these tables is filled. */
static void read_timings(struct profile *profile)
{
    struct database *database = profile->database;
    struct query query = query_table(database, "compute_set_cycles_by_tile",
                                     "compute_set_id cycles_by_tile_ids", "ORDER BY 1");
    while (query_next(&query))
        add_timing(profile, query_amount(&query, 0))->cycles =
            profile_cycles(profile, &query, 1, &profile->measured_cycles);
    if (profile->model->timing_count)
        return;
    query = query_table(database, "compute_set_cycles_by_ipu", "compute_set_id cycles_by_ipu_rle",
                        "ORDER BY 1");
    while (query_next(&query))
        add_timing(profile, query_amount(&query, 0))->cycles = longest_ipu(profile, &query, 1);
    if (profile->model->timing_count)
        return;
    query = query_sql(database, "vertices",
                      "SELECT compute_set_id, sum(cycles) AS cycles FROM vertices GROUP BY 1");
    while (query_next(&query))
        add_timing(profile, query_amount(&query, 0))->vertex_cycles = query_amount(&query, 1);
}

enum { FROM, TO, IPU, PROGRAM, TYPE, SYNC_TYPE, BALANCE, ACTIVE_TILES, TILE_CYCLES_ID };

static struct query query_spans(const struct profile *profile)
{
    struct database *database = profile->database;
    static const char *const optional[][2] = {
        {"steps", "program"},
        {"steps", "type"},
        {"steps", "sync_type"},
        {"steps_by_ipu", "tile_balance"},
        {"steps_by_ipu", "active_tiles"},
        {"steps_by_ipu", "tile_cycles_id"},
    };
    struct text columns = {0}, run = {0};
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (database_has_column(database, optional[i][0], optional[i][1]))
            text_format(&columns, ", %s.%s", optional[i][0], optional[i][1]);
        else
            text_append(&columns, ", NULL");
    if (is_one_of_several(profile->model))
        text_format(&run,
                    "WHERE step_id IN (SELECT id FROM steps ORDER BY id LIMIT %" PRIu64
                    " OFFSET %" PRIu64 ")",
                    profile->model->runs[profile->model->selected_run].steps,
                    profile->steps_before_run);
    struct query query =
        query_sql(database, "steps_by_ipu",
                  "SELECT cycles_base + active_cycles_from_min AS start, cycles_base + "
                  "active_cycles_to_max AS finish, ipu%s FROM steps_by_ipu LEFT JOIN steps ON "
                  "steps.id = step_id %s ORDER BY 1, step_id",
                  text_string(&columns), text_string(&run));
    text_free(&run);
    text_free(&columns);
    return query;
}

static struct ipu_span read_span(struct profile *profile, struct query *query)
{
    struct ipu_model *model = profile->model;
    size_t place = row_ids_find(&profile->programs, query_optional(query, PROGRAM));
    const struct ipu_program *program = place == INDEX_NONE ? NULL : &model->programs[place];
    const char *type = ipu_keep(model, query_name(query, TYPE));
    struct ipu_span span = ipu_span_of_type(type ? type : program ? program->type : "Unknown");
    const char *sync_type = query_name(query, SYNC_TYPE);
    /* A sync that the compiler put before a step may name that step's program. */
    if (program && (span.kind != IPU_SYNC || ipu_span_of_type(program->type).kind == IPU_SYNC)) {
        span.program = place;
        span.name = program->name;
    }
    if (!span.name)
        span.name = sync_type ? ipu_keep_format(model, "%s %s", sync_type, span.type) : span.type;
    span.from = query_amount(query, FROM);
    span.to = query_amount(query, TO);
    span.ipu = query_amount(query, IPU);
    span.tile_balance = query_real(query, BALANCE);
    span.active_tiles = query_optional(query, ACTIVE_TILES);
    span.tile_cycles_id = query_optional(query, TILE_CYCLES_ID);
    return span;
}

/* A later run's cycles count from its own first step. */
static bool each_span(void *reader, ipu_span_fn *take, void *context, struct error *err)
{
    struct profile *profile = reader;
    struct query query = query_spans(profile);
    uint64_t origin = profile->steps_before_run ? IPU_UNKNOWN : 0;
    while (query_next(&query)) {
        struct ipu_span span = read_span(profile, &query);
        if (span.ipu * profile->model->tiles_per_ipu >= profile->target_tiles ||
            span.ipu >= IPU_MOST_IPUS) {
            query_refuse(&query, IPU, "names an IPU that the target does not have");
        } else if (span.active_tiles == 0 && span.to <= span.from) {
            continue; /* this IPU has no part in the step */
        } else if (span.to < span.from) {
            query_refuse(&query, TO, "comes before the step's start");
        } else {
            origin = MIN(origin, span.from);
            span.from -= origin;
            span.to -= origin;
            if (!take(context, &span))
                query_close(&query);
        }
    }
    return database_check(profile->database, err);
}

static bool tile_cycles(void *reader, uint64_t id, uint64_t *cycles, size_t count,
                        struct error *err)
{
    struct profile *profile = reader;
    struct integer_list list;
    if (query_find(&profile->measured_cycles, id) &&
        query_list(&profile->measured_cycles, 0, INTEGERS_RUN_LENGTH, &list) &&
        integer_list_length(list, count) == count)
        integer_list_expand(list, cycles, count);
    else
        database_refuse(profile->database,
                        "row %" PRIu64
                        " of table cycles_by_tile does not hold one number for each tile of an IPU",
                        id);
    return database_check(profile->database, err);
}

bool profile_read_execution(struct profile *profile, const char *file, struct error *err)
{
    struct database *database = profile->database;
    read_runs(profile);
    if (!find_run(profile, file, err))
        return false;
    read_totals(profile);
    read_timings(profile);
    if (database_has_table(database, "steps") && database_has_rows(database, "steps_by_ipu"))
        profile->model->execution = (struct ipu_execution_source){
            .reader = profile,
            .each_span = each_span,
            .tile_cycles = database_has_rows(database, "cycles_by_tile") ? tile_cycles : NULL,
        };
    return true;
}
