/* The files and environment variables that the design reads as it runs: through $readmem, $fopen or
 * its own C code. A search that finds one of them changed starts afresh. */
#ifndef SIM_DESIGN_INPUTS_H
#define SIM_DESIGN_INPUTS_H

#include <stdio.h>

/* Until then, what is opened is the harness's own. */
void design_inputs_start(void);
/* A record for each. */
void design_inputs_put(FILE *out);

#endif
