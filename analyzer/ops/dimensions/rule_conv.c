/* Conv2D and its two gradients, which have the same three tensors in other slots. */
#include "ops/dimensions/rules.h"

#include <inttypes.h>

enum { PLAIN_AXES = 4, TILED_AXES = 5 };

struct slot {
    const struct tensor_list *list;
    size_t number;
};

struct image {
    int64_t batch, channels, height, width;
    int64_t tile; /* NC1HWC0 pads the channels to a multiple of it; else 1 */
};

static bool format_has(struct slot slot, const char *word)
{
    return tensor_format_has(slot.list, slot.number, word);
}

static bool read_image(struct slot slot, struct image *image, struct dimensions *result)
{
    struct tensor tensor;
    if (!rule_read(slot.list, slot.number, &tensor, result))
        return false;
    const int64_t *axes = tensor.axes;
    if ((tensor.rank != PLAIN_AXES && tensor.rank != TILED_AXES) || !tensor_size(&tensor))
        return rule_fail(result, "the input or the output is missing, or is no batch of images");
    if (tensor.rank == TILED_AXES)
        *image = (struct image){axes[0], axes[1] * axes[4], axes[2], axes[3], axes[4]};
    else if (format_has(slot, "NHWC"))
        *image = (struct image){axes[0], axes[3], axes[1], axes[2], 1};
    else
        *image = (struct image){axes[0], axes[1], axes[2], axes[3], 1};
    result->assumed |=
        tensor.rank == PLAIN_AXES && !format_has(slot, "NHWC") && !format_has(slot, "NCHW");
    return true;
}

/* Takes `size` for the channels, if their padding allows it. */
static bool unpad(struct image *image, int64_t size)
{
    if (size > image->channels || size <= image->channels - image->tile)
        return false;
    image->channels = size;
    image->tile = 1;
    return true;
}

/* FRACTAL_Z is (tiles of input channels · kernel area, tiles of output channels, 16, tile). */
static bool read_filter(struct slot slot, struct image *in, struct image *out,
                        struct dimensions *result)
{
    struct tensor filter;
    if (!rule_read(slot.list, slot.number, &filter, result))
        return false;
    const int64_t *axes = filter.axes;
    if (filter.rank != PLAIN_AXES || !tensor_size(&filter) || format_has(slot, "C04"))
        return true;
    if (format_has(slot, "FRACTAL_Z") || (filter.packing == PACKING_UNKNOWN && in->tile > 1)) {
        if (in->tile > 1 && divides(in->channels / in->tile, axes[0]))
            result->sizes[DIM_KERNEL_AREA] = axes[0] / (in->channels / in->tile);
        return true;
    }
    bool is_hwcn = format_has(slot, "HWCN");
    int64_t outputs = axes[is_hwcn ? 3 : 0], inputs = axes[is_hwcn                    ? 2
                                                           : format_has(slot, "NHWC") ? 3
                                                                                      : 1];
    if (!unpad(out, outputs) || !(unpad(in, inputs) || divides(inputs, in->channels)))
        return (result->assumed ? rule_fail : rule_contradict)(
            result, "the filter takes %" PRId64 " channel%s to %" PRId64 ", unlike the images",
            inputs, plural((uint64_t)inputs), outputs);
    result->sizes[DIM_KERNEL_AREA] = tensor_size(&filter) / inputs / outputs;
    result->sizes[DIM_GROUPS] = in->channels > inputs ? in->channels / inputs : DIM_UNKNOWN;
    return true;
}

static bool find_conv(struct slot input, struct slot filter, struct slot output,
                      const struct tensor *bias, struct dimensions *result)
{
    struct image in = {0}, out = {0};
    if (!read_image(input, &in, result) || !read_image(output, &out, result) ||
        !read_filter(filter, &in, &out, result))
        return false;
    if (in.batch != out.batch)
        return rule_contradict(result, "the input and the output differ in batch size");
    if (bias && bias->rank == 1 && !unpad(&out, bias->axes[0]))
        return rule_contradict(result, "the bias has %" PRId64 " value%s for %" PRId64 " channel%s",
                               bias->axes[0], plural((uint64_t)bias->axes[0]), out.channels,
                               plural((uint64_t)out.channels));
    if (in.tile > 1 || out.tile > 1)
        rule_remark(result, "padded");
    result->sizes[DIM_BATCH] = in.batch;
    result->sizes[DIM_CHANNELS] = in.channels;
    result->sizes[DIM_HEIGHT] = in.height;
    result->sizes[DIM_WIDTH] = in.width;
    result->sizes[DIM_OUT_CHANNELS] = out.channels;
    result->sizes[DIM_OUT_HEIGHT] = out.height;
    result->sizes[DIM_OUT_WIDTH] = out.width;
    return true;
}

bool rule_conv(const struct tensor_list *inputs, const struct tensor_list *outputs,
               struct dimensions *result)
{
    struct tensor bias;
    return rule_read(inputs, 2, &bias, result) &&
           find_conv((struct slot){inputs, 0}, (struct slot){inputs, 1}, (struct slot){outputs, 0},
                     &bias, result);
}

bool rule_conv_input_grad(const struct tensor_list *inputs, const struct tensor_list *outputs,
                          struct dimensions *result)
{
    return find_conv((struct slot){outputs, 0}, (struct slot){inputs, 1}, (struct slot){inputs, 2},
                     NULL, result);
}

bool rule_conv_filter_grad(const struct tensor_list *inputs, const struct tensor_list *outputs,
                           struct dimensions *result)
{
    return find_conv((struct slot){inputs, 0}, (struct slot){outputs, 0}, (struct slot){inputs, 2},
                     NULL, result);
}
