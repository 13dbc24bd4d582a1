/* Hands depths back to Vitis HLS: stream_depths.tcl, stream_depths.cfg and fifo_depths.json. */
#include "simulate/present/presentation.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { NAMES_LISTED = 20 };

static uint64_t depth_of(const struct presentation *shown, const struct hls_stream *stream)
{
    return hls_streams_depth(shown->streams, stream->fifos[0], shown->depths);
}

/* 0 if it is not known. */
static uint64_t old_depth_of(const struct presentation *shown, const struct hls_stream *stream)
{
    return shown->design->fifos[stream->fifos[0]].written_entries;
}

/* The least that all FIFOs of an option must have, or 0 if none has to grow. */
static uint64_t option_depth(const struct presentation *shown, const struct hls_stream *stream)
{
    uint64_t depth = 0;
    for (const size_t *fifo = stream->fifos; fifo < stream->fifos + stream->fifo_count; fifo++)
        if (shown->depths[*fifo] > shown->design->fifos[*fifo].written_entries)
            depth = MAX(depth, shown->depths[*fifo]);
    return depth;
}

/* An escaped Verilog name may hold any sign. */
static void append_tcl_word(struct text *out, const char *word)
{
    text_append(out, " ");
    for (; *word; word++)
        text_format(out, "%s%c", strchr(" \"$;[\\]{}", *word) ? "\\" : "", *word);
}

/* The same for a script, and for the configuration of a component. */
struct directives {
    struct text tcl, cfg;
};

static void add_directives(const struct presentation *shown, const struct hls_stream *stream,
                           struct directives *out)
{
    for (size_t i = 0; !stream->why_unsure && i < stream->functions.count; i++) {
        text_format(&out->tcl, "set_directive_stream -depth %" PRIu64, depth_of(shown, stream));
        append_tcl_word(&out->tcl, stream->functions.items[i]);
        append_tcl_word(&out->tcl, stream->name);
        text_append(&out->tcl, "\n");
        text_format(&out->cfg, "syn.directive.stream=depth=%" PRIu64 " %s %s\n",
                    depth_of(shown, stream), stream->functions.items[i], stream->name);
    }
}

static void add_option(const char *option, uint64_t depth, struct directives *out,
                       struct report *report)
{
    text_format(&out->tcl, "config_dataflow -%s %" PRIu64 "\n", option, depth);
    text_format(&out->cfg, "syn.dataflow.%s=%" PRIu64 "\n", option, depth);
    report_add_action(report,
                      "FIFOs that Vitis inserted by itself limit the throughput. No pragma deepens "
                      "them, so copy the line with %s from stream_depths.tcl or stream_depths.cfg.",
                      option);
}

static void attach_directives(const struct presentation *shown, struct report *report)
{
    const struct hls_streams *streams = shown->streams;
    const char *warning = shown->sizing.is_unverified ? "# " PRESENT_UNVERIFIED "\n" : "";
    struct directives out = {0};
    text_format(&out.tcl,
                "%s# From flowgauge. Source it after open_solution, and before csynth_design.\n",
                warning);
    text_format(&out.cfg, "%s# From flowgauge. Add these lines to hls_config.cfg.\n[hls]\n",
                warning);
    for (const struct hls_stream *stream = streams->items; stream < streams->items + streams->count;
         stream++) {
        add_directives(shown, stream, &out);
        if (stream->option && option_depth(shown, stream))
            add_option(stream->option, option_depth(shown, stream), &out, report);
    }
    report_attach_text(report, "stream_depths.tcl", out.tcl.data);
    report_attach_text(report, "stream_depths.cfg", out.cfg.data);
    text_free(&out.tcl);
    text_free(&out.cfg);
}

/* In hls4ml's form. */
static void attach_json(const struct presentation *shown, struct report *report)
{
    const struct hls_streams *streams = shown->streams;
    json_t *root = json_object();
    for (const struct hls_stream *stream = streams->items; stream < streams->items + streams->count;
         stream++) {
        if (!stream->name || stream->why_unsure)
            continue;
        uint64_t old = old_depth_of(shown, stream);
        json_t *entry =
            json_pack("{s:o,s:I}", "initial", old ? json_integer((json_int_t)old) : json_null(),
                      "optimized", (json_int_t)depth_of(shown, stream));
        if (shown->sizing.is_unverified)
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
        if (stream->name && !stream->is_in_source && !stream->why_unsure)
            strings_add(&absent, stream->name);
        for (size_t i = 0; i < stream->functions.count; i++) {
            const char *function = stream->functions.items[i];
            if (strcmp(function, streams->design->top) != 0 && !strings_contain(&nested, function))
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
        report_add_action(report,
                          "The streams' names are inferred from the RTL. --hls-source FILE checks "
                          "them against the C++ source, and patches its pragmas.");
    if (nested.count)
        report_add_action(report,
                          "stream_depths.tcl names these functions as their modules are named. If "
                          "one is a C++ template, correct its name there: %s.",
                          functions);
    free(names);
    free(functions);
    strings_free(&absent);
    strings_free(&nested);
}

bool present_lacks_pragma(const struct presentation *shown)
{
    const struct hls_streams *streams = shown->streams;
    for (const struct hls_stream *stream = streams->items; stream < streams->items + streams->count;
         stream++)
        if (stream->name
                ? !stream->is_in_source && depth_of(shown, stream) != old_depth_of(shown, stream)
                : option_depth(shown, stream) > 0)
            return true;
    return false;
}

void present_hls_files(const struct presentation *shown, struct report *report)
{
    attach_directives(shown, report);
    attach_json(shown, report);
    report_names(shown->streams, report);
}
