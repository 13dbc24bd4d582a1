/* The C++ streams behind the FIFOs of an HLS design, and the pragmas that set their depths. */
#ifndef SIMULATE_GENERATED_HLS_STREAMS_H
#define SIMULATE_GENERATED_HLS_STREAMS_H

#include "rtl/source/tokens.h"
#include "simulate/run/testbench.h"

/* #pragma HLS STREAM variable=NAME depth=N */
struct stream_pragma {
    char *variable;
    const struct source_file *file;
    const struct token *depth, *depth_end; /* its value; NULL if it has none */
};

/* The FIFOs that get one depth. Start tokens and scalars have no name in the source, and one option
 * of config_dataflow governs all of a kind. */
struct hls_stream {
    char *name;               /* NULL where it has an `option` */
    struct strings functions; /* that declare it */
    const char *option;
    bool is_in_source;
    size_t *gauges, gauge_count;
};

/* A zeroed struct is empty. */
struct hls_streams {
    const struct testbench *bench;
    struct source_files sources;
    struct stream_pragma *pragmas;
    struct hls_stream *items;
    size_t pragma_count, count;
    size_t *stream_of; /* each gauge's, or INDEX_NONE */
};

/* Of the gauges that follow Vitis's model, in a design from Vitis. Whatever happens, the caller
 * frees the result. */
bool hls_streams_find(struct hls_streams *streams, struct testbench *bench,
                      const struct strings *sources, struct error *err);
/* Whether it stands for a FIFO that Vitis made by itself. */
bool hls_streams_is_control(const struct hls_streams *streams, size_t gauge);
/* What that gauge is built with, where each asks for its own of `depths`. */
uint64_t hls_streams_depth(const struct hls_streams *streams, size_t gauge, const uint64_t *depths);
void hls_streams_free(struct hls_streams *streams);

#endif
