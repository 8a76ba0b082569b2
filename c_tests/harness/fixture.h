/* Arrays, dataspaces and callbacks that many tests use. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include "check.h"

#define DIMS(...) ((const hsize_t[]){__VA_ARGS__})
#define TWO_TO(power) ((hsize_t)1 << (power))

/* The widest of C's floats that h5slab computes with: see docs/install.md. */
#if defined __powerpc__ && defined __GLIBC__
#define LONG_DOUBLE_IS_OPAQUE
typedef double wide_float_t;
#define WIDE_FLOAT H5T_NATIVE_DOUBLE
#else
typedef long double wide_float_t;
#define WIDE_FLOAT H5T_NATIVE_LDOUBLE
#endif

enum { CELLS = 64, UNSET = -1 };

/* When a test starts, source[i] is i and destination[i] is UNSET. */
extern int source[CELLS], destination[CELLS];
void reset_arrays(void);
/* How many cells of the two arrays differ from that. */
int cells_changed(void);

/* These dataspaces are closed when the test ends; H5Scopy gives one that the test may close. */
#define SPACE(...) space_of((int)LENGTH(DIMS(__VA_ARGS__)), DIMS(__VA_ARGS__))
hid_t space_of(int rank, const hsize_t *shape);
/* `count` elements, `stride` apart from `start`, of a line of CELLS. */
hid_t strided(hsize_t start, hsize_t stride, hsize_t count);
hid_t owned(hid_t space);
void close_owned_spaces(void);

/* These change the selection of `space` and return it. `stride` may be null. */
hid_t with_slab(hid_t space, const hsize_t *start, const hsize_t *stride, const hsize_t *count);
hid_t with_points(hid_t space, size_t count, const hsize_t *coordinates);
hid_t with_offset(hid_t space, const hssize_t *offset);
hid_t with_none(hid_t space);

/* The op_data of `collect`, a gather callback that keeps what it is given. Starts as zeros. */
typedef struct {
    int failing_call; /* Counted from 1. */
    int calls;
    size_t sizes[CELLS], total;
    unsigned char bytes[CELLS * 8];
} collector_t;
herr_t collect(const void *piece, size_t bytes, void *collector);

/* The op_data of `feed` (a scatter callback) and `refill` (its buffered form), which hand over
 * the bytes at `next` in pieces of the given sizes. */
typedef struct {
    const void *next;
    size_t sizes[8];
    int failing_call; /* Counted from 1. */
    int calls;
} feeder_t;
herr_t feed(const void **piece, size_t *bytes, void *feeder);
herr_t refill(void *buffer, size_t *bytes, void *feeder);

#endif
