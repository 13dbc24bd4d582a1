#include "simulate/trial/traffic_list.h"

#include "base/memory.h"

#include <stdlib.h>

struct table *traffic_list_report(const struct traffic_list *list, struct report *report)
{
    static const struct column columns[] = {
        {.name = "name"},
        {.name = "kind", .detail = true},
        {.name = "stimulus"},
        {.name = "stated",
         .heading = "set by you",
         .help = "Whether the configuration gives its packet lengths, its stalls or its tied "
                 "value; if not, this is flowgauge's default"},
        {.name = "traffic", .style = STYLE_PROSE},
    };
    struct table *table = REPORT_ADD_TABLE(report, "traffic", "Traffic", columns, 8);
    for (const struct traffic_item *item = list->items; item < list->items + list->count; item++)
        TABLE_ADD_ROW(table, NULL, value_text(item->name), value_text(item->kind),
                      value_if(item->stimulus[0], value_text(item->stimulus)),
                      value_bool(item->is_stated), value_text(item->words));
    return table;
}

void traffic_list_free(struct traffic_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].words);
    free(list->items);
}
