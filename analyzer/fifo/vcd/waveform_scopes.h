/* Looks signals up in a waveform's scopes. */
#ifndef FIFO_VCD_WAVEFORM_SCOPES_H
#define FIFO_VCD_WAVEFORM_SCOPES_H

#include "fifo/vcd/vcd_header.h"

/* A vector, its bits one by one, or a struct's fields: lowest first. */
struct signal_parts {
    const struct vcd_variable **items; /* the caller frees the array */
    size_t count;
    uint64_t width;
};

/* Its own signals, its structs, and as "s_axis.tvalid" those of its interfaces. */
void scope_list_names(const struct vcd_header *header, const char *scope, struct strings *names);
/* In that scope or, failing that, in the nearest one above it. */
struct signal_parts scope_find(const struct vcd_header *header, const char *scope,
                               const char *name);

/* Cuts off its last part. False if there was none. */
bool scope_go_up(char *scope);
const char *scope_last_part(const char *scope);
/* Inside `scope`: the path below the top module, or the top's own name. */
const char *scope_below_top(const char *scope);
/* Whether its own name has "fifo" or "queue" in it, and it is not the top. */
bool scope_is_named_fifo(const char *scope);
/* Whether the pattern matches it, or what follows any of its dots. */
bool scope_matches(const char *pattern, const char *scope);
/* The caller frees it. */
char *scope_join(const char *scope, const char *name) NEVER_NULL;

#endif
