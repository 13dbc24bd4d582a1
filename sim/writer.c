#include "writer.h"

#include "fifo/gauge.h"
#include "fifo/log_file.h"

void flowgauge_flush_logs(void)
{
    for (size_t i = 0; i < flowgauge_gauges.count; i++)
        if (flowgauge_gauges.all[i]->log)
            log_file_flush(flowgauge_gauges.all[i]->log);
}

void flowgauge_expect_logs(size_t count)
{
    log_files_expect(count);
}
