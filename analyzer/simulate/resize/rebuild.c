#include "simulate/resize/rebuild.h"

#include "rtl/source/stand_in.h"
#include "simulate/build/build.h"
#include "simulate/build/probe_binding.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct changes {
    struct source_edit *edits;
    size_t edit_count;
    struct strings texts, parameters, defines;
};

static void replace_token(struct changes *changes, const struct source_file *file,
                          const struct token *token, char *text)
{
    *ARRAY_PUSH(changes->edits, changes->edit_count) =
        (struct source_edit){file->path, token_offset(file, token), token->length, text};
    strings_adopt(&changes->texts, text);
}

/* Every variant keeps the gauges that stand for generated FIFOs. */
static struct changes start_changes(const struct testbench *bench)
{
    size_t count = bench->replaced.edit_count;
    struct changes changes = {0};
    for (size_t i = 0; i < count; i++)
        *ARRAY_PUSH(changes.edits, changes.edit_count) = bench->replaced.edits[i];
    return changes;
}

static void set_value(struct changes *changes, const struct origin *origin, uint64_t value)
{
    if (value == origin->value)
        return;
    if (origin->kind == ORIGIN_LITERAL)
        replace_token(changes, origin->file, origin->token, token_respell(origin->token, value));
    else
        strings_adopt(origin->kind == ORIGIN_DEFINE ? &changes->defines : &changes->parameters,
                      mem_format("%s=%" PRIu64, origin->name, value));
}

static struct build_variant variant_of(const struct changes *changes, bool quick)
{
    return (struct build_variant){changes->edits, changes->edit_count, &changes->parameters,
                                  &changes->defines, quick};
}

static void changes_free(struct changes *changes)
{
    free(changes->edits);
    strings_free(&changes->texts);
    strings_free(&changes->parameters);
    strings_free(&changes->defines);
}

/* Verilator's first error, without the lines that quote the source. */
static char *first_complaint(const struct error *err)
{
    const char *first = strstr(err->message, "%Error");
    first = first ? first : err->message;
    return mem_strndup(first, strcspn(first, "\n"));
}

static bool write_stand_in(const struct depth_settings *settings, size_t gauge,
                           struct stand_in *stand_in)
{
    const struct testbench *bench = settings->bench;
    struct source_files *files = (struct source_files *)&settings->files;
    return bench->gauges[gauge].ports &&
           stand_in_write(stand_in, files, &bench->netlist, bench->gauges[gauge].instance,
                          bench->gauges[gauge].ports, PROBE_INSTANCE);
}

static bool is_constant(const struct netlist *netlist, size_t instance, const char *signal)
{
    struct bit_span span;
    return netlist_find_signal(netlist, instance, signal, &span) &&
           netlist->writers.starts[span.variable] == netlist->writers.starts[span.variable + 1];
}

bool rebuild_can_stand_in(const struct depth_settings *settings, size_t gauge)
{
    const struct bench_gauge *fifo = &settings->bench->gauges[gauge];
    struct stand_in stand_in = {0};
    bool can = !fifo->is_ready_unread && (fifo->mode != FIFO_WATCHED ||
                                          (write_stand_in(settings, gauge, &stand_in) &&
                                           !is_constant(&settings->bench->netlist, fifo->instance,
                                                        fifo->ports->pins[PIN_IN_READY])));
    free(stand_in.text);
    free(stand_in.real_name);
    return can;
}

static void add_stand_ins(struct changes *changes, const struct depth_settings *settings)
{
    struct index wrapped = {0};
    for (size_t i = 0; i < settings->bench->gauge_count; i++) {
        struct stand_in stand_in;
        size_t known = wrapped.count;
        if (!depth_settings_of(settings, i, NULL) || !rebuild_can_stand_in(settings, i) ||
            !write_stand_in(settings, i, &stand_in))
            continue;
        if (index_add(&wrapped, stand_in.real_name) == known) {
            replace_token(changes, stand_in.file, stand_in.name, mem_strdup(stand_in.text));
            if (stand_in.end_label)
                replace_token(changes, stand_in.file, stand_in.end_label,
                              mem_strdup(stand_in.real_name));
        }
        free(stand_in.text);
        free(stand_in.real_name);
    }
    index_free(&wrapped);
}

