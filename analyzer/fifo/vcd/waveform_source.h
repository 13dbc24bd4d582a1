/* A waveform's text: a VCD file, gzipped or not, or an FST file through GTKWave's fst2vcd. */
#ifndef FIFO_VCD_WAVEFORM_SOURCE_H
#define FIFO_VCD_WAVEFORM_SOURCE_H

#include "base/input/input.h"

/* By its content or, for a pipe, by its name. */
bool is_waveform(const char *path);

struct waveform_source {
    struct input *input;
    struct converter *converter; /* or NULL */
};

/* Whatever happens, the caller closes the source. */
bool waveform_source_open(struct waveform_source *source, const char *path, struct error *err);
/* False, with `err`, if the converter failed: that explains any failure to read what it gave. */
bool waveform_source_close(struct waveform_source *source, struct error *err);

#endif
