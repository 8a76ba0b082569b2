/* libh5slab_preload: calls h5slab_register_conversions for a program that cannot be rebuilt.
 *
 * It stands in front of the calls that open a file, as every read and write follows one, also after
 * H5close. It links with neither HDF5 nor h5slab, so a process that opens no file loads neither. */
#include <dlfcn.h>
#include <hdf5.h>
#include <stdarg.h>
#include <stdio.h>

#include "lookup.h"

/* Only the first warning is printed. */
__attribute__((format(printf, 1, 2))) static void warn(const char *format, ...) {
    static char warned;
    va_list arguments;
    if (__atomic_test_and_set(&warned, __ATOMIC_RELAXED)) return;
    va_start(arguments, format);
    fputs("libh5slab_preload: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

/* Registers the conversions if `real` belongs to the HDF5 that the hosted library links with. */
static void register_beside(const char *name, void *real) {
    void *hosted = dlopen(HOSTED_LIBRARY, RTLD_LAZY);
    if (!hosted) {
        warn("HDF5 keeps its own conversions: %s", dlerror());
        return;
    }
    void *linked = dlsym(hosted, name);
    herr_t (*install)(void) =
        (herr_t (*)(void))as_function(dlsym(hosted, "h5slab_register_conversions"));
    if (linked != real)
        warn("%s keeps its own conversions: h5slab was built for %s", file_of(real), file_of(linked));
    else if (!install || install() < 0)
        warn("h5slab_register_conversions failed in %s", file_of(real));
    dlclose(hosted); /* it is marked to stay loaded */
}

static function_t prepare(const char *name, const void *caller) {
    void *real = real_call(name, caller);
    if (real)
        register_beside(name, real);
    else
        warn("%s was called, but no HDF5 is loaded", name);
    return as_function(real);
}

/* The parentheses keep HDF5's macros of the same names from expanding. */
#define STAND_IN(call, parameters, arguments)                                                     \
    hid_t(call) parameters {                                                                      \
        hid_t(*real) parameters = (hid_t(*) parameters)prepare(#call, __builtin_return_address(0)); \
        return real ? real arguments : H5I_INVALID_HID;                                           \
    }

STAND_IN(H5Fopen, (const char *name, unsigned flags, hid_t fapl), (name, flags, fapl))
STAND_IN(H5Fcreate, (const char *name, unsigned flags, hid_t fcpl, hid_t fapl),
         (name, flags, fcpl, fapl))
STAND_IN(H5Fopen_async,
         (const char *file, const char *function, unsigned line, const char *name, unsigned flags,
          hid_t fapl, hid_t events),
         (file, function, line, name, flags, fapl, events))
STAND_IN(H5Fcreate_async,
         (const char *file, const char *function, unsigned line, const char *name, unsigned flags,
          hid_t fcpl, hid_t fapl, hid_t events),
         (file, function, line, name, flags, fcpl, fapl, events))
