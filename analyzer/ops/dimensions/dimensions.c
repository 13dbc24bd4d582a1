#include "ops/dimensions/dimensions.h"

#include "ops/dimensions/rules.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The first entry that matches a type is its rule. */
static const struct shape_rule rules[] = {
    {"MatMul?(V[0-9])", "matmul", "matmul", rule_matmul},
    {"BatchMatMul?(V[0-9])", "matmul", "batch_matmul", rule_batch_matmul},
    {"GroupedMatmul?(V[0-9])", "matmul", "grouped_matmul", rule_grouped_matmul},
    {"?(Weight)QuantBatchMatmul?(V[0-9])", "matmul", "quant_matmul", rule_quant_matmul},
    {"*MatMul*", "matmul", "other_matmul", rule_other_matmul},
    {"?(Gemma)RmsNorm", "rmsnorm", "rms_norm", rule_rms_norm},
    {"FusedInferAttentionScore?(V[0-9])", "fia", "fia", rule_attention},
    {"?(Inplace|Gemma)AddRmsNorm!(*Grad*)", "rmsnorm", "add_rms_norm", rule_add_rms_norm},
    {"FlashAttentionScore?(V[0-9])", "flash", "flash_attention", rule_flash_attention},
    {"FlashAttentionScoreGrad?(V[0-9])", "flash", "flash_attention_grad",
     rule_flash_attention_grad},
    {"Conv2D?(V[0-9])", "conv", "conv2d", rule_conv},
    {"Conv2DBackpropInput?(V[0-9])", "conv", "conv2d_input_grad", rule_conv_input_grad},
    {"Conv2DBackpropFilter?(V[0-9])", "conv", "conv2d_filter_grad", rule_conv_filter_grad},
};

static const char *const names[DIM_COUNT] = {
    "m",        "k",        "n",        "batch",        "groups",     "tokens",    "hidden",
    "heads",    "kv_heads", "head_dim", "rope_dim",     "kv_tokens",  "blocks",    "block_size",
    "channels", "height",   "width",    "out_channels", "out_height", "out_width", "kernel_area",
};

const struct shape_rule *shape_rule_for(const char *type)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (fnmatch(rules[i].types, type, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            return &rules[i];
    return NULL;
}

static void start_over(struct dimensions *result, const struct shape_rule *rule)
{
    for (size_t i = 0; i < DIM_COUNT; i++)
        result->sizes[i] = DIM_UNKNOWN;
    snprintf(result->rule, sizeof result->rule, "%s", rule ? rule->name : "");
    result->assumed = false;
    result->operations = 0;
    result->is_masked = false;
    result->unaligned_axis = 0;
}

void dimensions_find(const struct shape_rule *rule, const struct tensor_list *inputs,
                     const struct tensor_list *outputs, struct dimensions *result)
{
    *result = (struct dimensions){0};
    start_over(result, rule);
    if (!rule)
        rule_fail(result, "no rule names the dimensions of this type");
    else if (!inputs->shapes)
        rule_fail(result, "the input shapes were not recorded");
    else if (!rule->apply(inputs, outputs, result))
        start_over(result, rule);
    else if (result->assumed)
        rule_remark(result, "assumed");
}

const char *dimension_name(enum dimension dimension)
{
    return names[dimension];
}

const char *dimension_label(enum dimension dimension)
{
    static const char *const capitals[] = {[DIM_M] = "M", [DIM_K] = "K", [DIM_N] = "N"};
    return dimension < COUNT_OF(capitals) ? capitals[dimension] : names[dimension];
}

void dimensions_describe(const struct dimensions *dimensions, struct text *out)
{
    size_t start = out->length;
    for (size_t i = 0; i < DIM_COUNT; i++)
        if (dimensions->sizes[i] != DIM_UNKNOWN)
            text_format(out, "%s%s=%" PRId64, out->length > start ? ", " : "",
                        dimension_label((enum dimension)i), dimensions->sizes[i]);
    if (dimensions->assumed)
        text_append(out, " (assumed)");
}

bool rule_read(const struct tensor_list *list, size_t slot, struct tensor *tensor,
               struct dimensions *result)
{
    return tensor_at(list, slot, tensor) ||
           rule_fail(result, "a shape is not a list of known sizes");
}

void rule_remark(struct dimensions *result, const char *remark)
{
    size_t length = strlen(result->rule);
    snprintf(result->rule + length, sizeof result->rule - length, "+%s", remark);
}

bool rule_fail(struct dimensions *result, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(result->error, sizeof result->error, format, args);
    va_end(args);
    result->contradicted = false;
    return false;
}

bool rule_contradict(struct dimensions *result, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(result->error, sizeof result->error, format, args);
    va_end(args);
    result->contradicted = true;
    return false;
}
