/* M, K and N of a matrix product. No column says whether an operand is transposed, so each way is
 * tried against the output. */
#include "ops/dimensions/rules.h"

#include <inttypes.h>

enum { NZ_AXES = 4, NZ_TILE = 16, ALIGNED_AXIS = 256, BIAS_SLOT = 2 };

/* The sizes that an axis may have: more than one where it was padded to whole tiles. */
struct extent {
    int64_t least, most;
};

struct matrix {
    struct tensor tensor;
    struct extent sides[2]; /* rows, columns */
    size_t batch_rank;
    bool packed;
};

struct product {
    struct matrix a, b, out;
    bool has_output, transposed_a, transposed_b;
    struct extent m, k, n;
};

struct product_kind {
    bool has_bias, is_grouped;
    bool expects_batch; /* then 4 axes of unknown format are read as a batch, not tiles */
};

static bool narrow(struct extent *extent, struct extent other)
{
    extent->least = MAX(extent->least, other.least);
    extent->most = MIN(extent->most, other.most);
    return extent->least <= extent->most;
}

static struct extent tiled(int64_t tiles, int64_t tile)
{
    return (struct extent){tiles && tile ? (tiles - 1) * tile + 1 : 0, tiles * tile};
}

static bool looks_tiled(const struct tensor *tensor)
{
    int64_t last = tensor_last_axis(tensor);
    return tensor->axes[tensor->rank - 2] == NZ_TILE && (last == 16 || last == 32);
}

/* FRACTAL_NZ [a,b,c,d] is the matrix (b*c, a*d). With fewer axes it was recorded unpacked. */
static void view_as_matrix(struct matrix *matrix, bool guess_packed)
{
    const struct tensor *tensor = &matrix->tensor;
    matrix->packed = tensor->rank >= NZ_AXES &&
                     (tensor->packing == PACKING_NZ ||
                      (tensor->packing == PACKING_UNKNOWN && guess_packed && looks_tiled(tensor)));
    matrix->batch_rank = tensor->rank - (matrix->packed ? NZ_AXES : 2);
    const int64_t *axes = tensor->axes + matrix->batch_rank;
    matrix->sides[0] = matrix->packed ? tiled(axes[1], axes[2]) : tiled(axes[0], 1);
    matrix->sides[1] = matrix->packed ? tiled(axes[0], axes[3]) : tiled(axes[1], 1);
}

static bool fits(struct product *p, bool transposed_a, bool transposed_b)
{
    p->transposed_a = transposed_a;
    p->transposed_b = transposed_b;
    p->m = p->a.sides[transposed_a];
    p->k = p->a.sides[!transposed_a];
    p->n = p->b.sides[!transposed_b];
    return narrow(&p->k, p->b.sides[transposed_b]) &&
           (!p->has_output || (narrow(&p->m, p->out.sides[0]) && narrow(&p->n, p->out.sides[1])));
}

static bool orient(struct product *p, struct dimensions *result)
{
    if (fits(p, false, false) || fits(p, false, true) || fits(p, true, false) ||
        fits(p, true, true))
        return true;
    struct text wanted = {0};
    if (p->has_output)
        text_format(&wanted, " into %" PRId64 "x%" PRId64, p->out.sides[0].most,
                    p->out.sides[1].most);
    rule_contradict(result,
                    "%" PRId64 "x%" PRId64 " and %" PRId64 "x%" PRId64
                    " do not multiply%s, transposed or not",
                    p->a.sides[0].most, p->a.sides[1].most, p->b.sides[0].most, p->b.sides[1].most,
                    text_string(&wanted));
    text_free(&wanted);
    return false;
}

static int64_t batch_of(const struct matrix *matrix)
{
    return tensor_product(&matrix->tensor, 0, matrix->batch_rank);
}

static int64_t batch_axis_from_end(const struct matrix *matrix, size_t back)
{
    return back < matrix->batch_rank ? matrix->tensor.axes[matrix->batch_rank - 1 - back] : 1;
}

static bool find_batch(const struct product *p, struct dimensions *result)
{
    size_t rank = MAX(p->a.batch_rank, p->b.batch_rank);
    int64_t batch = 1;
    for (size_t back = 0; back < rank; back++) {
        int64_t left = batch_axis_from_end(&p->a, back), right = batch_axis_from_end(&p->b, back);
        if (left != right && left != 1 && right != 1)
            return rule_contradict(result, "the batch sizes %" PRId64 " and %" PRId64 " differ",
                                   left, right);
        if (__builtin_mul_overflow(batch, left == 1 ? right : left, &batch))
            return rule_fail(result, "the batch is too large to count");
    }
    if (p->has_output && batch_of(&p->out) != batch)
        return rule_contradict(result,
                               "the inputs have a batch of %" PRId64 ", and the output of %" PRId64,
                               batch, batch_of(&p->out));
    result->sizes[DIM_BATCH] = rank ? batch : DIM_UNKNOWN;
    return true;
}

/* Groups split either the rows, with one weight each, or K (in a gradient), with one output
 * each. */
