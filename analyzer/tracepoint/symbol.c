/* dladdr knows only exported functions, and libelf would be one more library for every traced
 * program to link. So this looks through the symbol table itself. */
#include "symbol.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* There only if the program has the C++ runtime. */
extern char *demangle(const char *name, char *buffer, size_t *length,
                      int *status) __asm__("__cxa_demangle")
    __attribute__((weak, visibility("default")));

struct place {
    ElfW(Addr) address; /* in memory; once found, in the file */
    const char *path;   /* "" for the program itself */
};

struct image {
    const char *bytes;
    size_t size;
};

static int find_place(struct dl_phdr_info *object, size_t size, void *context)
{
    struct place *place = context;
    ElfW(Addr) address = place->address - object->dlpi_addr;
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_memsz) {
            *place = (struct place){address, object->dlpi_name};
            return 1;
        }
    }
    return 0;
}

/* NULL unless the file holds all of it. */
static const void *part(struct image image, size_t offset, size_t size)
{
    return offset <= image.size && size <= image.size - offset ? image.bytes + offset : NULL;
}

static char *search_table(struct image image, const ElfW(Shdr) * table, const ElfW(Shdr) * strings,
                          ElfW(Addr) address)
{
    const ElfW(Sym) *symbols = part(image, table->sh_offset, table->sh_size);
    const char *names = part(image, strings->sh_offset, strings->sh_size);
    for (size_t i = 0; symbols && names && i < table->sh_size / sizeof *symbols; i++) {
        const ElfW(Sym) *symbol = &symbols[i];
        if (symbol->st_value == address && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
            symbol->st_name < strings->sh_size)
            return strndup(names + symbol->st_name, strings->sh_size - symbol->st_name);
    }
    return NULL;
}

static char *search_image(struct image image, ElfW(Addr) address)
{
    const ElfW(Ehdr) *header = part(image, 0, sizeof *header);
    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return NULL;
    const ElfW(Shdr) *sections = part(image, header->e_shoff, header->e_shnum * sizeof *sections);
    char *name = NULL;
    for (size_t i = 0; sections && !name && i < header->e_shnum; i++) {
        bool has_symbols = sections[i].sh_type == SHT_SYMTAB || sections[i].sh_type == SHT_DYNSYM;
        if (has_symbols && sections[i].sh_link < header->e_shnum)
            name = search_table(image, &sections[i], &sections[sections[i].sh_link], address);
    }
    return name;
}

static char *search_file(struct place place)
{
    struct stat status;
    char *name = NULL;
    int fd = open(place.path[0] ? place.path : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    size_t size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (bytes != MAP_FAILED) {
        name = search_image((struct image){bytes, size}, place.address);
        munmap(bytes, size);
    }
    return name;
}

char *tracepoint_symbol_name(const void *address)
{
    struct place place = {(ElfW(Addr))address, ""};
    char *name = dl_iterate_phdr(find_place, &place) ? search_file(place) : NULL;
    if (!name) {
        const char *file = place.path[0] ? basename(place.path) : program_invocation_short_name;
        return asprintf(&name, "%s+0x%zx", file, (size_t)place.address) < 0 ? NULL : name;
    }
    int status;
    char *readable =
        demangle && strncmp(name, "_Z", 2) == 0 ? demangle(name, NULL, NULL, &status) : NULL;
    if (!readable)
        return name;
    free(name);
    return readable;
}
