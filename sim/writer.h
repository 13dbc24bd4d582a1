/* The fast log writer, for a Verilator test bench of your own; installed as <flowgauge/writer.h>.
 * The gauges open, write and finish their logs by themselves, so most benches call nothing here.
 * Call these from the thread that evaluates the model. */
#ifndef FLOWGAUGE_WRITER_H
#define FLOWGAUGE_WRITER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns once every line logged so far is in its file. */
void flowgauge_flush_logs(void);

/* Before the first eval(): makes each log's buffers smaller, so that thousands are affordable. */
void flowgauge_expect_logs(size_t count);

#ifdef __cplusplus
}
#endif

#endif
