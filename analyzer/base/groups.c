#include "base/groups.h"

size_t *groups_new(size_t count)
{
    size_t *groups = mem_alloc(count, sizeof *groups);
    for (size_t i = 0; i < count; i++)
        groups[i] = i;
    return groups;
}

size_t groups_find(size_t *groups, size_t number)
{
    while (groups[number] != number) {
        groups[number] = groups[groups[number]];
        number = groups[number];
    }
    return number;
}

void groups_join(size_t *groups, size_t one, size_t other)
{
    one = groups_find(groups, one);
    other = groups_find(groups, other);
    groups[MAX(one, other)] = MIN(one, other);
}
