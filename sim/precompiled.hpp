// What every design's code starts with. It is parsed once, for all designs.
#include "verilated.h"
#include "verilated_dpi.h"

#include <cstring>
