#include "ops/read/source_names.h"

#include "base/os/path.h"
#include "ops/read/call_file.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

static bool matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

const char *source_kind_name(enum source_kind kind)
{
    static const char *const names[] = {
        "kernel_details", "op_summary",      "calls",     "op_analysis_details",
        "op_statistic",   "step_trace_time", "info.json",
    };
    return names[kind];
}

bool name_gives_kind(const char *name, enum source_kind *kind)
{
    if (matches("info.json.+([0-9])", name)) {
        *kind = SOURCE_DEVICE;
        return true;
    }
    for (*kind = 0; *kind < SOURCE_DEVICE && name[0] != '~'; (*kind)++) {
        const char *found = strcasestr(name, source_kind_name(*kind));
        if (*kind != SOURCE_OTHER_CALLS && found &&
            (found == name || !isalpha((unsigned char)found[-1])))
            return true;
    }
    return false;
}

bool name_is_table(const char *name)
{
    return matches("*.[ct]sv?(.gz)", name);
}

int64_t name_number_after(const char *name, const char *word)
{
    int64_t number = ID_UNKNOWN;
    for (const char *at = name; (at = strcasestr(at, word)); at++) {
        const char *digits = at + strlen(word);
        digits += *digits == '_' || *digits == '-';
        size_t count = strspn(digits, DIGITS);
        if (count > 0 && count < 10 && (at == name || !isalpha((unsigned char)at[-1])))
            number = strtoll(digits, NULL, 10);
    }
    return number;
}

int64_t name_export_time(const char *name)
{
    for (; *(name += strcspn(name, DIGITS)); name += strspn(name, DIGITS))
        if (strspn(name, DIGITS) == sizeof "YYYYMMDDhhmmss" - 1)
            return strtoll(name, NULL, 10);
    return 0;
}

/* Replaces the folder by its parent if its name matches. */
static bool leave(char **folder, const char *pattern)
{
    if (!matches(pattern, path_name(*folder)))
        return false;
    char *parent = path_folder(*folder);
    free(*folder);
    *folder = parent;
    return true;
}

bool path_is_in_msprof_export(const char *path)
{
    return matches("*@(mindstudio_profiler_output|device_+([0-9])/summary)/+([!/])", path);
}

static bool is_framework_run(const char *folder)
{
    char *output = path_join(folder, "ASCEND_PROFILER_OUTPUT");
    bool found = path_is_folder(output) || matches("*_ascend_@(pt|ms)", folder);
    free(output);
    return found;
}

char *run_folder_of(const char *path)
{
    char *folder = path_folder(path);
    if (leave(&folder, "ASCEND_PROFILER_OUTPUT"))
        return folder;
    leave(&folder, "@(mindstudio_profiler_output|summary)");
    char *parent = path_folder(folder);
    if (matches("PROF_*", path_name(parent)))
        leave(&folder, "device_+([0-9])");
    free(parent);
    parent = path_folder(folder);
    if (is_framework_run(parent))
        leave(&folder, "PROF_*");
    free(parent);
    return folder;
}
