/* The files of an Ascend profile, through the shape rules, and a page whose shapes are rewritten.
 */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_write_parts(data, size,
                     LIST_OF("kernel_details.csv", "op_summary_1.csv", "op_statistic_1.csv",
                             "step_trace_time.csv", "info.json.0", "page.html",
                             "op_analysis_details.csv", "profiler_metadata.json", "OpBasicInfo.csv",
                             "PipeUtilization.csv"));
    fuzz_command(&command_ops, LIST_OF(fuzz_folder(), size % 4 ? NULL : "--steps", "1.."));
    fuzz_command(&command_shapes,
                 LIST_OF(fuzz_folder(), "--op", "all", fuzz_has("page.html") ? "--html-file" : NULL,
                         fuzz_path("page.html")));
    return 0;
}
