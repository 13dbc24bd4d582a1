#include "rtl/families/models.h"

#include "rtl/families/family.h"
#include "rtl/legality/objections.h"

#include <stdlib.h>
#include <string.h>

static bool is_model(const struct netlist *netlist, size_t instance)
{
    const char *file = netlist->modules[netlist->instances[instance].module].place.file;
    char *ending = mem_format("/rtl/models/%s.sv", netlist_module_name(netlist, instance));
    bool is = family_of(netlist, instance)->modules && string_ends_with(file, ending);
    free(ending);
    return is;
}

/* A model says "must" of what it refuses, and "should" of what it only advises against. */
static bool check_instance(const struct netlist *netlist, size_t instance,
                           const struct objections *objections, struct error *err)
{
    const struct netlist_instance *model = &netlist->instances[instance];
    for (size_t i = 0; i < objections->keys.count; i++) {
        const char *subject = objections->keys.keys[i].bytes,
                   *words = strstr(objections->messages.items[i], " says \"");
        if (string_starts_with(subject, model->path) &&
            strchr(".\n", subject[strlen(model->path)]) && words && strstr(words, " must "))
            return error_at(
                err, model->place.file, model->place.line,
                "the design lacks %s, and our model of that%s. Change the parameter, or "
                "add the vendor's own file to 'sources'",
                netlist_module_name(netlist, instance), words);
    }
    return true;
}

bool models_check(const struct netlist *netlist, struct error *err)
{
    struct objections objections = {0};
    bool ok = true, has_listened = false;
    for (size_t i = 0; ok && i < netlist->instance_count; i++) {
        if (!is_model(netlist, i))
            continue;
        if (!has_listened)
            objections_from_guards(&objections, netlist);
        has_listened = true;
        ok = check_instance(netlist, i, &objections, err);
    }
    objections_free(&objections);
    return ok;
}

bool models_run_in(const struct netlist *netlist, size_t instance)
{
    for (size_t i = 0; i < netlist->instance_count; i++) {
        const char *file = netlist->modules[netlist->instances[i].module].place.file;
        if (!is_model(netlist, i) && !string_ends_with(file, "/rtl/models/" FINN_FIFO_MODEL) &&
            !string_ends_with(file, "/rtl/models/" VIVADO_FIFO_MODEL))
            continue;
        for (size_t above = i; above != INDEX_NONE; above = netlist->instances[above].parent)
            if (above == instance)
                return true;
    }
    return false;
}

void models_list(const struct netlist *netlist, struct strings *names)
{
    for (size_t i = 0; i < netlist->instance_count; i++)
        if (is_model(netlist, i) && !strings_contain(names, netlist_module_name(netlist, i)))
            strings_add(names, netlist_module_name(netlist, i));
}
