#include "ops/read/placement.h"

#include "base/input/input.h"
#include "base/number.h"

#include <jansson.h>
#include <string.h>

enum { LARGEST_FILE = 16 << 20 };

/* A tool that saved the file again may have written 2 as 2.0 or "2". */
static int64_t id_of(const json_t *json)
{
    double id = json_is_number(json) ? json_number_value(json) : -1;
    if (json_is_string(json) && !number_parse_real(json_string_value(json), &id))
        return -1;
    return id >= 0 && id <= INT32_MAX ? (int64_t)id : -1;
}

/* Megatron numbers its ranks stage by stage, unless a `pp` group says otherwise. */
static void read_arguments(const json_t *arguments, struct placement *placement)
{
    int64_t stages = id_of(json_object_get(arguments, "pipeline_model_parallel_size"));
    int64_t world = id_of(json_object_get(arguments, "world_size"));
    int64_t rank = id_of(json_object_get(arguments, "rank"));
    placement->rank = placement->rank >= 0 ? placement->rank : rank;
    rank = rank >= 0 ? rank : placement->rank;
    if (stages > 0 && rank >= 0 && rank < world && world % stages == 0)
        placement->stage = rank / (world / stages);
}

static void read_group(const json_t *group, struct placement *placement)
{
    const char *name = json_string_value(json_object_get(group, "group_name"));
    const json_t *ranks = json_object_get(group, "global_ranks");
    int64_t position = id_of(json_object_get(group, "group_rank"));
    if (placement->rank < 0 && position >= 0)
        placement->rank = id_of(json_array_get(ranks, (size_t)position));
    for (size_t i = 0; position < 0 && placement->rank >= 0 && i < json_array_size(ranks); i++)
        position = id_of(json_array_get(ranks, i)) == placement->rank ? (int64_t)i : -1;
    if (name && strcmp(name, "pp") == 0 && position >= 0)
        placement->stage = position;
    if (name && strcmp(name, "dp") == 0)
        placement->first_replica = id_of(json_array_get(ranks, 0));
}

bool placement_read(const char *path, struct placement *placement, struct error *err)
{
    struct text content = {0};
    bool ok = input_read_text_file(path, LARGEST_FILE, &content, err);
    json_t *root = json_loadb(text_string(&content), content.length, 0, NULL);
    json_t *groups = json_object_get(root, "parallel_group_info");
    read_arguments(json_object_get(root, "distributed_args"), placement);
    for (void *at = json_object_iter(groups); at; at = json_object_iter_next(groups, at))
        read_group(json_object_iter_value(at), placement);
    if (ok && !json_is_object(root))
        ok = error_at(err, path, 0, "it is not a JSON object; copy it again");
    json_decref(root);
    text_free(&content);
    return ok;
}
