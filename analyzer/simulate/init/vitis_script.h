/* The script that calls a Vitis HLS kernel, from the register map in its RTL. */
#ifndef SIMULATE_INIT_VITIS_SCRIPT_H
#define SIMULATE_INIT_VITIS_SCRIPT_H

#include "simulate/stimulus/port_map.h"

/* Gives out the regions of a kernel's pointers. Set the first two members, and `has_pointer`. */
struct kernel {
    const struct netlist *netlist;
    const struct port_map *map; /* with its memories */
    bool *has_pointer;          /* for each bus: some argument leads to its addresses */
    size_t regions;
};

struct kernel_script {
    struct text steps; /* that set its arguments */
    struct text call;  /* that start it and wait for it; empty for a port with only arguments */
    size_t writes;
    struct strings guessed, unset; /* the names of its scalars, and of its arrays */
};

/* The instance with the registers behind that valid of the top, or INDEX_NONE. */
size_t vitis_find_registers(const struct netlist *netlist, struct bit_span valid);
/* The caller frees it. */
struct kernel_script vitis_script_make(struct kernel *kernel, size_t instance);
void kernel_script_free(struct kernel_script *script);
/* The address of a new region, if that variable is a pointer into a memory; otherwise 0. */
uint64_t kernel_place_pointer(struct kernel *kernel, size_t variable, const char *name);
/* More than 1 for what is named like a length or a dimension. */
uint64_t kernel_guess_scalar(const char *name, uint64_t width);

#endif
