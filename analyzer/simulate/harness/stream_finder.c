/* Finds the C++ stream behind each FIFO of an HLS design. */
#include "simulate/harness/harness.h"

#include "base/input/input.h"
#include "base/os/path.h"
#include "rtl/vitis.h"

#include <stdlib.h>
#include <string.h>

static bool read_pragmas(struct hls_streams *streams, const char *path, struct error *err)
{
    struct text content = {0};
    bool ok = input_read_text_file(path, SOURCE_MOST_BYTES, &content, err);
    text_free(&content);
    char *absolute = path_absolute(path);
    const struct source_file *file = source_files_get(&streams->sources, absolute);
    free(absolute);
    stream_pragmas_read(&streams->pragmas, file);
    return ok;
}

static const char *instance_of(const struct bench_gauge *gauge)
{
    const char *dot = strrchr(gauge->name, '.');
    return dot ? dot + 1 : gauge->name;
}

/* Whether the sources have the last part of that variable's name, with `next` after it if that is
 * not NULL. */
static bool sources_have(const struct hls_streams *streams, const char *variable, const char *next)
{
    const char *dot = strrchr(variable, '.'), *name = dot ? dot + 1 : variable;
    for (size_t i = 0; i < streams->sources.count; i++)
        for (const struct token *token = streams->sources.items[i]->tokens + 1; token->kind;
             token++)
            if (token_is(token, name) && (!next || token_is(token + 1, next)))
                return true;
    return false;
}

/* The longest name fits best. */
static const struct stream_pragma *find_pragma(const struct hls_streams *streams,
                                               const char *instance, enum vitis_match match)
{
    const struct stream_pragma *found = NULL;
    for (size_t i = 0; i < streams->pragmas.count; i++) {
        const struct stream_pragma *pragma = &streams->pragmas.items[i];
        if (vitis_match_fifo(instance, pragma->variable) == match &&
            (!found || strlen(pragma->variable) > strlen(found->variable)))
            found = pragma;
    }
    return found;
}

/* The variable whose pragma sets that FIFO's depth, or NULL. `is_unsure` gets whether the sources
 * leave open that it is an element of that variable. */
static const char *find_variable(const struct hls_streams *streams, const struct bench_gauge *gauge,
                                 bool *is_unsure)
{
    const struct stream_pragma *own = find_pragma(streams, instance_of(gauge), VITIS_SAME_NAME),
                               *array = find_pragma(streams, instance_of(gauge), VITIS_NUMBERED);
    if (!array)
        return own ? own->variable : NULL;
    char *name = vitis_stream_name(instance_of(gauge));
    bool is_stream = own || sources_have(streams, name, NULL),
         is_array = sources_have(streams, array->variable, "["),
         has_its_depth =
             !array->depth || !gauge->is_replacement || array->depth == gauge->built_capacity;
    free(name);
    *is_unsure = has_its_depth && is_stream == is_array &&
                 !(own && own->depth && own->depth != array->depth);
    if (*is_unsure || (is_array && !is_stream))
        return array->variable;
    return own ? own->variable : NULL;
}

/* Newer releases put the top's name before that of each function. The caller frees it. */
static char *function_of(const struct testbench *bench, const struct bench_gauge *gauge)
{
    const struct netlist *netlist = &bench->netlist;
    const char *top = bench->config->design.top, *module = top;
    if (gauge->is_replacement)
        module = netlist_module_name(
            netlist, netlist->instances[netlist->instances[gauge->instance].parent].parent);
    bool has_prefix = string_starts_with(module, top) && module[strlen(top)] == '_';
    return mem_strdup(module + (has_prefix ? strlen(top) + 1 : 0));
}

static bool may_pass_scalar(const struct bench_gauge *gauge)
{
    return gauge->is_replacement && gauge->model.kind == MODEL_VITIS &&
           vitis_scalar_option(gauge->name);
}

/* A stream that is named like a scalar's FIFO shows itself by more words than there are calls. */
static bool count_words(struct testbench *bench, struct run_result *result, struct error *err)
{
    for (size_t i = 0; i < bench->gauge_count; i++)
        if (may_pass_scalar(&bench->gauges[i]))
            return run_simulator(bench, &(struct run_spec){.is_search = true}, result, err);
    return true;
}

static void doubt_name(struct hls_stream *stream, const char *instance, const char *array)
{
    if (!stream->why_unsure)
        stream->why_unsure =
            mem_format("%s may be an element of an array %s, or a stream of its own: Vitis gives "
                       "both such a name. Give --hls-source the files that declare them, or rename "
                       "the stream if it is not in an array.",
                       instance, array);
}

