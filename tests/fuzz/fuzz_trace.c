/* Trace Event JSON, and a baseline, which is another trace or a saved report. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *trace = fuzz_path("trace.json");
    fuzz_write_parts(data, size, LIST_OF("trace.json", "baseline.json"));
    if (fuzz_has("baseline.json"))
        fuzz_command(&command_trace, LIST_OF(trace, "--baseline", fuzz_path("baseline.json")));
    else if (size % 4 == 0)
        fuzz_command(&command_trace,
                     LIST_OF(trace, "--from", "10", "--to", "1ms", "--name", "*o*"));
    else if (size % 4 == 1)
        fuzz_command(&command_trace, LIST_OF(trace, "--group-by", "args.n", "--top-n", "2"));
    else if (size % 4 == 2)
        fuzz_command(&command_trace, LIST_OF(trace, trace));
    else
        fuzz_command(&command_trace, LIST_OF(trace));
    return 0;
}
