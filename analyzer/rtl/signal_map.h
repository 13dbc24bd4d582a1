/* What a user has said of a design's signals. config/fifo_sections.h reads it from a file. */
#ifndef RTL_SIGNAL_MAP_H
#define RTL_SIGNAL_MAP_H

#include "rtl/fifo_ports.h"

#include <stdint.h>

struct map_section {
    char *name; /* may be a pattern */
    bool is_stream;
    struct fifo_ports ports; /* a stream's valid and ready are those of the input */
    uint64_t period;         /* of the clock, in a waveform that has none; or 0 */
    const char *width;       /* of the payload, for a probe; or NULL */
    const char *origin;      /* for messages */
    uint64_t line;
};

struct signal_map {
    struct map_section *sections;
    size_t section_count;
    struct fifo_ports timing; /* the clock and reset of scopes that have none */
};

#endif
