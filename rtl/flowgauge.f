// The gauge, the probe and stream_fifo. Paths start at this file, as with Verilator's -F.
fifo_gauge.sv
fifo_probe.sv
stream_fifo.sv
