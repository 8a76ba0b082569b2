/* The chunks of one dataset, in the dataset's own type. */
#ifndef STORE_H
#define STORE_H

#include <hdf5.h>
#include <stdbool.h>

/* Pushes an error, and is -1. */
#define FAILURE(...)                                                                        \
    (H5Epush2(H5E_DEFAULT, __FILE__, __func__, __LINE__, H5E_ERR_CLS, H5E_VOL, H5E_BADVALUE, \
              __VA_ARGS__),                                                                 \
     -1)

/* FAILURE, for a function that returns an object. */
#define NO_OBJECT(...) ((void)FAILURE(__VA_ARGS__), NULL)

/* Runs HDF5 calls that clean up, which would otherwise wipe the error stack or add to it. */
#define KEEPING_ERRORS(statements)                \
    do {                                          \
        hid_t errors_ = H5Eget_current_stack();   \
        H5E_BEGIN_TRY statements;                 \
        H5E_END_TRY                               \
        H5Eset_current_stack(errors_);            \
    } while (0)

/* Blocks of variable-length data that are freed together. Null is an empty pool. */
typedef union pool {
    union pool *next;
    long double alignment;
} pool_t;

typedef struct chunk {
    struct chunk *next;
    hsize_t origin[H5S_MAX_RANK];
    void *elements;
    pool_t *pool;
} chunk_t;

enum { BUCKETS = 1024 };

typedef struct {
    hid_t type, space, dcpl, chunk_space;
    int rank;
    hsize_t chunk_dims[H5S_MAX_RANK];
    size_t element_bytes, chunk_bytes, chunks;
    bool holds_pointers;
    chunk_t blank; /* Fill values. It stands in for each chunk that was never written. */
    chunk_t *buckets[BUCKETS];
} store_t;

store_t *store_create(hid_t type, hid_t space, hid_t dcpl);
void store_destroy(store_t *store);
herr_t store_resize(store_t *store, const hsize_t *dims);

const void *store_elements(store_t *store, const hsize_t *origin);
/* Makes the chunk if it is not there. */
chunk_t *store_chunk(store_t *store, const hsize_t *origin);

/* A transfer property list whose conversions put variable-length data in `*pool`. */
hid_t pooled_dxpl(pool_t **pool);
/* Frees the variable-length data that the chunk's elements no longer point to. */
herr_t store_compact(const store_t *store, chunk_t *chunk);

#endif
