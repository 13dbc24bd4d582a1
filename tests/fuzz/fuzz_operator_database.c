/* The SQLite exports of the Ascend profiler. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_write_parts(data, size, LIST_OF("msprof_1.db", "analysis.db"));
    fuzz_command(&command_ops, LIST_OF(fuzz_folder()));
    fuzz_command(&command_trace, LIST_OF(fuzz_folder(), "--group-by", "OP Type"));
    return 0;
}
