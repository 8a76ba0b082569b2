/* Finds the function that a preloaded library stands in front of. */
#ifndef LOOKUP_H
#define LOOKUP_H

typedef void (*function_t)(void);

/* ISO C has no cast from dlsym's result. */
static inline function_t as_function(void *address) {
    return (union { void *address; function_t function; }){address}.function;
}

__attribute__((visibility("hidden"))) const char *file_of(const void *address);

/* The definition in a loaded library or in what that links with, unless it is our own. */
__attribute__((visibility("hidden"))) void *seen_from(const char *file, const char *name);

/* The first result of `look` that is not null, over the files of all loaded libraries. */
__attribute__((visibility("hidden"))) void *search_libraries(void *(*look)(const char *file, const char *name),
                                                             const char *name);

/* What `caller` would have reached without us, or null. Python loads HDF5 privately, where RTLD_NEXT
 * does not look, and each of its modules may bring its own copy. */
__attribute__((visibility("hidden"))) void *real_call(const char *name, const void *caller);

#endif
