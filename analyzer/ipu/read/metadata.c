/* framework.json, app.json and profile_info.json, whose keys are their writers' own. */
#include "ipu/container/document.h"
#include "ipu/container/flatten.h"
#include "ipu/read/readers.h"

struct section {
    struct ipu_model *model;
    const char *name;
};

static void add_property(void *context, const char *path, const char *text)
{
    const struct section *section = context;
    ipu_add_property(section->model, section->name, path, text);
}

bool ipu_read_metadata(struct ipu_model *model, const struct ipu_file *file, const char *section,
                       struct error *err)
{
    struct document *document = document_open(file, err);
    if (!document)
        return false;
    json_t *value = document_value(document);
    flatten_json(value, add_property, &(struct section){model, section});
    json_decref(value);
    return document_close(document, err);
}
