/* A graph, as CSV or ONNX, against one fixed log. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char log[] = "1 0 0\n1 1 1\n2 0 2\n3 0 3\n2 1 6\n"
                              "# [f] Cycles: 200; MaxFill: 2; Transactions: in=3 out=2\n";
    fuzz_command(&command_report,
                 LIST_OF(fuzz_write("StreamingFIFO_rtl_1.log", log, sizeof log - 1), "--graph",
                         fuzz_write("graph", data, size)));
    return 0;
}
