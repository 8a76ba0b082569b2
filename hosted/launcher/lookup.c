#include "lookup.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

const char *file_of(const void *address) {
    Dl_info info;
    return dladdr(address, &info) ? info.dli_fname : "";
}

void *seen_from(const char *file, const char *name) {
    static const char here;
    void *library = *file ? dlopen(file, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library) return NULL;
    void *address = dlsym(library, name);
    dlclose(library);
    return address && file_of(address) != file_of(&here) ? address : NULL;
}

typedef struct {
    size_t skipped;
    char file[FILENAME_MAX];
} search_t;

/* Only notes a name: dlopen from here would take the loader's locks in the wrong order. */
static int note_library(struct dl_phdr_info *library, size_t size, void *data) {
    search_t *search = data;
    (void)size;
    if (search->skipped-- > 0) return 0;
    snprintf(search->file, sizeof search->file, "%s", library->dlpi_name);
    return 1;
}

void *search_libraries(void *(*look)(const char *file, const char *name), const char *name) {
    void *address = NULL;
    for (size_t index = 0; !address; index++) {
        search_t search = {index, ""};
        if (!dl_iterate_phdr(note_library, &search)) break;
        address = look(search.file, name);
    }
    return address;
}

void *real_call(const char *name, const void *caller) {
    void *address = dlsym(RTLD_NEXT, name);
    if (!address) address = seen_from(file_of(caller), name);
    /* After a tail call, the return address is in a library that may know nothing of HDF5. */
    return address ? address : search_libraries(seen_from, name);
}
