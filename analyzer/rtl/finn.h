/* FINN's conventions: the names of its FIFOs, loops and phases, and where it keeps files. */
#ifndef RTL_FINN_H
#define RTL_FINN_H

#include <stdbool.h>
#include <stddef.h>

/* Logs are <out>/debug/fifo_logs/<phase>/<scope>/<FIFO>_<suffix>.log. */
#define FINN_LOG_FOLDER "fifo_logs"
#define FINN_LOG_ROOT "debug/" FINN_LOG_FOLDER
#define FINN_LIVE_FOLDER "_live" /* in place of the phase, until the run has finished */
#define PHASE_UNBOUNDED "fifo_sizing"
#define PHASE_BOUNDED "stitched_ip_rtlsim"
#define FINN_MAIN_SCOPE "main"
#define FINN_SUFFIX_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789"
enum { FINN_SUFFIX_LENGTH = 8 };

/* ONNX models: a scope's own, in that folder beside its logs; the whole design's, from a phase. */
#define FINN_MODEL_FOLDER "intermediate_models"
#define FINN_SCOPE_MODEL "pre_fifosim.onnx"
#define FINN_STITCHED_MODEL_NAME "step_create_stitched_ip.onnx"
#define FINN_STITCHED_MODEL "../../../" FINN_MODEL_FOLDER "/" FINN_STITCHED_MODEL_NAME

/* A stitched IP. */
#define FINN_STITCHED_FOLDER "stitched_ip"
#define FINN_SOURCE_LIST "all_verilog_srcs.txt"
#define FINN_TOP "finn_design_wrapper"
#define FINN_DESIGN_INSTANCE "finn_design_i"

#define FINN_FIFO_TYPE "StreamingFIFO"
#define FINN_SIMULATION_DEFINE "FINN_SIMULATION" /* makes its FIFO wrapper use a gauge */
enum { FINN_LEAST_DEPTH = 2 };

/* The length of the "FINNLoop_<n>" that starts a name and is followed by '_' or its end, or 0. */
size_t finn_loop_length(const char *name);
/* The loop that a FIFO of that name is in, or the main scope. The caller frees it. */
char *finn_scope_of(const char *name);
/* Whether it ends in StreamingFIFO_rtl_<n>. */
bool finn_is_fifo_name(const char *name);
/* Whether it could be a FIFO's key in a folding configuration. */
bool finn_is_fifo_key(const char *key);
/* FINNLoop_0_<node> is the key FINNLoop_0_body_FINNLoop_0_<node>; or, in a model whose nodes do not
 * repeat their loop's name, FINNLoop_0_body_<node>. The caller frees it. */
char *finn_folding_key(const char *name, bool repeats_loop);
/* For a piece such as StreamingFIFO_rtl_3_1, the length of the name that was split; otherwise 0. */
size_t finn_unsplit_length(const char *name);
/* The FIFO node that an instance path below a stitched IP's top is in, or NULL. The caller frees
 * it. */
char *finn_node_name(const char *path);
/* The length of a log's name without its suffix; 0 if it does not end like one. */
size_t finn_unsuffixed_length(const char *name);
/* Cuts the .inst.fifo or .fifo that FINN's wrappers add to an instance path. */
void finn_cut_wrapper_levels(char *path);

#endif
