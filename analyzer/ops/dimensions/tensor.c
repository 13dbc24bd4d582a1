#include "ops/dimensions/tensor.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* The slot's text runs to the next ';'. A slot past the end is empty. */
static const char *find_slot(const char *list, size_t slot)
{
    for (; list && slot > 0; slot--) {
        list = strchr(list, ';');
        list = list ? list + 1 : NULL;
    }
    return list ? list : "";
}

static bool slot_mentions(const char *slot, const char *word)
{
    const char *found = strcasestr(slot, word);
    return found && found < slot + strcspn(slot, ";");
}

static bool read_axes(const char *at, struct tensor *tensor)
{
    int64_t elements = 1;
    for (at += strspn(at, " "); *at && *at != ';'; at += strspn(at, " ")) {
        size_t digits = strspn(at, "0123456789");
        if (digits == 0 || digits > 18 || tensor->rank == TENSOR_MOST_AXES)
            return false;
        int64_t size = tensor->axes[tensor->rank++] = strtoll(at, NULL, 10);
        if (__builtin_mul_overflow(elements, MAX(size, 1), &elements))
            return false;
        at += digits + strspn(at + digits, " ");
        if (*at && *at != ',' && *at != ';')
            return false;
        at += *at == ',';
    }
    return true;
}

bool tensor_at(const struct tensor_list *list, size_t slot, struct tensor *tensor)
{
    const char *format = find_slot(list->formats, slot), *type = find_slot(list->types, slot);
    *tensor = (struct tensor){0};
    if (*format && *format != ';')
        tensor->packing = slot_mentions(format, "FRACTAL_NZ") ? PACKING_NZ : PACKING_PLAIN;
    if (slot_mentions(type, "INT8") || slot_mentions(type, "FLOAT8"))
        tensor->bits = 8;
    else if (slot_mentions(type, "16"))
        tensor->bits = 16;
    return read_axes(find_slot(list->shapes, slot), tensor);
}

bool tensor_format_has(const struct tensor_list *list, size_t slot, const char *word)
{
    return slot_mentions(find_slot(list->formats, slot), word);
}

int64_t tensor_product(const struct tensor *tensor, size_t first, size_t end)
{
    int64_t product = 1;
    for (size_t i = first; i < end; i++)
        product *= tensor->axes[i];
    return product;
}
