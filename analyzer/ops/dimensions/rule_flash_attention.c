/* FlashAttentionScore and its gradient. The layout is not recorded, but the softmax's statistics,
 * which one writes and the other reads, are (B, N, S, 8) whatever it is, or (T, N, 8) for TND. The
 * letters are those of rule_attention.c. */
#include "ops/dimensions/rules.h"

#include <string.h>

enum { QUERY, KEY, VALUE, MASK = 6, FIRST_OPTIONAL_OF_GRAD = 4, MOST_SLOTS = 24 };
enum { STATISTICS_WIDTH = 8, NO_AXIS = -1 };

struct layout {
    const char *name;
    size_t rank;
    int batch, tokens, heads; /* axes */
};

static const struct layout layouts[] = {
    {"SBH", 3, 1, 0, NO_AXIS}, {"BSH", 3, 0, 1, NO_AXIS}, {"BNSD", 4, 0, 2, 1},
    {"BSND", 4, 0, 1, 2},      {"TND", 3, NO_AXIS, 0, 1},
};

struct flash {
    struct tensor query, key, value, statistics;
    bool is_masked;
};

/* The sizes under one layout. Without heads, `head_dim` is all of H. */
struct reading {
    const struct layout *layout;
    int64_t batch, tokens, kv_tokens, heads, kv_heads, head_dim;
};

static int64_t axis_of(const struct tensor *tensor, int axis)
{
    return axis == NO_AXIS ? 1 : tensor->axes[axis];
}

/* Older profilers record the statistics as one axis. */
static bool fits_statistics(const struct tensor *statistics, const struct reading *r)
{
    const int64_t *axes = statistics->axes;
    if (r->layout->batch == NO_AXIS)
        return statistics->rank == 3 && axes[0] == r->tokens && axes[1] == r->heads;
    if (statistics->rank == 4)
        return axes[0] == r->batch && axes[1] == r->heads && axes[2] == r->tokens;
    return !statistics->rank || (statistics->rank == 1 && divides(STATISTICS_WIDTH, axes[0]) &&
                                 axes[0] / STATISTICS_WIDTH == r->batch * r->tokens * r->heads);
}

static bool read_as(const struct flash *f, const struct layout *layout, struct reading *r)
{
    int64_t width = tensor_last_axis(&f->query), kv_width = tensor_last_axis(&f->key);
    if (f->query.rank != layout->rank)
        return false;
    *r = (struct reading){layout,
                          axis_of(&f->query, layout->batch),
                          axis_of(&f->query, layout->tokens),
                          axis_of(&f->key, layout->tokens),
                          axis_of(&f->query, layout->heads),
                          axis_of(&f->key, layout->heads),
                          width};
    if (axis_of(&f->key, layout->batch) != r->batch)
        return false;
    if (layout->heads == NO_AXIS && !f->statistics.rank) {
        r->heads = r->kv_heads = DIM_UNKNOWN;
        return divides(kv_width, width);
    }
    if (layout->heads == NO_AXIS) {
        r->heads = tensor_size(&f->statistics) / STATISTICS_WIDTH / r->batch / r->tokens;
        if (!divides(r->heads, width))
            return false;
        r->head_dim = width / r->heads;
        r->kv_heads = kv_width / r->head_dim;
    }
    return kv_width == r->head_dim * (layout->heads == NO_AXIS ? r->kv_heads : 1) &&
           divides(r->kv_heads, r->heads) && fits_statistics(&f->statistics, r);
}

/* Where several layouts fit, takes the one with the longest sequences. */
static bool choose_layout(const struct flash *f, struct reading *best, bool *assumed)
{
    struct reading other;
    best->layout = NULL;
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (!read_as(f, &layouts[i], &other))
            continue;
        *assumed |=
            best->layout && (other.tokens != best->tokens || other.kv_tokens != best->kv_tokens);
        if (!best->layout || other.tokens > best->tokens)
            *best = other;
    }
    return best->layout != NULL;
}

