/* What the module's h5slab_box was given, and the same as a box of the C interface. */
#ifndef H5SLAB_BOX_H
#define H5SLAB_BOX_H

#include "part.h"

#pragma GCC visibility push(hidden)

typedef struct {
    int64_t length; /* negative if the argument was absent */
    int64_t values[15];
} numbers_t;

typedef struct {
    numbers_t dims, first, last, width, width_above, periodic, order;
    int64_t column_count; /* likewise */
    int64_t column_dim, corners;
} given_box_t;

/* `box` points into the struct, so it must not be copied. */
typedef struct {
    h5slab_box_t box;
    hsize_t dims[15], start[15], count[15], width[15], width_above[15];
    int periodic[15];
    unsigned order[15];
} box_t;

/* Reads box number `index` of the argument `name`. It makes its `columns` count from 0. */
bool box_read(box_t *box, const given_box_t *given, int64_t *columns, const char *name, size_t index);

/* Refuses the array of part `index` unless it has the shape of the box with its ghost cells. */
bool box_fits(const box_t *box, const array_t *array, size_t index);

#pragma GCC visibility pop

#endif
