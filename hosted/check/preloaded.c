/* The preloaded library links with neither HDF5 nor MPI, which would displace a program's own. It
 * opens the core, which does, when the first call comes. */
#include <dlfcn.h>
#include <stdio.h>

#include "notice.h"
#include "route.h"

enum { REMEMBERED = 251 };

static const core_t *core_for(const char *name, void *real) {
    static char has_warned;
    void *library = dlopen(CORE_LIBRARY, RTLD_LAZY);
    void *linked = library ? dlsym(library, name) : NULL;
    if (linked && linked == real) {
        note_interception();
        return dlsym(library, "h5slab_check_core");
    }
    if (!is_first_rank() || __atomic_test_and_set(&has_warned, __ATOMIC_RELAXED)) return NULL;
    if (!library)
        fprintf(stderr, PREFIX "no call is checked: %s\n", dlerror());
    else
        fprintf(stderr, PREFIX "calls of %s are not checked: the checker was built for %s\n",
                file_of(real), file_of(linked));
    return NULL;
}

/* The answer depends on the caller, as each module of a Python program may bring its own HDF5. */
route_t find_route(const char *name, const void *caller) {
    static __thread struct known {
        const char *name;
        const void *caller;
        route_t route;
    } routes[REMEMBERED];
    struct known *known = &routes[((uintptr_t)name ^ (uintptr_t)caller) % REMEMBERED];
    if (known->name != name || known->caller != caller) {
        void *real = real_call(name, caller);
        *known = (struct known){name, caller, {as_function(real), core_for(name, real)}};
    }
    return known->route;
}

__attribute__((destructor)) static void at_exit(void) { report_silence(); }
