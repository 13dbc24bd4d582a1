/* Disjoint sets of the numbers below some count. A set's leader is its lowest number. */
#ifndef BASE_GROUPS_H
#define BASE_GROUPS_H

#include "base/memory.h"

/* Each number starts alone. The caller frees the result. */
size_t *groups_new(size_t count) NEVER_NULL;
size_t groups_find(size_t *groups, size_t number);
void groups_join(size_t *groups, size_t one, size_t other);

#endif
