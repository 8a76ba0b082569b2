/* Controls and counters by name. */
#ifndef TUNING_H
#define TUNING_H

#include <h5slab.h>

#include "fixture.h"

static inline int control_index(const char *name) {
    int index = -1;
    CHECK_OK(h5slab_cvar_get_index(name, &index));
    return index;
}

static inline int64_t control(const char *name) {
    int64_t value = -1;
    CHECK_OK(h5slab_cvar_read(control_index(name), &value));
    return value;
}

static inline void set_control(const char *name, int64_t value) {
    CHECK_OK(h5slab_cvar_write(control_index(name), value));
}

static inline int counter(const char *name) {
    int index = -1;
    CHECK_OK(h5slab_pvar_get_index(name, &index));
    return index;
}

static inline long long count_of(const char *name) {
    int64_t value = -1;
    CHECK_OK(h5slab_pvar_read(counter(name), &value));
    return value;
}

static inline void reset(const char *name) { CHECK_OK(h5slab_pvar_reset(counter(name))); }

#endif
