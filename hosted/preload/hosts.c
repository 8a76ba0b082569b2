#include "hosts.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../launcher/lookup.h"
#include "module.h"

#define PREFIX "libh5slab_preload: "
/* Every HDF5 has this function, and nothing stands in front of it. */
#define LANDMARK "H5get_libversion"

/* A module that has called us. It stays loaded, so that its addresses stay its own. */
typedef struct caller {
    const struct caller *next;
    uintptr_t start, end;
    /* Null if it refers to no HDF5. */
    const host_t *host;
} caller_t;

/* Both lists only grow, and take no lock, so they work in the child of a fork. */
static const host_t *hosts;
static const caller_t *callers;

#define FIRST(list) __atomic_load_n(&(list), __ATOMIC_ACQUIRE)
#define PUSH(list, item) \
    __atomic_compare_exchange_n(&(list), &(item)->next, item, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)

static void *if_named(const char *name, void *address, void *wanted) {
    return strcmp(name, wanted) ? NULL : address;
}

/* A program that uses one of HDF5's variables may hold it, and HDF5 then refers to that copy. */
static void *find_symbol(void *library, const char *name) {
    void *own = dlsym(library, name), *used = NULL;
    module_t module;
    if (own && !strcmp(name + strlen(name) - 2, "_g") && find_module(own, &module))
        used = visit_references(&module, if_named, (void *)name);
    return used ? used : own;
}

/* Another library that stands in front of HDF5, such as a profiler, still gets the calls we leave. */
static transfer_t find_real(void *library, const char *name) {
    void *next = dlsym(RTLD_NEXT, name), *landmark = next ? seen_from(file_of(next), LANDMARK) : NULL;
    bool is_in_front = next && (!landmark || file_of(landmark) != file_of(next));
    return (transfer_t)as_function(is_in_front ? next : dlsym(library, name));
}

static const host_t *find_host(const host_t *host, const void *library) {
    while (host && host->library != library) host = host->next;
    return host;
}

/* The HDF5 that `landmark` lies in. */
static const host_t *host_at(void *landmark) {
    void *library = landmark ? dlopen(file_of(landmark), RTLD_LAZY | RTLD_NOLOAD) : NULL;
    const host_t *first = FIRST(hosts), *known = find_host(first, library);
    host_t *host = library && !known ? malloc(sizeof *host) : NULL;
    if (!host) return known;
    *host = (host_t){first, library, {find_real(library, "H5Dread"), find_real(library, "H5Dwrite")},
                     (int (*)(hid_t))as_function(dlsym(library, "H5Iget_type")), NULL};
    unsigned major = 0, minor = 0, release = 0;
    ((herr_t(*)(unsigned *, unsigned *, unsigned *))as_function(landmark))(&major, &minor, &release);
    const char *missing = NULL;
    if (major == 2 || (major == 1 && minor >= 12))
        host->binding = h5slab_private_bind(find_symbol, library, &missing);
    while (!PUSH(hosts, host))
        if ((known = find_host(host->next, library))) return free(host), known;
    if (!host->binding)
        fprintf(stderr, PREFIX "HDF5 %u.%u.%u in %s runs as it is: h5slab needs %s\n", major, minor, release,
                file_of(landmark), missing ? missing : "1.12 to 2.x");
    return host;
}

/* A function that has not been called yet may still lead to the module's own stub. */
static void *if_in_hdf5(const char *name, void *address, void *unused) {
    Dl_info found;
    (void)unused;
    if (strncmp(name, "H5", 2) || !dladdr(address, &found) || found.dli_saddr != address) return NULL;
    void *landmark = seen_from(found.dli_fname, LANDMARK);
    return landmark && file_of(landmark) == found.dli_fname ? landmark : NULL;
}

/* Where the loader has sent the module's other calls of HDF5 says more than the order of libraries:
 * Python loads each module's privately, and Debian's builds differ in their symbols' versions. */
static const host_t *meet_caller(const void *address) {
    module_t module;
    if (!find_module(address, &module)) return NULL;
    if (*module.file) dlopen(module.file, RTLD_LAZY | RTLD_NOLOAD);
    void *landmark = visit_references(&module, if_in_hdf5, NULL);
    const host_t *host = host_at(landmark ? landmark : seen_from(module.file, LANDMARK));
    caller_t *caller = malloc(sizeof *caller);
    if (caller) *caller = (caller_t){FIRST(callers), module.start, module.end, host};
    while (caller && !PUSH(callers, caller)) continue;
    return host;
}

static bool knows_ids(const host_t *host, const call_t *call) {
    const hid_t ids[] = {call->dset, call->mem_type, call->mem_space, call->file_space, call->dxpl};
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) {
        bool is_constant = i >= 2 && (uint64_t)ids[i] <= 2; /* as H5S_ALL and H5P_DEFAULT are */
        if (!is_constant && (!host->kind_of || host->kind_of(ids[i]) <= 0)) return false;
    }
    return true;
}

static void *meet_host(const char *file, const char *landmark) {
    host_at(seen_from(file, landmark));
    return NULL;
}

/* After a tail call, the return address is in a module that may know nothing of HDF5. */
static const host_t *host_by_ids(const call_t *call) {
    for (int attempt = 0; attempt < 2; attempt++) {
        const host_t *found = NULL;
        for (const host_t *host = FIRST(hosts); host; host = host->next) {
            if (!knows_ids(host, call)) continue;
            if (found) return fputs(PREFIX "cannot tell which of two HDF5 libraries was called\n", stderr), NULL;
            found = host;
        }
        if (found) return found;
        if (attempt == 0) search_libraries(meet_host, LANDMARK);
    }
    /* Any will refuse the call. */
    if (!FIRST(hosts)) fputs(PREFIX "HDF5 was called, but none is loaded\n", stderr);
    return FIRST(hosts);
}

const host_t *host_of(const void *address, const call_t *call) {
    const caller_t *caller = FIRST(callers);
    while (caller && (uintptr_t)address - caller->start >= caller->end - caller->start) caller = caller->next;
    if (caller && caller->host) return caller->host;
    const host_t *host = caller ? NULL : meet_caller(address);
    if (!caller && !host) search_libraries(meet_host, LANDMARK);
    if (!host) host = host_by_ids(call);
    dlerror(); /* Our failed lookups are not the program's. */
    return host;
}
