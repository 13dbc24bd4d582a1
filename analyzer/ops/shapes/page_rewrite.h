/* Replaces shapes with dimensions, in a page that has a table for each operator. */
#ifndef OPS_SHAPES_PAGE_REWRITE_H
#define OPS_SHAPES_PAGE_REWRITE_H

#include "base/error.h"
#include "base/index.h"
#include "base/text.h"

struct page_changes {
    const struct index *types;
    const struct index *shapes;         /* "<type> <shapes>" */
    const struct strings *replacements; /* for each of those */
};

/* Replaces the file, if a cell changes. The shapes stay in the page, as that cell's tooltip. */
bool page_rewrite(const char *path, const struct page_changes *changes, size_t *changed,
                  struct error *err);

#endif
