#include "simulate/generated/hls_files.h"

#include "simulate/resize/edits.h"
#include "simulate/resize/patch.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { NAMES_LISTED = 20 };

static const char UNVERIFIED[] =
    "NOT VERIFIED: report.html says why these depths cannot be trusted.";

struct answer {
    const struct hls_streams *streams;
    const uint64_t *depths;
    bool is_verified;
};

static uint64_t depth_of(const struct answer *answer, const struct hls_stream *stream)
{
    return hls_streams_depth(answer->streams, stream->gauges[0], answer->depths);
}

/* 0 if it is not known. */
static uint64_t old_depth_of(const struct answer *answer, const struct hls_stream *stream)
{
    return answer->streams->bench->gauges[stream->gauges[0]].built_capacity;
}

/* The least that all FIFOs of an option must have, or 0 if none has to grow. */
static uint64_t option_depth(const struct answer *answer, const struct hls_stream *stream)
{
    uint64_t depth = 0;
    for (const size_t *gauge = stream->gauges; gauge < stream->gauges + stream->gauge_count;
         gauge++)
        if (answer->depths[*gauge] > answer->streams->bench->gauges[*gauge].built_capacity)
            depth = MAX(depth, answer->depths[*gauge]);
    return depth;
}

/* An escaped Verilog name may hold any sign. */
static void append_tcl_word(struct text *out, const char *word)
{
    text_append(out, " ");
    for (; *word; word++)
        text_format(out, "%s%c", strchr(" \"$;[\\]{}", *word) ? "\\" : "", *word);
}

static void attach_directives(const struct answer *answer, struct report *report)
{
    const struct hls_streams *streams = answer->streams;
    struct text tcl = {0};
    if (!answer->is_verified)
        text_format(&tcl, "# %s\n", UNVERIFIED);
    text_append(&tcl,
                "# From flowgauge. Source it after open_solution, and before csynth_design.\n");
    for (const struct hls_stream *stream = streams->items; stream < streams->items + streams->count;
         stream++) {
        for (size_t i = 0; i < stream->functions.count; i++) {
            text_format(&tcl, "set_directive_stream -depth %" PRIu64, depth_of(answer, stream));
            append_tcl_word(&tcl, stream->functions.items[i]);
            append_tcl_word(&tcl, stream->name);
            text_append(&tcl, "\n");
        }
        if (stream->option && option_depth(answer, stream)) {
            text_format(&tcl, "config_dataflow -%s %" PRIu64 "\n", stream->option,
                        option_depth(answer, stream));
            report_add_note(
                report,
                "FIFOs that Vitis made by itself limit the rate. No pragma deepens them, so add "
                "config_dataflow -%s from stream_depths.tcl to your script.",
                stream->option);
        }
    }
    report_attach_text(report, "stream_depths.tcl", tcl.data);
    text_free(&tcl);
}

/* In hls4ml's form. */
static void attach_json(const struct answer *answer, struct report *report)
{
    const struct hls_streams *streams = answer->streams;
    json_t *root = json_object();
    for (const struct hls_stream *stream = streams->items; stream < streams->items + streams->count;
         stream++) {
        if (!stream->name)
            continue;
        uint64_t old = old_depth_of(answer, stream);
        json_t *entry =
            json_pack("{s:o,s:I}", "initial", old ? json_integer((json_int_t)old) : json_null(),
                      "optimized", (json_int_t)depth_of(answer, stream));
        if (!answer->is_verified)
            json_object_set_new(entry, "caveat", json_string("not_verified"));
        char *key = json_object_get(root, stream->name)
                        ? mem_format("%s/%s", stream->functions.items[0], stream->name)
                        : mem_strdup(stream->name);
        json_object_set_new(root, key, entry);
        free(key);
    }
    char *text = json_dumps(root, JSON_INDENT(4)), *line = mem_format("%s\n", text);
    report_attach_text(report, "fifo_depths.json", line);
    free(text);
    free(line);
    json_decref(root);
}

static void report_names(const struct hls_streams *streams, struct report *report)
{
    struct strings absent = {0}, nested = {0};
    for (const struct hls_stream *stream = streams->items; stream < streams->items + streams->count;
         stream++) {
        if (stream->name && !stream->is_in_source)
            strings_add(&absent, stream->name);
        for (size_t i = 0; i < stream->functions.count; i++) {
            const char *function = stream->functions.items[i];
            if (strcmp(function, streams->bench->config->design.top) != 0 &&
                !strings_contain(&nested, function))
                strings_add(&nested, function);
        }
    }
    char *names = strings_summary(&absent, NAMES_LISTED),
         *functions = strings_summary(&nested, NAMES_LISTED);
    if (streams->sources.count && absent.count)
        report_add_finding(
            report, "name_mismatch", SEVERITY_WARNING, "--hls-source",
            "No '#pragma HLS STREAM' with a depth names %s, so the patch leaves %s as before. Name "
            "the file that has it too, add the pragma, or use stream_depths.tcl.",
            names, absent.count > 1 ? "them" : "it");
    if (!streams->sources.count)
        report_add_note(report,
                        "The streams' names are inferred from the RTL. --hls-source FILE checks "
                        "them against the C++ source, and patches its pragmas.");
    if (nested.count)
        report_add_note(report,
                        "stream_depths.tcl calls these functions by their modules' names, "
                        "which differ for a template: %s.",
                        functions);
    free(names);
    free(functions);
    strings_free(&absent);
    strings_free(&nested);
}

