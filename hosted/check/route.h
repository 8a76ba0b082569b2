/* Where a wrapper sends its call. */
#ifndef ROUTE_H
#define ROUTE_H

#include "../launcher/lookup.h"
#include "call.h"

#define EXPORTED __attribute__((visibility("default")))

typedef struct {
    function_t real;
    const core_t *core; /* null for an HDF5 that the core was not built for */
} route_t;

extern EXPORTED const core_t h5slab_check_core;

/* When preloaded. `name` is a literal. */
route_t find_route(const char *name, const void *caller);

/* When linked in. */
const core_t *linked_core(void);

#endif
