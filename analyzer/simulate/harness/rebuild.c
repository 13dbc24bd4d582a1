/* Builds of the design with its settings at other values, kept while trials may want them. */
#include "simulate/harness/harness.h"

#include "rtl/source/stand_in.h"
#include "simulate/build/build.h"
#include "simulate/build/probe_binding.h"
#include "simulate/harness/generator.h"

#include <stdlib.h>
#include <string.h>

/* Every variant keeps the gauges that stand for generated FIFOs. */
static struct edits start_edits(const struct testbench *bench)
{
    struct edits edits = {0};
    for (size_t i = 0; i < bench->replaced.edits.count; i++)
        edits_add(&edits, bench->replaced.edits.items[i]);
    return edits;
}

/* The objection, or Verilator's first error without the lines that quote the source. */
static char *first_complaint(const struct error *err)
{
    const char *first = err->message + err->cause_start;
    return mem_strndup(first, strcspn(first, "\n"));
}

static bool write_stand_in(struct harness *harness, size_t gauge, struct stand_in *stand_in)
{
    const struct testbench *bench = harness->bench;
    return bench->gauges[gauge].ports &&
           stand_in_write(stand_in, &harness->files, &bench->netlist, bench->gauges[gauge].instance,
                          bench->gauges[gauge].ports, PROBE_INSTANCE);
}

static bool is_constant(const struct netlist *netlist, size_t instance, const char *signal)
{
    struct bit_span span;
    return netlist_find_signal(netlist, instance, signal, &span) &&
           !netlist_is_written(netlist, span.variable);
}

bool rebuild_can_stand_in(struct harness *harness, size_t gauge)
{
    const struct bench_gauge *fifo = &harness->bench->gauges[gauge];
    struct stand_in stand_in = {0};
    bool can =
        !fifo->is_ready_unread &&
        (fifo->mode != FIFO_WATCHED ||
         (write_stand_in(harness, gauge, &stand_in) &&
          !is_constant(&harness->bench->netlist, fifo->instance, fifo->ports->pins[PIN_IN_READY])));
    free(stand_in.text);
    free(stand_in.real_name);
    return can;
}

static void add_stand_ins(struct harness *harness, struct edits *edits)
{
    struct index wrapped = {0};
    for (size_t i = 0; i < harness->design.fifo_count; i++) {
        struct stand_in stand_in;
        size_t known = wrapped.count;
        if (!harness->design.fifos[i].has_stand_in || !write_stand_in(harness, i, &stand_in))
            continue;
        if (index_add(&wrapped, stand_in.real_name) == known)
            replaced_fifos_edit(&stand_in, edits);
        free(stand_in.text);
        free(stand_in.real_name);
    }
    index_free(&wrapped);
}

/* An exact setting stays as written until the patched sources are built: its gauges take any depth.
 */
static uint64_t built_value(const struct design *design, const struct trial *trial, size_t number)
{
    const struct depth_setting *setting = &design->settings[number];
    if (!setting->has_origin || (setting->is_exact && trial->fifos != FIFOS_REAL))
        return setting->origin.value;
    return trial->built_at ? trial->built_at[number] : trial->values[number];
}

/* By cycles and not by the clock, so that a search builds the same under any load. Most rebuilds
 * run once, but the answer's runs all the checks. */
static enum optimization choose_optimization(const struct harness *harness,
                                             const struct trial *trial)
{
    enum { TRIALS_PER_BUILD = 10, TRIALS_PER_STAND_IN = 3 };
    size_t stand_ins = trial->fifos == FIFOS_STAND_INS ? harness->design.setting_count : 0;
    return harness->trial_cycles
               ? optimization_for(harness->trial_cycles *
                                  (TRIALS_PER_BUILD + TRIALS_PER_STAND_IN * stand_ins))
               : OPTIMIZE_FULLY;
}

static bool make(struct harness *harness, const struct trial *trial, struct rebuild *rebuild,
                 struct error *err)
{
    const struct design *design = &harness->design;
    struct edits edits = start_edits(harness->bench);
    for (size_t i = 0; i < design->setting_count; i++)
        design_edit(design, &design->settings[i], built_value(design, trial, i), &edits);
    bool is_generated = generator_apply(harness->bench, &edits, &rebuild->complaint, err);
    if (!is_generated || rebuild->complaint) {
        edits_free(&edits);
        return is_generated;
    }
    if (trial->fifos == FIFOS_STAND_INS)
        add_stand_ins(harness, &edits);
    if (trial->fifos == FIFOS_REAL && design->has_real_fifos)
        strings_add(&edits.defines, "FLOWGAUGE_AS_BUILT=1");
    /* Stand-ins wrap FIFOs whose values were found legal before. */
    struct build_variant variant = {
        &edits, choose_optimization(harness, trial),
        .tolerated = trial->fifos == FIFOS_STAND_INS ? NULL : &harness->objections};
    variant.original = &harness->bench->netlist;
    variant.probed = &harness->bench->probed;
    bool differs = edits.count > harness->bench->replaced.edits.count || edits.defines.count;
    struct testbench *bench = differs ? mem_alloc(1, sizeof *bench) : harness->bench;
    bool ok = !differs || testbench_open_variant(bench, harness->bench, &variant, err);
    edits_free(&edits);
    rebuild->bench = ok ? bench : NULL;
    if (ok)
        return true;
    rebuild->complaint = bench->build.is_refused ? first_complaint(err) : NULL;
    testbench_close(bench);
    free(bench);
    return rebuild->complaint != NULL;
}

