#include "ops/read/pipes.h"

#define PIPE(name, other_names) name, name "_ratio", name "_ratio" other_names
#define ON_310(pipe) "|" pipe "_ratio|" pipe "_exe_ratio"

static const char LESS_SCALAR_WORK[] =
    "A call this long is not start-up: the kernel probably loops over elements or indices in "
    "scalar code. Vectorise that loop, or use another operator, layout or data type.";
static const char FEWER_STORES[] =
    "Write less: fuse it with the operator that reads its result, or use a narrower type.";

const struct pipe_kind pipe_kinds[PIPE_COUNT] = {
    [PIPE_MAC] = {PIPE("aic_mac", "|aic_cube_ratio" ON_310("mac")), "the cube unit",
                  "Only less arithmetic helps: try a narrower data type, or quantise."},
    [PIPE_CUBE_SCALAR] = {PIPE("aic_scalar", "|aic_saclar_ratio" ON_310("scalar") ON_310("saclar")),
                          "scalar work on the cube core", LESS_SCALAR_WORK},
    [PIPE_MTE1] = {PIPE("aic_mte1", ON_310("mte1")), "moves from L1 to L0",
                   "Try larger tiles, or store the operands so that no transpose is needed."},
    [PIPE_CUBE_MTE2] = {PIPE("aic_mte2", ON_310("mte2")), "loads from memory",
                        "Load less for each result: use larger batches, narrower weights, or "
                        "weights in FRACTAL_NZ."},
    [PIPE_FIXPIPE] = {PIPE("aic_fixpipe", ON_310("fixpipe")), "the cube's results going out",
                      "Use a narrower output type, or align the output's rows to 512 bytes."},
    [PIPE_VEC] = {PIPE("aiv_vec", ON_310("vec")), "the vector unit",
                  "Do less arithmetic: use a 16-bit type, drop casts, or use a fused operator."},
    [PIPE_VECTOR_SCALAR] = {PIPE("aiv_scalar", "|aiv_saclar_ratio"),
                            "scalar work on the vector core", LESS_SCALAR_WORK},
    [PIPE_VECTOR_MTE2] =
        {PIPE("aiv_mte2", ""), "loads from memory",
         "Read less: fuse it with the operator that makes its input, or use a narrower type."},
    [PIPE_VECTOR_MTE3] = {PIPE("aiv_mte3", ON_310("mte3")), "stores to memory", FEWER_STORES},
    [PIPE_CUBE_MTE3] = {PIPE("aic_mte3", ""), "stores to memory", FEWER_STORES},
};
