// For Verilator's -F: the same modules, logging through libflowgauge_writer. See docs/logging.md.
-DFLOWGAUGE
-F flowgauge.f
../sim/writer_hook.cpp
