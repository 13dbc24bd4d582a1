/* example_reference residual|looped FRAME_WORDS: what the example must give for the hexadecimal
 * words on standard input. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 32, PASSES = 3 };

static void affine(uint32_t *words, size_t count, uint32_t factor, uint32_t offset)
{
    for (size_t i = 0; i < count; i++)
        words[i] = words[i] * factor + offset;
}

static void graph(uint32_t *words, size_t count)
{
    affine(words, count, 3, 7);
    for (size_t start = 0; start < count; start += BLOCK) {
        size_t end = count - start < BLOCK ? count : start + BLOCK;
        uint32_t smallest = UINT32_MAX;
        for (size_t i = start; i < end; i++)
            smallest = words[i] < smallest ? words[i] : smallest;
        for (size_t i = start; i < end; i++)
            words[i] += words[i] - smallest;
    }
}

int main(int argc, char **argv)
{
    size_t frame = argc == 3 ? strtoul(argv[2], NULL, 10) : 0, count = 0;
    uint32_t *words = frame ? calloc(frame, sizeof *words) : NULL;
    if (!words)
        return 2;
    int is_looped = strcmp(argv[1], "looped") == 0;
    for (char line[32]; fgets(line, sizeof line, stdin); count %= frame) {
        words[count++] = (uint32_t)strtoul(line, NULL, 16);
        if (count < frame)
            continue;
        if (is_looped)
            affine(words, frame, 5, 1);
        for (int pass = 0; pass < (is_looped ? PASSES : 1); pass++)
            graph(words, frame);
        if (is_looped)
            affine(words, frame, 9, 2);
        for (size_t i = 0; i < frame; i++)
            printf("%" PRIx32 " %d\n", words[i], i + 1 == frame);
    }
    free(words);
    return 0;
}
