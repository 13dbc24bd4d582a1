#include "simulate/build/elaborate.h"

#include "base/os/path.h"
#include "rtl/pin_names.h"
#include "simulate/build/verilator.h"

#include <stdlib.h>
#include <string.h>

/* With -O0 it leaves each signal and assignment as it was written. */
static bool run(const struct strings *arguments, const char *folder, const char *path, bool as_json,
                const char *log_path, struct error *err)
{
    struct strings argv = {0};
    for (size_t i = 0; i < arguments->count; i++)
        strings_add(&argv, arguments->items[i]);
    strings_split(&argv, "-O0 -Wno-lint -Wno-style --Mdir", " ");
    strings_adopt(&argv, path_folder(path));
    strings_split(&argv, as_json ? "--json-only --json-only-output" : "--xml-only --xml-output",
                  " ");
    strings_add(&argv, path);
    if (as_json) {
        strings_add(&argv, "--json-only-meta-output");
        strings_adopt(&argv, mem_format("%s" NETLIST_FILES_SUFFIX, path));
    }
    bool ok = verilator_run_step(&argv, folder, log_path, NULL, err);
    strings_free(&argv);
    return ok;
}

/* The one that the message is about, or NULL. The caller frees it. */
static char *vendor_module(const char *message)
{
    static const char missing[] = "Cannot find file containing module: '",
                      vendors[] =
                          "^(xpm_|axis_[a-z_]+_v[0-9]|dsp[0-9]|ramb[0-9]|uram[0-9]|srlc?[0-9]|"
                          "lut[1-6]|carry[48]|lookahead8|fd[rscp]e$)";
    const char *at = strstr(message, missing);
    if (!at)
        return NULL;
    at += strlen(missing);
    char *name = mem_strndup(at, strcspn(at, "'"));
    if (pin_name_matches(vendors, name))
        return name;
    free(name);
    return NULL;
}

/* Keeps the first error, and the last line, which names the log. */
static void explain_vendor_module(struct error *err)
{
    char *name = vendor_module(err->message);
    const char *first = strstr(err->message, "%Error"), *last_line = strrchr(err->message, '\n');
    if (name && first && last_line)
        error_set(err,
                  "%.*s\nThe design needs %s, one of Vivado's own modules, which no generated "
                  "folder holds. Add its simulation model, from data/verilog/src/unisims or "
                  "data/ip/xpm in Vivado's folder, to 'sources'.%s",
                  (int)(first + strcspn(first, "\n") - err->message), err->message, name,
                  last_line);
    free(name);
}

bool elaborate(const struct strings *arguments, const char *folder, const char *path,
               const char *log_path, struct error *err)
{
    char *output_folder = path_folder(path);
    bool ok = path_remove_tree(path, err) &&
              (run(arguments, folder, path, true, log_path, err) ||
               (strstr(err->message, "Invalid option: --json-only") &&
                run(arguments, folder, path, false, log_path, err))) &&
              verilator_check_made("Verilator", output_folder, path_name(path), err);
    if (!ok)
        explain_vendor_module(err);
    free(output_folder);
    return ok;
}
