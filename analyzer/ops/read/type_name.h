/* At level 0 the profiler records no types, but it builds each call's name from its type. */
#ifndef OPS_READ_TYPE_NAME_H
#define OPS_READ_TYPE_NAME_H

#include "base/text.h"

/* Replaces `type`. A name of no known form is its own type. */
void type_from_name(const char *name, struct text *type);

#endif
