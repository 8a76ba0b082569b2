#include "module.h"

#include <stddef.h>

typedef struct {
    uintptr_t address;
    module_t *found;
} search_t;

static int note_module(struct dl_phdr_info *loaded, size_t size, void *data) {
    search_t *search = data;
    module_t module = {loaded->dlpi_addr, UINTPTR_MAX, 0, NULL, loaded->dlpi_name};
    (void)size;
    for (const ElfW(Phdr) *part = loaded->dlpi_phdr; part < loaded->dlpi_phdr + loaded->dlpi_phnum; part++) {
        uintptr_t start = module.base + part->p_vaddr, end = start + part->p_memsz;
        if (part->p_type == PT_DYNAMIC) module.dynamic = (const ElfW(Dyn) *)start;
        if (part->p_type == PT_LOAD && start < module.start) module.start = start;
        if (part->p_type == PT_LOAD && end > module.end) module.end = end;
    }
    *search->found = module;
    return module.start <= search->address && search->address < module.end;
}

bool find_module(const void *address, module_t *module) {
    return dl_iterate_phdr(note_module, &(search_t){(uintptr_t)address, module});
}

/* 0 if the module has no such entry. */
static uintptr_t number_of(const module_t *module, ElfW(Sxword) tag) {
    for (const ElfW(Dyn) *entry = module->dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag) return entry->d_un.d_val;
    return 0;
}

/* Some loaders add the base to these entries, and some leave that to their readers. */
static const void *table_of(const module_t *module, ElfW(Sxword) tag) {
    uintptr_t address = number_of(module, tag);
    return (const void *)(address < module->start ? module->base + address : address);
}

void *visit_references(const module_t *module, void *(*visit)(const char *, void *, void *), void *data) {
    const ElfW(Sxword) tables[2][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
    const ElfW(Sym) *symbols = table_of(module, DT_SYMTAB);
    const char *names = table_of(module, DT_STRTAB);
    void *result = NULL;
    for (int table = 0; table < 2; table++) {
        const ElfW(Rela) *references = table_of(module, tables[table][0]);
        size_t count = number_of(module, tables[table][1]) / sizeof *references;
        for (const ElfW(Rela) *at = references; at < references + count && !result; at++) {
            size_t symbol = ELF64_R_SYM(at->r_info);
            if (symbol && !at->r_addend && at->r_offset % sizeof(void *) == 0)
                result = visit(names + symbols[symbol].st_name, *(void **)(module->base + at->r_offset), data);
        }
    }
    return result;
}
