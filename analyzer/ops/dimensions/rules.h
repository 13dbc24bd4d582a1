/* The functions in the table of dimensions.c, and what they share. Each fills in the sizes that it
 * finds, or returns false through rule_fail or rule_contradict. */
#ifndef OPS_DIMENSIONS_RULES_H
#define OPS_DIMENSIONS_RULES_H

#include "ops/dimensions/dimensions.h"

typedef bool rule_fn(const struct tensor_list *inputs, const struct tensor_list *outputs,
                     struct dimensions *result);

rule_fn rule_matmul, rule_batch_matmul, rule_grouped_matmul, rule_quant_matmul, rule_other_matmul;
rule_fn rule_rms_norm, rule_add_rms_norm;
rule_fn rule_attention, rule_flash_attention, rule_flash_attention_grad;
rule_fn rule_conv, rule_conv_input_grad, rule_conv_filter_grad;

static inline bool divides(int64_t part, int64_t whole)
{
    return part > 0 && whole % part == 0;
}

/* Reads a slot that may be empty. */
bool rule_read(const struct tensor_list *list, size_t slot, struct tensor *tensor,
               struct dimensions *result);
/* Adds "+<remark>" to the rule's name. */
void rule_remark(struct dimensions *result, const char *remark);

bool rule_fail(struct dimensions *result, const char *format, ...) PRINTF_LIKE(2, 3);
bool rule_contradict(struct dimensions *result, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
