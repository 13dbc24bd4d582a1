/* An IPU report's JSON and CBOR profiles, debug.cbor and archive, which are told by content. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_write_parts(data, size, LIST_OF("graph.json", "execution.json", "app.json"));
    if (size % 4 == 0)
        fuzz_command(&command_ipu, LIST_OF(fuzz_folder(), "--tile", "1"));
    else
        fuzz_command(&command_ipu, LIST_OF(fuzz_folder()));
    return 0;
}
