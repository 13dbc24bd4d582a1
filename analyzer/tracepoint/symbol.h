/* The name of the function at an address. */
#ifndef TRACEPOINT_SYMBOL_H
#define TRACEPOINT_SYMBOL_H

/* From the symbol table of its file, demangled; without one, like "program+0x1139". The caller
 * frees it. NULL when memory runs out. */
char *tracepoint_symbol_name(const void *address);

#endif
