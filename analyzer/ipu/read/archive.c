/* archive.a: an ELF file for each tile, whose .text section spans all that the tile holds. */
#include "ipu/read/readers.h"

#include <ar.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct tile_size {
    uint64_t tile, bytes;
};

struct archive {
    const struct ipu_file *file;
    struct tile_size *sizes;
    size_t count;
};

/* From a name such as t_12.elf. */
static uint64_t tile_of_member(const char *name)
{
    if (!name || !string_starts_with(name, "t_"))
        return IPU_UNKNOWN;
    size_t digits = strspn(name + 2, "0123456789");
    return digits && strcmp(name + 2 + digits, ".elf") == 0 ? strtoull(name + 2, NULL, 10)
                                                            : IPU_UNKNOWN;
}

static uint64_t text_bytes(Elf *member)
{
    size_t names;
    if (elf_kind(member) != ELF_K_ELF || elf_getshdrstrndx(member, &names) != 0)
        return IPU_UNKNOWN;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(member, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(member, names, header.sh_name) : NULL;
        if (name && strcmp(name, ".text") == 0 && header.sh_size <= IPU_MOST_AMOUNT)
            return header.sh_size;
    }
    return IPU_UNKNOWN;
}

static bool refuse_cut(const struct archive *archive, struct error *err)
{
    return error_at(err, archive->file->name, 0,
                    "it is cut short or corrupt after %zu tile%s; copy it again", archive->count,
                    plural(archive->count));
}

/* libelf shortens a member that runs past the end of the file, so its header is read again. */
static uint64_t member_end(int descriptor, Elf *member)
{
    struct ar_hdr header;
    char size[sizeof header.ar_size + 1] = "";
    off_t start = elf_getbase(member);
    if (pread(descriptor, &header, sizeof header, start - (off_t)sizeof header) != sizeof header)
        return IPU_UNKNOWN;
    memcpy(size, header.ar_size, sizeof header.ar_size);
    return (uint64_t)start + strtoull(size, NULL, 10);
}

static bool read_members(struct archive *archive, int descriptor, Elf *all, struct error *err)
{
    uint64_t end = SARMAG;
    bool ok = true;
    Elf *member;
    for (Elf_Cmd next = ELF_C_READ; ok && (member = elf_begin(descriptor, next, all));) {
        const Elf_Arhdr *header = elf_getarhdr(member);
        struct tile_size size = {tile_of_member(header ? header->ar_name : NULL),
                                 text_bytes(member)};
        end = member_end(descriptor, member);
        if (!header || end > archive->file->bytes)
            ok = refuse_cut(archive, err);
        else if (size.tile != IPU_UNKNOWN && size.bytes == IPU_UNKNOWN)
            ok = error_at(err, archive->file->name, 0,
                          "it is corrupt: %s is no ELF file with a .text section; copy it again",
                          header->ar_name);
        else if (size.tile != IPU_UNKNOWN)
            *ARRAY_PUSH(archive->sizes, archive->count) = size;
        next = elf_next(member);
        elf_end(member);
    }
    return ok && (end + end % 2 >= archive->file->bytes || refuse_cut(archive, err));
}

static int compare_tiles(const void *a, const void *b)
{
    return COMPARE(((const struct tile_size *)a)->tile, ((const struct tile_size *)b)->tile);
}

static bool store_sizes(struct ipu_model *model, struct archive *archive, struct error *err)
{
    const char *name = archive->file->name;
    if (!archive->count)
        return error_at(err, name, 0,
                        "it is an archive, but holds no tile's file such as t_0.elf; capture one "
                        "with the Poplar option autoReport.outputArchive");
    array_sort(archive->sizes, archive->count, sizeof *archive->sizes, compare_tiles);
    for (size_t tile = 0; tile < MAX(archive->count, model->tiles); tile++)
        if (tile == archive->count || archive->sizes[tile].tile != tile)
            return error_at(err, name, 0,
                            "it is incomplete: t_%zu.elf is not there exactly once; copy it again",
                            tile);
    if (!model->tiles && !ipu_set_tiles(model, archive->count, IPU_UNKNOWN, name, err))
        return false;
    for (size_t measure = IPU_TOTAL; measure <= IPU_TOTAL_WITH_GAPS; measure++) {
        free(model->tile_bytes[measure]);
        model->tile_bytes[measure] = mem_alloc(model->tiles, sizeof(uint64_t));
        for (size_t tile = 0; tile < model->tiles; tile++)
            model->tile_bytes[measure][tile] = archive->sizes[tile].bytes;
    }
    model->gaps_unknown = true;
    strings_add(&model->notes, "The tile archive has one size for each tile, gaps included, so the "
                               "totals with and without gaps both show it.");
    return true;
}

bool ipu_read_archive(struct ipu_model *model, const struct ipu_file *file, struct error *err)
{
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_system(err, "read it", file->name, errno);
    elf_version(EV_CURRENT);
    struct archive archive = {.file = file};
    Elf *all = elf_begin(descriptor, ELF_C_READ, NULL);
    bool ok = elf_kind(all) == ELF_K_AR ? read_members(&archive, descriptor, all, err)
                                        : refuse_cut(&archive, err);
    ok = ok && store_sizes(model, &archive, err);
    elf_end(all);
    close(descriptor);
    free(archive.sizes);
    return ok;
}
