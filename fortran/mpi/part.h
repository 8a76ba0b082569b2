/* The module's h5slab_part_t, and lists of it. */
#ifndef H5SLAB_PART_H
#define H5SLAB_PART_H

#include "../ext/descriptor.h"
#include "handles.h"

#pragma GCC visibility push(hidden)

typedef struct {
    /* Its name is null in a part that is of no use. Fortran copies parts, so the pointers of its
     * memory only say whether there are dims and strides. */
    array_t array;
    const char *fault; /* null in a variable that was never assigned */
    hid_t space, mem_space, type;
    int number;
    bool has_type, has_order;
} part_t;

/* One of these joins a type's code in the tag of a box's field, or of a part with an order. */
#define TAG_OF_A_FIELD (INT64_C(1) << 32)
#define TAG_OF_AN_ORDER (INT64_C(1) << 33)

typedef struct {
    const char *name;
    const char *first;
    ptrdiff_t stride;
    size_t count;
} parts_t;

/* `list` is null if the argument is absent. */
static inline parts_t parts_of(const CFI_cdesc_t *list, const char *name) {
    if (!list || list->dim[0].extent <= 0) return (parts_t){name, NULL, 0, 0};
    return (parts_t){name, list->base_addr, list->dim[0].sm, (size_t)list->dim[0].extent};
}

static inline const part_t *part_at(parts_t parts, size_t index) {
    return (const void *)(parts.first + (ptrdiff_t)index * parts.stride);
}

/* Copies a part's array, or reports why the part is of no use. */
bool part_read(parts_t parts, size_t index, array_t *array);

#pragma GCC visibility pop

#endif
