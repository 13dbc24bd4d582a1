#include "simulate/failure/causes.h"

#include "base/number.h"

#include <inttypes.h>

void report_wrong_output(const struct testbench *bench, const struct run_spec *spec,
                         const struct run_result *result, struct report *report)
{
    static const char depends[] =
        "Look for a unit that ignores ready, or one whose result depends on timing.";
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *stream = &result->streams[i];
        const char *name = bench->port_map.streams[i].name;
        if (stream->wrong_words && bench->port_map.streams[i].kind == STREAM_POLLS)
            continue;
        if (stream->wrong_words && bench->port_map.streams[i].kind == STREAM_WRITES)
            report_add_finding(report, "data_mismatch", SEVERITY_ERROR, name,
                               "It left %s in memory at 0x%" PRIx64
                               ", where the unbounded run left %s; %s byte%s in all. %s",
                               stream->got, stream->first_wrong, stream->expected,
                               number_grouped(stream->wrong_words).text,
                               stream->wrong_words == 1 ? " differs" : "s differ", depends);
        else if (stream->wrong_words)
            report_add_finding(
                report, "data_mismatch", SEVERITY_ERROR, name,
                "Word %" PRIu64 " of this output, in cycle %" PRIu64
                ", is %s where %s %s; %s differ%s in all. %s",
                stream->first_wrong, stream->first_wrong_cycle, stream->got,
                stream->wrong_against_reference ? "the unbounded run gave"
                : bench->stimuli.items[spec->stimulus].streams[i].word_file
                    ? "its expect file has"
                    : "its packet lengths have",
                stream->expected, number_grouped(stream->wrong_words).text,
                stream->wrong_words == 1 ? "s" : "",
                stream->wrong_against_reference
                    ? depends
                    : "Check the design, and that what is expected fits the stimulus.");
        else if (stream_surplus(bench, result, i))
            report_add_finding(report, "data_mismatch", SEVERITY_ERROR, name,
                               "This output had given %s word%s by the end of the run, and not the "
                               "%s expected. Look for a unit that writes a word twice; or correct "
                               "its 'words', which counts one frame.",
                               number_grouped(stream_surplus(bench, result, i)).text,
                               plural(stream_surplus(bench, result, i)),
                               number_grouped(stream->total).text);
        else if (!bench->port_map.streams[i].is_source &&
                 (stream_is_wrong(spec, result, i) || stream_is_short(stream)))
            report_add_finding(report, "data_mismatch", SEVERITY_ERROR, name,
                               "This output gave %s word%s, and not the %s expected. %s",
                               number_grouped(stream->words).text, plural(stream->words),
                               number_grouped(stream->total).text, depends);
    }
    for (size_t i = 0; i < result->gauge_count; i++)
        if (gauge_is_wrong(bench, spec, result, i))
            report_add_finding(report, "data_mismatch", SEVERITY_ERROR, bench->gauges[i].name,
                               "The words that left it are not those of the unbounded run. %s",
                               depends);
    report_set_headline(report, "The design gave wrong output.");
}