static void add_gauge(struct hls_streams *streams, const struct testbench *bench,
                      struct index *keys, size_t number, const struct run_result *counted)
{
    const struct bench_gauge *gauge = &bench->gauges[number];
    bool is_unsure = false;
    const char *instance = instance_of(gauge),
               *variable = find_variable(streams, gauge, &is_unsure);
    struct hls_stream stream = {0};
    if (vitis_is_start_token(instance))
        stream.option = "start_fifo_depth";
    else if (!variable && may_pass_scalar(gauge) && number < counted->gauge_count &&
             counted->gauges[number].words_out <= bench->stimuli.items[0].frames + 1)
        stream.option = vitis_scalar_option(instance);
    else
        stream = (struct hls_stream){variable ? mem_strdup(variable) : vitis_stream_name(instance),
                                     .is_in_source = variable};
    /* A pragma's function is not read, so streams of one name in the source get one depth. */
    char *function = function_of(bench, gauge),
         *key = stream.name ? mem_format("%s %s", variable ? "" : function, stream.name)
                            : mem_strdup(stream.option);
    size_t place = streams->stream_of[number] = index_add(keys, key);
    if (place >= streams->count)
        *ARRAY_PUSH(streams->items, streams->count) = stream;
    else
        free(stream.name);
    struct hls_stream *owner = &streams->items[place];
    *ARRAY_PUSH(owner->fifos, owner->fifo_count) = number;
    if (is_unsure && owner->name)
        doubt_name(owner, instance, owner->name);
    if (owner->name && !strings_contain(&owner->functions, function))
        strings_add(&owner->functions, function);
    free(function);
    free(key);
}

/* Whether `first` could be element 0 of an array that `other` is in too. `array` gets its name,
 * which the caller frees. */
static bool may_share_array(const struct testbench *bench, const struct hls_stream *first,
                            const struct hls_stream *other, char **array)
{
    const struct bench_gauge *one = &bench->gauges[first->fifos[0]],
                             *two = &bench->gauges[other->fifos[0]];
    *array = mem_strdup(first->name);
    while (string_ends_with(*array, "_0"))
        *strrchr(*array, '_') = '\0';
    return one->width == two->width && one->built_capacity == two->built_capacity &&
           strcmp(first->functions.items[0], other->functions.items[0]) == 0 &&
           vitis_match_fifo(instance_of(two), *array) == VITIS_NUMBERED;
}

static bool is_inferred(const struct hls_streams *streams, const struct hls_stream *stream)
{
    return stream->name && !stream->is_in_source && !sources_have(streams, stream->name, NULL);
}

/* Names that only the RTL gives. A directive for an element would be ignored, and one for the first
 * would set the depth of all. */
static void doubt_arrays(struct hls_streams *streams, const struct testbench *bench)
{
    struct hls_stream *end = streams->items + streams->count;
    for (struct hls_stream *first = streams->items; first < end; first++) {
        for (struct hls_stream *other = streams->items; first->name && other < end; other++) {
            char *array = NULL;
            if (other != first && other->name && may_share_array(bench, first, other, &array) &&
                is_inferred(streams, other)) {
                doubt_name(first, instance_of(&bench->gauges[other->fifos[0]]), array);
                doubt_name(other, instance_of(&bench->gauges[other->fifos[0]]), array);
            }
            free(array);
        }
    }
}

/* Anybody's gauge may borrow the model for its timing, and then has no C++ stream behind it. */
static bool is_hls_stream(const struct hls_streams *streams, const struct testbench *bench,
                          const struct bench_gauge *gauge)
{
    struct bit_span clock;
    return gauge->is_modelled && gauge->model.kind == MODEL_VITIS &&
           (gauge->is_replacement || streams->sources.count ||
            netlist_find_signal(&bench->netlist, 0, VITIS_CLOCK, &clock));
}

bool harness_find_streams(struct harness *harness, struct error *err)
{
    struct hls_streams *streams = &harness->streams;
    struct testbench *bench = harness->bench;
    const struct strings *sources = harness->hls_sources;
    struct index keys = {0};
    struct run_result counted = {0};
    bool ok = true;
    *streams = (struct hls_streams){&harness->design,
                                    .stream_of = mem_alloc(bench->gauge_count, sizeof(size_t))};
    for (size_t i = 0; ok && i < sources->count; i++)
        ok = read_pragmas(streams, sources->items[i], err);
    ok = ok && count_words(bench, &counted, err);
    for (size_t i = 0; ok && i < bench->gauge_count; i++) {
        streams->stream_of[i] = INDEX_NONE;
        if (is_hls_stream(streams, bench, &bench->gauges[i]))
            add_gauge(streams, bench, &keys, i, &counted);
    }
    doubt_arrays(streams, bench);
    index_free(&keys);
    run_result_free(&counted);
    return ok && (streams->count || !sources->count ||
                  error_at(err, bench->config->path, 0,
                           "--hls-source is for a design that Vitis HLS generated, and %s has none "
                           "of Vitis's FIFOs; name their modules with [fifo *fifo_w*_d*], or give "
                           "its gauges 'model = vitis'",
                           bench->config->design.top));
}