/* One define makes them all real, so none may be left at a DEPTH that is not its own. */
bool rebuild_is_real(const struct depth_settings *settings)
{
    for (size_t i = 0; i < settings->bench->gauge_count; i++) {
        const struct depth_setting *setting = depth_settings_of(settings, i, NULL);
        if (testbench_stream_fifo(settings->bench, i) != INDEX_NONE &&
            (!setting || !setting->has_origin))
            return false;
    }
    return true;
}

static bool has_stream_fifos(const struct testbench *bench)
{
    for (size_t i = 0; i < bench->gauge_count; i++)
        if (testbench_stream_fifo(bench, i) != INDEX_NONE)
            return true;
    return false;
}

static void choose_depths(struct rebuild *rebuild, const struct depth_settings *settings,
                          const uint64_t *values)
{
    rebuild->depths = mem_alloc(settings->bench->gauge_count, sizeof *rebuild->depths);
    for (size_t i = 0; i < settings->count; i++) {
        const struct depth_setting *setting = &settings->items[i];
        for (size_t fifo = 0; fifo < setting->fifo_count; fifo++) {
            const struct bench_gauge *gauge = &rebuild->bench->gauges[setting->fifos[fifo].gauge];
            if (gauge->mode != FIFO_WATCHED)
                rebuild->depths[setting->fifos[fifo].gauge] =
                    setting->is_exact ? values[i] : gauge->built_capacity;
        }
    }
}

bool rebuild_open(struct rebuild *rebuild, const struct depth_settings *settings,
                  const uint64_t *values, enum rebuild_kind kind, bool quick, struct error *err)
{
    struct changes changes = start_changes(settings->bench);
    for (size_t i = 0; i < settings->count; i++)
        if (settings->items[i].has_origin &&
            (kind == REBUILD_FINAL || !settings->items[i].is_exact))
            set_value(&changes, &settings->items[i].origin, values[i]);
    if (kind == REBUILD_STAND_IN)
        add_stand_ins(&changes, settings);
    if (kind == REBUILD_FINAL && has_stream_fifos(settings->bench) && rebuild_is_real(settings))
        strings_add(&changes.defines, "FLOWGAUGE_AS_BUILT=1");
    struct build_variant variant = variant_of(&changes, quick);
    bool differs = changes.edit_count > settings->bench->replaced.edit_count ||
                   changes.parameters.count || changes.defines.count;
    *rebuild = (struct rebuild){differs ? mem_alloc(1, sizeof(struct testbench)) : settings->bench,
                                NULL, NULL};
    bool ok = !differs || testbench_open_variant(rebuild->bench, settings->bench, &variant, err);
    changes_free(&changes);
    if (ok) {
        choose_depths(rebuild, settings, values);
    } else if (rebuild->bench->build.is_refused) {
        rebuild_close(rebuild);
        rebuild->complaint = first_complaint(err);
        return true;
    }
    return ok;
}

void rebuild_close(struct rebuild *rebuild)
{
    if (rebuild->bench && rebuild->bench->original) {
        testbench_close(rebuild->bench);
        free(rebuild->bench);
    }
    free(rebuild->complaint);
    free(rebuild->depths);
    *rebuild = (struct rebuild){0};
}

bool rebuild_elaborate(const struct depth_settings *settings, const struct depth_setting *changed,
                       size_t count, const uint64_t *values, struct netlist *netlist,
                       char **complaint, struct error *err)
{
    struct changes changes = start_changes(settings->bench);
    for (size_t i = 0; i < count; i++)
        if (changed[i].has_origin)
            set_value(&changes, &changed[i].origin, values[i]);
    struct build_variant variant = variant_of(&changes, true);
    struct build_outcome outcome = {0};
    bool ok = build_netlist(&(struct build_request){.config = settings->bench->config,
                                                    .netlist = netlist,
                                                    .variant = &variant,
                                                    .outcome = &outcome},
                            err);
    changes_free(&changes);
    *complaint = !ok && outcome.is_refused ? first_complaint(err) : NULL;
    return ok || outcome.is_refused;
}
