/* Two FIFO logs and their graph, through the replay and the findings. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_write_parts(data, size, LIST_OF("a.log", "b.log", "graph.csv"));
    if (size % 4 == 0)
        fuzz_command(&command_report, LIST_OF(fuzz_folder(), "--from", "3", "--to", "90"));
    else
        fuzz_command(&command_report, LIST_OF(fuzz_folder(), "--timeline"));
    return 0;
}
