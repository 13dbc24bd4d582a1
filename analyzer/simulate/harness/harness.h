/* The backend that builds a design with Verilator and drives it with sim/. */
#ifndef SIMULATE_HARNESS_HARNESS_H
#define SIMULATE_HARNESS_HARNESS_H

#include "fifo/sizing/folding.h"
#include "simulate/design/hls_streams.h"
#include "simulate/run/run_spec.h"
#include "simulate/trial/backend.h"

#include <pthread.h>

/* The design with some edits. */
struct rebuild {
    struct testbench *bench; /* the original where nothing differs; NULL if it was refused */
    char *complaint;         /* then, why */
    uint64_t key;
    size_t users;
    pthread_mutex_t making;
};

struct harness {
    /* The caller sets these. */
    struct testbench *bench; /* of the sources as they are */
    const struct goal *goal;
    struct folding *folding; /* optional */
    const struct strings *hls_sources;

    struct design design;
    struct backend backend;
    struct hls_streams streams;

    struct objections objections; /* to the design as written */
    struct source_files files;
    struct token **numbers; /* that patterns found where Verilog has none */
    size_t number_count;
    struct strings sources; /* what the answer rests on, and must not change under it */
    uint64_t sources_digest;
    atomic_size_t trial_cycles; /* about, over all stimuli; 0 until a reference has run */

    pthread_mutex_t lock;
    struct rebuild **rebuilds; /* the last used comes last */
    size_t rebuild_count;
    uint64_t generation; /* of the gauges' models, which each rebuild copies */
};

/* Finds the design's settings. Whatever happens, the caller closes it, after its answer. */
bool harness_open(struct harness *harness, struct error *err);
/* The same with no backend, for a testbench that was only surveyed. */
bool harness_open_design(struct harness *harness, struct error *err);
void harness_close(struct harness *harness);

/* settings_finder.c */
bool harness_find_settings(struct harness *harness, struct error *err);
/* setting_limits.c */
void harness_limit_settings(struct harness *harness);
/* stream_finder.c: of the gauges that follow Vitis's model, in a design from Vitis. */
bool harness_find_streams(struct harness *harness, struct error *err);

/* rebuild.c: what that trial runs on. NULL on failure; otherwise the caller releases it. */
struct rebuild *rebuild_get(struct harness *harness, const struct trial *trial, struct error *err);
void rebuild_release(struct harness *harness, struct rebuild *rebuild);
void rebuild_free(struct rebuild *rebuild);
/* Only a netlist, which the caller frees. If a value is illegal, *complaint is set, and the
 * caller frees that; the netlist is empty if it did not even elaborate. */
bool rebuild_elaborate(const struct harness *harness, const struct depth_setting *changed,
                       size_t count, const uint64_t *values, struct netlist *netlist,
                       char **complaint, struct error *err);
/* Whether a stand-in says anything of that FIFO: it must have a ready that its writer heeds. */
bool rebuild_can_stand_in(struct harness *harness, size_t gauge);

/* harness_run.c: an outcome's detail, and the backend's functions on it. */
struct harness_run {
    struct rebuild *rebuild;
    uint64_t *depths;
    struct stimulus derived; /* zeroed for a run of a stimulus as it is */
    struct run_spec spec;
    struct run_result result;
    uint64_t inputs_digest;           /* of the files that a reference read */
    const struct harness_run *blamed; /* another, which this one showed to have failed */
};
bool harness_run(void *self, const struct trial *trial, struct outcome *outcome, struct error *err);
void harness_forget(void *self, void *detail);
uint64_t harness_digest_sources(const struct harness *harness);
/* False if one has changed. */
bool harness_check_sources(const struct harness *harness, struct error *err);
/* Gives the level the entries and the memory that the FIFO has in that netlist. */
void fifo_note_memory(const struct testbench *bench, size_t gauge, const struct netlist *netlist,
                      struct fifo_level *level);

#endif
