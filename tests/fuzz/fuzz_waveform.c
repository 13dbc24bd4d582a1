/* A VCD file and its map. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_write_parts(data, size, LIST_OF("run.vcd", "map.ini"));
    fuzz_command(
        &command_report,
        LIST_OF(fuzz_path("run.vcd"), fuzz_has("map.ini") ? "--map" : NULL, fuzz_path("map.ini")));
    return 0;
}