/* Each product over the key's width or the value's takes 2 operations for each head, query, key
 * and element. TND does not record how its tokens divide into sequences, so it has no count. */
static void record(const struct flash *f, const struct reading *r, double key_products,
                   double value_products, struct dimensions *result)
{
    bool has_batch = r->layout->batch != NO_AXIS;
    double value_share = (double)tensor_last_axis(&f->value) / (double)tensor_last_axis(&f->key);
    rule_remark(result, r->layout->name);
    if (f->is_masked)
        rule_remark(result, "masked");
    result->sizes[DIM_BATCH] = has_batch ? r->batch : DIM_UNKNOWN;
    result->sizes[DIM_TOKENS] = r->batch * r->tokens;
    result->sizes[DIM_KV_TOKENS] = r->batch * r->kv_tokens;
    result->sizes[DIM_HEADS] = r->heads;
    result->sizes[DIM_KV_HEADS] = r->kv_heads;
    result->sizes[r->heads == DIM_UNKNOWN ? DIM_HIDDEN : DIM_HEAD_DIM] = r->head_dim;
    if (has_batch)
        result->operations = 2 * (double)tensor_size(&f->query) * (double)r->kv_tokens *
                             (key_products + value_products * value_share);
    result->bits = f->query.bits;
    result->is_masked = f->is_masked;
}

static bool find_attention(const struct tensor_list *inputs, struct flash *f, double key_products,
                           double value_products, struct dimensions *result)
{
    struct reading reading = {0};
    if (!rule_read(inputs, QUERY, &f->query, result) || !rule_read(inputs, KEY, &f->key, result) ||
        !rule_read(inputs, VALUE, &f->value, result))
        return false;
    size_t rank = f->query.rank;
    if (rank < 3 || rank > 4 || f->key.rank != rank || f->value.rank != rank ||
        !tensor_size(&f->query) || !tensor_size(&f->key))
        return rule_fail(result, "the query, key or value is in no known layout");
    if (memcmp(f->key.axes, f->value.axes, (rank - 1) * sizeof *f->key.axes) != 0)
        return rule_contradict(result, "the key and the value differ in length");
    if (!choose_layout(f, &reading, &result->assumed))
        return rule_contradict(result, "the query, key and softmax statistics fit no layout");
    record(f, &reading, key_products, value_products, result);
    return true;
}

/* Q·K, then the weights times V. */
bool rule_flash_attention(const struct tensor_list *inputs, const struct tensor_list *outputs,
                          struct dimensions *result)
{
    struct flash f;
    struct tensor mask;
    if (!rule_read(outputs, 0, &f.statistics, result) || !rule_read(inputs, MASK, &mask, result))
        return false;
    f.is_masked = mask.rank > 0;
    return find_attention(inputs, &f, 1, 1, result);
}

/* Q·K again and the gradients of Q and K, then those of the weights and V. The profiler leaves out
 * some empty slots, so the statistics are found as two equal inputs in a row, after any mask. */
bool rule_flash_attention_grad(const struct tensor_list *inputs, const struct tensor_list *outputs,
                               struct dimensions *result)
{
    struct flash f = {0};
    struct tensor input, next;
    (void)outputs;
    for (size_t slot = FIRST_OPTIONAL_OF_GRAD; slot < MOST_SLOTS && !f.statistics.rank; slot++) {
        if (!rule_read(inputs, slot, &input, result) || !rule_read(inputs, slot + 1, &next, result))
            return false;
        bool is_pair =
            input.rank == next.rank && memcmp(input.axes, next.axes, sizeof next.axes) == 0;
        if (is_pair && (input.rank == 1 || tensor_last_axis(&input) == STATISTICS_WIDTH))
            f.statistics = input;
        else
            f.is_masked |= input.rank >= 2;
    }
    return find_attention(inputs, &f, 3, 2, result);
}