void rebuild_free(struct rebuild *rebuild)
{
    if (rebuild->bench && rebuild->bench->original) {
        testbench_close(rebuild->bench);
        free(rebuild->bench);
    }
    free(rebuild->complaint);
    free(rebuild);
}

static struct rebuild *take_out(struct harness *harness, size_t place)
{
    struct rebuild *rebuild = harness->rebuilds[place];
    for (harness->rebuild_count--; place < harness->rebuild_count; place++)
        harness->rebuilds[place] = harness->rebuilds[place + 1];
    return rebuild;
}

static struct rebuild *claim(struct harness *harness, uint64_t key)
{
    struct rebuild *rebuild = NULL;
    pthread_mutex_lock(&harness->lock);
    for (size_t i = 0; !rebuild && i < harness->rebuild_count; i++)
        rebuild = harness->rebuilds[i]->key == key ? take_out(harness, i) : NULL;
    if (!rebuild) {
        rebuild = mem_alloc(1, sizeof *rebuild);
        *rebuild = (struct rebuild){.key = key, .making = PTHREAD_MUTEX_INITIALIZER};
    }
    rebuild->users++;
    /* The search has gone on to another build. */
    for (size_t i = 0; i < harness->rebuild_count; i++) {
        struct testbench *idle = harness->rebuilds[i]->users ? NULL : harness->rebuilds[i]->bench;
        if (idle && idle->original)
            residents_dismiss(&idle->residents);
    }
    harness->rebuilds =
        mem_resize(harness->rebuilds, harness->rebuild_count + 1, sizeof(struct rebuild *));
    harness->rebuilds[harness->rebuild_count++] = rebuild;
    pthread_mutex_unlock(&harness->lock);
    return rebuild;
}

struct rebuild *rebuild_get(struct harness *harness, const struct trial *trial, struct error *err)
{
    uint64_t key = 4 * harness->generation +
                   (trial->fifos == FIFOS_AS_WRITTEN ? FIFOS_MODELLED : trial->fifos);
    for (size_t i = 0; i < harness->design.setting_count; i++)
        key = hash_bytes(&(uint64_t){built_value(&harness->design, trial, i)}, sizeof key, key);
    struct rebuild *rebuild = claim(harness, key);
    pthread_mutex_lock(&rebuild->making);
    bool ok = rebuild->bench || rebuild->complaint || make(harness, trial, rebuild, err);
    pthread_mutex_unlock(&rebuild->making);
    if (!ok)
        rebuild_release(harness, rebuild);
    return ok ? rebuild : NULL;
}

/* Each holds a netlist and a program, and the build cache can give it again. */
void rebuild_release(struct harness *harness, struct rebuild *rebuild)
{
    size_t spare = 2 * harness->bench->jobs + 2;
    pthread_mutex_lock(&harness->lock);
    rebuild->users--;
    for (size_t i = harness->rebuild_count; i-- > 0;) {
        if (!harness->rebuilds[i]->users && !spare)
            rebuild_free(take_out(harness, i));
        else if (!harness->rebuilds[i]->users)
            spare--;
    }
    pthread_mutex_unlock(&harness->lock);
}

bool rebuild_elaborate(const struct harness *harness, const struct depth_setting *changed,
                       size_t count, const uint64_t *values, struct netlist *netlist,
                       char **complaint, struct error *err)
{
    struct edits edits = start_edits(harness->bench);
    for (size_t i = 0; i < count; i++)
        design_edit(&harness->design, &changed[i], values[i], &edits);
    struct build_variant variant = {&edits, .tolerated = &harness->objections};
    struct build_outcome outcome = {0};
    bool ok = generator_apply(harness->bench, &edits, complaint, err) &&
              (*complaint || build_netlist(&(struct build_request){.config = harness->bench->config,
                                                                   .netlist = netlist,
                                                                   .variant = &variant,
                                                                   .outcome = &outcome},
                                           err));
    edits_free(&edits);
    if (!ok && outcome.is_refused)
        *complaint = first_complaint(err);
    return ok || outcome.is_refused;
}
