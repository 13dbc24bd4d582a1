/* FusedInferAttentionScore. Its layout is not recorded: B is the batch, S a sequence's tokens, T
 * all tokens, N the heads, D a head's size and H all of N*D. */
#include "ops/dimensions/rules.h"

#include <inttypes.h>

enum { QUERY, KEY, VALUE, QUERY_LENGTHS = 5, KV_LENGTHS, BLOCK_TABLE = 14, QUERY_ROPE = 24 };
enum { LARGEST_HEAD = 576 };

struct attention {
    struct tensor query, key, value, block_table;
    int64_t sequences; /* as counted by the other inputs, or DIM_UNKNOWN */
};

/* Whether axis 1, and not axis 2, holds the heads. Sets `assumed` if either could. */
static bool has_heads_first(const struct attention *a, bool *assumed)
{
    const int64_t *query = a->query.axes, *key = a->key.axes;
    bool comparable = a->key.rank == 4 && !a->block_table.rank;
    bool first = !comparable || divides(key[1], query[1]);
    bool second = !comparable || divides(key[2], query[2]);
    *assumed = first && second;
    if (!*assumed)
        return first;
    /* One token per sequence means decoding. Otherwise there are usually fewer heads than
     * tokens. */
    return query[2] == 1 || (query[1] != 1 && query[1] <= query[2]);
}

static bool read_four_axes(const struct attention *a, struct dimensions *result)
{
    const int64_t *query = a->query.axes, *key = a->key.axes;
    size_t heads = has_heads_first(a, &result->assumed) ? 1 : 2, tokens = 3 - heads;
    rule_remark(result, heads == 1 ? "BNSD" : "BSND");
    if (a->block_table.rank && a->sequences != query[0])
        return rule_contradict(result, "the query and the block table differ in batch size");
    result->sizes[DIM_BATCH] = query[0];
    result->sizes[DIM_TOKENS] = query[0] * query[tokens];
    result->sizes[DIM_HEADS] = query[heads];
    result->sizes[DIM_HEAD_DIM] = query[3];
    if (a->block_table.rank)
        return true;
    if (a->key.rank != 4 || key[3] != query[3])
        return rule_contradict(result, "the query and the key differ in head size");
    result->sizes[DIM_KV_HEADS] = key[heads];
    result->sizes[DIM_KV_TOKENS] = key[0] * key[tokens];
    return true;
}

static bool read_three_axes(const struct attention *a, struct dimensions *result)
{
    const int64_t *query = a->query.axes, *key = a->key.axes;
    bool paged = a->block_table.rank > 0;
    bool may_be_tnd = a->sequences != DIM_UNKNOWN && query[2] <= LARGEST_HEAD &&
                      (paged || (key[2] == query[2] && divides(key[1], query[1])));
    bool may_be_bsh = (a->sequences == DIM_UNKNOWN || a->sequences == query[0]) &&
                      (paged || (key[0] == query[0] && divides(key[2], query[2])));
    if ((!may_be_tnd && !may_be_bsh) || (!paged && a->key.rank != 3))
        return rule_contradict(result, "the query, key and lengths fit neither TND nor BSH");
    result->assumed = may_be_tnd && may_be_bsh;
    rule_remark(result, may_be_tnd ? "TND" : "BSH");
    result->sizes[DIM_BATCH] = may_be_tnd ? a->sequences : query[0];
    result->sizes[DIM_TOKENS] = may_be_tnd ? query[0] : query[0] * query[1];
    result->sizes[may_be_tnd ? DIM_HEAD_DIM : DIM_HIDDEN] = query[2];
    if (may_be_tnd)
        result->sizes[DIM_HEADS] = query[1];
    if (may_be_tnd && !paged)
        result->sizes[DIM_KV_HEADS] = key[1];
    if (!paged)
        result->sizes[DIM_KV_TOKENS] = may_be_tnd ? key[0] : key[0] * key[1];
    return true;
}

/* The cache is (blocks, block size, H), or (blocks, N, block size, D), or that with D in tiles. */
static bool read_paged_cache(const struct tensor *key, struct dimensions *result)
{
    size_t size_axis = key->rank == 3 ? 1 : key->rank - 2;
    int64_t head = result->sizes[DIM_HEAD_DIM], width = tensor_last_axis(key);
    width *= tensor_product(key, 1, size_axis);
    rule_remark(result, "paged");
    result->sizes[DIM_BLOCKS] = key->axes[0];
    result->sizes[DIM_BLOCK_SIZE] = key->axes[size_axis];
    if (head == DIM_UNKNOWN)
        return true;
    if (!divides(head, width))
        return rule_contradict(
            result, "the cache holds %" PRId64 " value%s a token, not whole heads of %" PRId64,
            width, plural((uint64_t)width), head);
    result->sizes[DIM_KV_HEADS] = width / head;
    return true;
}

bool rule_attention(const struct tensor_list *inputs, const struct tensor_list *outputs,
                    struct dimensions *result)
{
    struct attention a;
    struct tensor lengths, kv_lengths, rope;
    (void)outputs;
    if (!rule_read(inputs, QUERY, &a.query, result) || !rule_read(inputs, KEY, &a.key, result) ||
        !rule_read(inputs, VALUE, &a.value, result) ||
        !rule_read(inputs, QUERY_LENGTHS, &lengths, result) ||
        !rule_read(inputs, KV_LENGTHS, &kv_lengths, result) ||
        !rule_read(inputs, BLOCK_TABLE, &a.block_table, result) ||
        !rule_read(inputs, QUERY_ROPE, &rope, result))
        return false;
    if (a.query.rank < 3 || a.query.rank > 4 || a.key.rank < 3)
        return rule_fail(result, "the query or the key is in no known layout");
    if (a.value.rank && a.value.axes[0] != a.key.axes[0])
        return rule_contradict(result, "the key and the value differ in length");
    const struct tensor *counted = a.block_table.rank ? &a.block_table
                                   : lengths.rank     ? &lengths
                                                      : &kv_lengths;
    a.sequences = counted->rank ? counted->axes[0] : DIM_UNKNOWN;
    if (!(a.query.rank == 4 ? read_four_axes(&a, result) : read_three_axes(&a, result)) ||
        (a.block_table.rank && !read_paged_cache(&a.key, result)))
        return false;
    int64_t heads = result->sizes[DIM_HEADS], kv_heads = result->sizes[DIM_KV_HEADS];
    if (kv_heads != DIM_UNKNOWN && !divides(kv_heads, heads))
        return rule_contradict(result, "%" PRId64 " key heads do not divide %" PRId64 " head%s",
                               kv_heads, heads, plural((uint64_t)heads));
    if (rope.rank && heads != DIM_UNKNOWN)
        result->sizes[DIM_ROPE_DIM] = tensor_last_axis(&rope);
    return true;
}