static bool find_groups(const struct product *p, struct dimensions *result)
{
    if (p->a.batch_rank && !find_batch(p, result))
        return false;
    if (!p->a.batch_rank && (p->b.batch_rank || p->out.batch_rank))
        result->sizes[DIM_GROUPS] = batch_of(p->b.batch_rank ? &p->b : &p->out);
    return true;
}

static bool check_bias(struct product *p, const struct tensor *bias, struct dimensions *result)
{
    int64_t size = tensor_last_axis(bias), columns = p->n.most;
    if (size == 1 || narrow(&p->n, tiled(size, 1)))
        return true;
    return rule_contradict(result, "the bias has %" PRId64 " value%s, but N is %" PRId64, size,
                           plural((uint64_t)size), columns);
}

static bool solve(struct product *p, struct product_kind kind, const struct tensor *bias,
                  bool guess_packed, struct dimensions *result)
{
    result->sizes[DIM_BATCH] = result->sizes[DIM_GROUPS] = DIM_UNKNOWN;
    view_as_matrix(&p->a, guess_packed);
    view_as_matrix(&p->b, guess_packed);
    if (p->has_output)
        view_as_matrix(&p->out, guess_packed);
    return orient(p, result) && check_bias(p, bias, result) &&
           (kind.is_grouped ? find_groups(p, result) : find_batch(p, result));
}

static int64_t unaligned_axis(const struct matrix *matrix)
{
    return !matrix->packed && matrix->sides[1].most % ALIGNED_AXIS ? matrix->sides[1].most : 0;
}

static void record(const struct product *p, bool has_bias, struct dimensions *result)
{
    int64_t batch = result->sizes[DIM_BATCH];
    result->sizes[DIM_M] = p->m.most;
    result->sizes[DIM_K] = p->k.most;
    result->sizes[DIM_N] = p->n.most;
    result->operations = 2.0 * (double)p->m.most * (double)p->k.most * (double)p->n.most *
                         (batch == DIM_UNKNOWN ? 1 : (double)batch);
    result->bits = p->a.tensor.bits;
    const struct matrix *matrices[] = {&p->a, &p->b, &p->out};
    for (size_t i = 0; i < COUNT_OF(matrices) && !result->unaligned_axis; i++)
        result->unaligned_axis = unaligned_axis(matrices[i]);
    result->assumed = !p->has_output;
    result->error[0] = '\0';
    result->contradicted = false;
    if (p->transposed_a)
        rule_remark(result, "transposed_a");
    if (p->transposed_b)
        rule_remark(result, "transposed_b");
    if (has_bias)
        rule_remark(result, "bias");
    if (p->a.packed || p->b.packed || p->out.packed)
        rule_remark(result, "fractal_nz");
    if (p->m.least < p->m.most || p->k.least < p->k.most || p->n.least < p->n.most)
        rule_remark(result, "padded");
}

static bool find_product(const struct tensor_list *inputs, const struct tensor_list *outputs,
                         struct product_kind kind, struct dimensions *result)
{
    struct product p = {0};
    struct tensor bias = {0};
    if (!rule_read(inputs, 0, &p.a.tensor, result) || !rule_read(inputs, 1, &p.b.tensor, result) ||
        !rule_read(outputs, 0, &p.out.tensor, result) ||
        (kind.has_bias && !rule_read(inputs, BIAS_SLOT, &bias, result)))
        return false;
    if (p.a.tensor.rank < 2 || p.b.tensor.rank < 2 || p.out.tensor.rank == 1)
        return rule_fail(result, "the first two inputs and the output are not all matrices");
    p.has_output = p.out.tensor.rank > 0;
    if (!solve(&p, kind, &bias, !kind.expects_batch, result) &&
        !solve(&p, kind, &bias, kind.expects_batch, result))
        return false;
    record(&p, bias.rank > 0, result);
    return true;
}

bool rule_matmul(const struct tensor_list *inputs, const struct tensor_list *outputs,
                 struct dimensions *result)
{
    return find_product(inputs, outputs, (struct product_kind){.has_bias = true}, result);
}

bool rule_batch_matmul(const struct tensor_list *inputs, const struct tensor_list *outputs,
                       struct dimensions *result)
{
    struct product_kind kind = {.has_bias = true, .expects_batch = true};
    return find_product(inputs, outputs, kind, result);
}

bool rule_grouped_matmul(const struct tensor_list *inputs, const struct tensor_list *outputs,
                         struct dimensions *result)
{
    struct product_kind kind = {.has_bias = true, .is_grouped = true};
    return find_product(inputs, outputs, kind, result);
}

/* Its third input is a scale. */
bool rule_quant_matmul(const struct tensor_list *inputs, const struct tensor_list *outputs,
                       struct dimensions *result)
{
    return find_product(inputs, outputs, (struct product_kind){0}, result);
}

/* A fused or custom kernel may do anything, so it counts as a product only if its output fits. A
 * mismatch is not an error. */
bool rule_other_matmul(const struct tensor_list *inputs, const struct tensor_list *outputs,
                       struct dimensions *result)
{
    if (find_product(inputs, outputs, (struct product_kind){0}, result) && !result->assumed)
        return true;
    return rule_fail(result,
                     "this type has no rule of its own, and its shapes show no plain product");
}
