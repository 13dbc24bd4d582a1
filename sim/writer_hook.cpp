// For a user's own test bench. After $fatal, $stop or a failed assertion Verilator aborts, which
// runs no exit handler, so it has to be told about the logs. This is not in the library, because
// it must be compiled against the bench's own Verilator.
extern "C" {
#include "fifo/gauge.h"
}
#include "writer.h"

#include "verilated.h"

namespace
{
void save_logs(void *)
{
    flowgauge_flush_logs();
}

// Only once a gauge opens: before main, Verilator's list of callbacks may not be made yet.
// Verilator drops the repeats.
void on_gauge(const char *, gauge_plan *)
{
    Verilated::addExitCb(save_logs, nullptr);
}

__attribute__((constructor)) void await_gauges()
{
    flowgauge_gauges.configure = on_gauge;
}
} // namespace
