/* Finds the function that a preloaded library stands in front of. */
#ifndef LOOKUP_H
#define LOOKUP_H

typedef void (*function_t)(void);

/* ISO C has no cast from dlsym's result. */
static inline function_t as_function(void *address) {
    return (union { void *address; function_t function; }){address}.function;
}

__attribute__((visibility("hidden"))) const char *file_of(const void *address);

/* What `caller` would have reached without us, or null. Python loads HDF5 privately, where RTLD_NEXT
 * does not look, and each of its modules may bring its own copy. */
__attribute__((visibility("hidden"))) void *real_call(const char *name, const void *caller);

#endif
