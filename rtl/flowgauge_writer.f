// For Verilator's -F: the same modules, logging through libflowgauge_writer.
// See docs/reference/logs.md.
-DFLOWGAUGE
-F flowgauge.f
../sim/writer_hook.cpp
