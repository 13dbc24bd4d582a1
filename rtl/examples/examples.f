// Both examples. Paths start at this file, as with Verilator's -F.
example_pkg.sv
example_fifo.sv
affine_unit.sv
centre_unit.sv
residual_graph.sv
residual.sv
frame_loop.sv
looped.sv
