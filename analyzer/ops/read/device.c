#include "ops/read/device.h"

#include "base/input/input.h"
#include "base/number.h"

#include <jansson.h>
#include <math.h>

enum { LARGEST_FILE = 16 << 20, OPERATIONS_A_CYCLE_16_BIT = 8192 };

/* Some are numbers, and some numbers in strings. */
static double read_figure(const json_t *info, const char *name)
{
    const json_t *member = json_object_get(info, name);
    double figure = json_number_value(member);
    if (json_is_string(member) && !number_parse_real(json_string_value(member), &figure))
        return 0;
    return figure >= 1 && figure < 1e6 ? figure : 0;
}

bool device_read(const char *path, struct device *device, struct error *err)
{
    struct text content = {0};
    bool ok = input_read_text_file(path, LARGEST_FILE, &content, err);
    json_t *root = json_loadb(text_string(&content), content.length, 0, NULL);
    const json_t *info = json_array_get(json_object_get(root, "DeviceInfo"), 0);
    info = info ? info : root;
    *device = (struct device){read_figure(info, "ai_core_num"), read_figure(info, "aiv_num"),
                              read_figure(info, "aic_frequency")};
    json_decref(root);
    text_free(&content);
    if (ok && (device->cube_cores == 0 || device->megahertz == 0))
        return error_at(err, path, 0,
                        "it is not JSON with ai_core_num and aic_frequency; copy it again");
    return ok;
}

double device_peak(const struct device *device, unsigned bits)
{
    if (device->megahertz == 0 || (bits != 8 && bits != 16))
        return NAN;
    return device->cube_cores * device->megahertz * 1e6 * OPERATIONS_A_CYCLE_16_BIT * 16 / bits;
}