static const struct hls_stream *stream_of_pragma(const struct hls_streams *streams,
                                                 const struct stream_pragma *pragma)
{
    for (const struct hls_stream *stream = streams->items; stream < streams->items + streams->count;
         stream++)
        if (pragma->depth && stream->is_in_source && strcmp(stream->name, pragma->variable) == 0)
            return stream;
    return NULL;
}

/* One with no file where the pragma stays as it is. */
static struct patch_edit edit_of(const struct answer *answer, const struct stream_pragma *pragma)
{
    const struct hls_stream *stream = stream_of_pragma(answer->streams, pragma);
    uint64_t written, most;
    if (!stream ||
        (pragma->depth_end == pragma->depth + 1 && token_number(pragma->depth, &written, &most) &&
         written == depth_of(answer, stream)))
        return (struct patch_edit){0};
    const struct token *last = pragma->depth_end - 1;
    return (struct patch_edit){pragma->file, token_offset(pragma->file, pragma->depth),
                               (size_t)(last->start + last->length - pragma->depth->start),
                               mem_format("%" PRIu64, depth_of(answer, stream)),
                               pragma->depth->line};
}

static void add_row(struct table *table, const struct answer *answer,
                    const struct stream_pragma *pragma, const struct patch_edit *edit,
                    const char *root)
{
    const struct hls_stream *stream = stream_of_pragma(answer->streams, pragma);
    const struct bench_gauge *gauges = answer->streams->bench->gauges;
    struct text fifos = {0};
    for (size_t i = 0; i < stream->gauge_count; i++)
        text_format(&fifos, "%s%s", i ? ", " : "", gauges[stream->gauges[i]].name);
    uint64_t old = old_depth_of(answer, stream);
    TABLE_ADD_ROW(table, gauges[stream->gauges[0]].name,
                  value_text(patch_relative_path(root, edit->file)), value_count(edit->line),
                  value_text(stream->name), value_text(fifos.data), value_if(old, value_count(old)),
                  value_emphasised(value_count(depth_of(answer, stream)), EMPHASIS_STRONG),
                  value_text(answer->is_verified ? NULL : "not_verified"));
    text_free(&fifos);
}

/* Whether a stream needs another depth, and has no pragma to get it by. */
static bool lacks_pragma(const struct answer *answer)
{
    const struct hls_streams *streams = answer->streams;
    for (const struct hls_stream *stream = streams->items; stream < streams->items + streams->count;
         stream++)
        if (stream->name
                ? !stream->is_in_source && depth_of(answer, stream) != old_depth_of(answer, stream)
                : option_depth(answer, stream) > 0)
            return true;
    return false;
}

static bool attach_patch(const struct answer *answer, struct report *report, struct error *err)
{
    const struct hls_streams *streams = answer->streams;
    if (report_find_table(report, "edits"))
        return error_set(err,
                         "--hls-source cannot be used where FIFOs of your own are patched too; "
                         "use stream_depths.tcl, or give those 'resize = false'");
    struct patch_edit *edits = mem_alloc(streams->pragma_count, sizeof *edits);
    struct table *table = edits_add_table(report);
    for (size_t i = 0; i < streams->pragma_count; i++)
        edits[i] = edit_of(answer, &streams->pragmas[i]);
    char *root = patch_root(streams->bench->config->folder, edits, streams->pragma_count);
    for (size_t i = 0; i < streams->pragma_count; i++)
        if (edits[i].file)
            add_row(table, answer, &streams->pragmas[i], &edits[i], root);
    if (lacks_pragma(answer))
        report_set_headline(report, "%s The patch lacks depths that stream_depths.tcl has.",
                            report->headline);
    if (table->row_count || !lacks_pragma(answer))
        edits_say_how_to_apply(streams->bench, root, table->row_count, report);
    bool ok = patch_attach(edits, streams->pragma_count, root, streams->bench->scratch,
                           answer->is_verified, report, err);
    for (size_t i = 0; i < streams->pragma_count; i++)
        free(edits[i].text);
    free(edits);
    free(root);
    return ok;
}

bool hls_files_attach(const struct hls_streams *streams, const uint64_t *depths,
                      struct report *report, struct error *err)
{
    struct answer answer = {streams, depths, report_fact(report, "verified").truth};
    if (!streams->count)
        return true;
    attach_directives(&answer, report);
    attach_json(&answer, report);
    report_names(streams, report);
    if (!streams->sources.count && report_find_table(report, "edits"))
        report_add_note(report, "stream_depths.tcl has the streams' depths for Vitis HLS.");
    else if (!streams->sources.count)
        report_set_headline(report, "%s stream_depths.tcl has them for Vitis HLS.",
                            report->headline);
    return !streams->sources.count || attach_patch(&answer, report, err);
}
