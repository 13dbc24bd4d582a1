/* A design that is built, wired and ready to run, with a folder to work in. */
#ifndef SIMULATE_RUN_TESTBENCH_H
#define SIMULATE_RUN_TESTBENCH_H

#include "base/progress.h"
#include "fifo/graph/graph.h"
#include "fifo/sizing/fifo_model.h"
#include "simulate/build/build.h"
#include "simulate/build/replaced_fifos.h"
#include "simulate/build/residents.h"
#include "simulate/run/run_result.h"
#include "simulate/stimulus/stimulus.h"

#include <stdatomic.h>

enum fifo_mode {
    FIFO_SIZED,   /* a gauge whose depth we choose */
    FIFO_FIXED,   /* a gauge whose depth its [gauge] section gives */
    FIFO_WATCHED, /* a FIFO of the design's own, under a probe: in a list of depths it has 0 */
};

struct bench_gauge {
    char *path;
    char *name;      /* distinct within the design */
    char *file_stem; /* of its log */
    char *long_name; /* its path below the top, if that is not its name and may stand for it; or
                        NULL */
    uint64_t width, latency;
    uint64_t built_capacity; /* its DEPTH parameter, or what a probe showed */
    struct gauge_settings settings;
    struct fifo_model model;
    bool is_modelled; /* it is simulated as that model, and not only costed */
    struct built_fifo
        timing;          /* then, the shallowest FIFO with the latency that it has in every run */
    bool is_replacement; /* for the body of a generated FIFO */
    struct built_fifo as_generated; /* that FIFO */
    bool is_output; /* its words stand for the design's, which has no output stream */
    enum fifo_mode mode;
    size_t instance; /* in the netlist: the gauge, a probe put in by hand, or the FIFO that a
                        section names; INDEX_NONE if it is not found there */
    const struct fifo_ports *ports; /* of that FIFO; otherwise NULL */
    bool may_have_two_sides;        /* which only the harness's own writer can log */
    atomic_bool is_one_to_one; /* a run showed that, although its widths differ by a whole factor */
    bool may_wait_for_room;    /* its writer heeds more than ready, of the gauge `awaited` */
    size_t awaited;            /* itself, or one further on */
    bool only_returns_credits; /* to such a writer: nothing reads its data */
    bool is_empty_read;        /* by the design, of a FIFO that has one */
    bool is_ready_unread;      /* by the design */
    bool may_follow_depth; /* so its writer may go by credits or a level, which no rebuild has tried
                            */
};

struct testbench {
    const struct config *config;
    const char *folder;
    size_t jobs;
    const struct progress *progress;
    struct strings launcher;
    bool replaces_generated; /* FIFOs by gauges, which take any depth */

    struct replaced_fifos replaced;
    char *scratch, *simulator, *workdir;
    struct build_outcome build;
    struct netlist netlist;
    struct text lint;
    struct probed_modules probed;
    struct ports ports;
    struct port_map port_map;
    struct stimuli stimuli;
    struct bench_gauge *gauges;
    size_t gauge_count;

    struct graph graph;         /* with a link for each gauge, in their order */
    char *why_unknown;          /* of the first end that the RTL does not show, or NULL */
    bool checks_random_words;   /* so that other depths draw others, and they are not compared */
    uint64_t first_input_cycle; /* sources wait for the design's own reset */

    struct residents residents;
    atomic_size_t runs, cycles, builds, files; /* the last numbers the files in `scratch` */
    struct testbench *original; /* of a variant, which counts there and borrows its stimuli */
};

/* The caller sets the first group of members, and holds the folder's lock. Whatever happens, it
 * closes the testbench. */
bool testbench_open(struct testbench *bench, struct error *err);
/* For a design that the user's own bench runs: its netlist and FIFOs if it has [design], and no
 * simulator. */
bool testbench_survey(struct testbench *bench, struct error *err);
/* The same design with some edits, and the same FIFOs and streams in the same order. */
bool testbench_open_variant(struct testbench *bench, struct testbench *original,
                            const struct build_variant *variant, struct error *err);
void testbench_close(struct testbench *bench);

/* How many take their depth from the run: all but the watched. */
size_t testbench_count_gauges(const struct testbench *bench);
/* The instance of our stream_fifo that holds that gauge, or INDEX_NONE. */
size_t testbench_stream_fifo(const struct testbench *bench, size_t gauge);
/* For each instance, the gauge whose FIFO it is or lies in, or INDEX_NONE. The caller frees it. */
size_t *testbench_gauges_by_instance(const struct testbench *bench) NEVER_NULL;
/* One of its four handshake signals. False if that netlist, of any variant, does not show it. */
bool testbench_find_pin(const struct testbench *bench, const struct netlist *netlist, size_t gauge,
                        enum pin pin, struct bit_span *span);
bool testbench_has_sources(const struct testbench *bench);
bool testbench_has_sinks(const struct testbench *bench);
/* The cycle of the last output word, plus 1. */
uint64_t testbench_cycles(const struct testbench *bench, const struct run_result *result);
/* Adds its FIFOs and units to an empty graph. `depths` may be NULL. */
void testbench_copy_graph(const struct testbench *bench, const uint64_t *depths,
                          struct graph *graph);
/* Where the graph came from the RTL: attaches it as graph.csv, and notes what it does not show. */
void testbench_report_graph(const struct testbench *bench, const uint64_t *depths,
                            struct report *report);

/* For testbench.c: names the gauges that the simulator listed, and makes the graph. */
bool testbench_add_gauges(struct testbench *bench, const struct run_result *listing,
                          struct error *err);
bool testbench_make_graph(struct testbench *bench, const struct run_result *listing,
                          struct error *err);

#endif
