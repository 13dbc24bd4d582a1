/* The conventions of Vitis HLS and Vivado HLS: block control, and the names of FIFOs. */
#ifndef RTL_VITIS_H
#define RTL_VITIS_H

#include <stdbool.h>
#include <stdint.h>

#define VITIS_CLOCK "ap_clk"
#define VITIS_START "ap_start"
#define VITIS_READY "ap_ready"
#define VITIS_CONTINUE "ap_continue"

/* Whether a FIFO of that name or module holds the tokens that start a process, and no data. */
bool vitis_is_start_token(const char *name);
/* The option of config_dataflow that sets the depth of a FIFO so named, if Vitis made it to pass a
 * scalar on; or NULL. A user's stream may have such a name too. */
const char *vitis_scalar_option(const char *instance);
/* From a module named like top_fifo_w16_d25_A: the depth, and the letter of its memory. */
bool vitis_parse_fifo_module(const char *module, uint64_t *depth, char *memory);
/* Whether Vitis would call the FIFO of the C++ variable `stream` so. An array of streams, and in
 * older releases a stream of structs, has several. */
bool vitis_is_fifo_of(const char *instance, const char *stream);
/* The likeliest such variable. The caller frees it. */
char *vitis_stream_name(const char *instance);

#endif
