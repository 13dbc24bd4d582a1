#include "fifo/sizing/depths_package.h"

#include "base/utf8.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

/* In capitals, with an underscore for what a name cannot hold, and a number if that is taken. */
static const char *unique_identifier(struct index *taken, const char *name)
{
    char *plain = mem_format("%s%s", isalpha((unsigned char)name[0]) ? "" : "FIFO_", name);
    for (char *at = plain; *at; at++)
        *at = (char)(isalnum((unsigned char)*at) ? toupper((unsigned char)*at) : '_');
    char *candidate = mem_strdup(plain);
    for (size_t number = 2; index_find(taken, candidate) != INDEX_NONE; number++) {
        free(candidate);
        candidate = mem_format("%s_%zu", plain, number);
    }
    size_t added = index_add(taken, candidate);
    free(candidate);
    free(plain);
    return taken->keys[added].bytes;
}

void depths_package_attach(const struct sizing *sizing, struct report *report)
{
    struct text package = {0};
    struct index taken = {0};
    if (sizing->is_unverified)
        text_append(&package,
                    "// NOT VERIFIED: report.html says why these depths cannot be trusted.\n");
    text_format(
        &package,
        "// Written by flowgauge %s. A DEPTH is in words; a PARAMETER is as your own FIFO counts.\n"
        "/* verilator lint_off UNUSEDPARAM */\n/* verilator lint_off TIMESCALEMOD */\npackage "
        "fifo_depths_pkg;\n",
        report->command);
    for (const struct sized_fifo *fifo = sizing->fifos; fifo < sizing->fifos + sizing->count;
         fifo++) {
        const char *identifier = unique_identifier(&taken, fifo->name);
        const struct parameter_rule *rule = &fifo->rule;
        if (!fifo->depth)
            continue;
        text_format(&package, "  localparam int %s_DEPTH = %" PRIu64 ";  // FIFO ", identifier,
                    fifo->depth);
        utf8_append_printable(&package, fifo->name);
        text_format(&package, "%s%s.\n", fifo->caveat ? ": " : "",
                    fifo->caveat ? fifo->caveat : "");
        if ((fifo->built_value || rule->counts_bytes || rule->power_of_two || rule->least > 1 ||
             rule->multiple > 1) &&
            sized_parameter(fifo))
            text_format(&package, "  localparam int %s_PARAMETER = %" PRIu64 ";\n", identifier,
                        sized_parameter(fifo));
    }
    text_append(
        &package,
        "endpackage\n/* verilator lint_on TIMESCALEMOD */\n/* verilator lint_on UNUSEDPARAM */\n");
    report_attach_text(report, DEPTHS_PACKAGE_FILE, package.data);
    text_free(&package);
    index_free(&taken);
}
