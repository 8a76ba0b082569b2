#include "store.h"

#include <h5slab.h>
#include <stdlib.h>
#include <string.h>

/* The most elements in a chunk, for a dataset whose creator chose no shape. */
enum { DEFAULT_CHUNK_ELEMENTS = 4096 };

static void *pool_allocate(size_t bytes, void *pool) {
    pool_t **first = pool, *block = malloc(sizeof *block + bytes);
    if (!block) return NULL;
    block->next = *first;
    *first = block;
    return block + 1;
}

static void pool_keep(void *block, void *pool) {}

static void pool_empty(pool_t **pool) {
    for (pool_t *block; (block = *pool); free(block)) *pool = block->next;
}

hid_t pooled_dxpl(pool_t **pool) {
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER);
    return H5Pset_vlen_mem_manager(dxpl, pool_allocate, pool, pool_keep, NULL) < 0 ? -1 : dxpl;
}

static void chunk_free(chunk_t *chunk) {
    pool_empty(&chunk->pool);
    free(chunk->elements);
    free(chunk);
}

/* The link that leads to a chunk, or the null one at which to add it. */
static chunk_t **find(store_t *store, const hsize_t *origin) {
    hsize_t hash = 0;
    for (int d = 0; d < store->rank; d++) hash = hash * 31 + origin[d] / store->chunk_dims[d];
    chunk_t **link = &store->buckets[hash % BUCKETS];
    while (*link && memcmp((*link)->origin, origin, store->rank * sizeof *origin))
        link = &(*link)->next;
    return link;
}

const void *store_elements(store_t *store, const hsize_t *origin) {
    const chunk_t *chunk = *find(store, origin);
    return chunk ? chunk->elements : store->blank.elements;
}

static void *allocate(size_t count, size_t bytes) {
    void *memory = calloc(count, bytes);
    return memory ? memory : NO_OBJECT("no memory for %zu times %zu bytes", count, bytes);
}

static void *blank_copy(const store_t *store) {
    void *elements = allocate(1, store->chunk_bytes);
    return elements ? memcpy(elements, store->blank.elements, store->chunk_bytes) : NULL;
}

chunk_t *store_chunk(store_t *store, const hsize_t *origin) {
    chunk_t **link = find(store, origin), *chunk;
    if (*link) return *link;
    if (!(chunk = allocate(1, sizeof *chunk)) || !(chunk->elements = blank_copy(store))) {
        free(chunk);
        return NULL;
    }
    memcpy(chunk->origin, origin, store->rank * sizeof *origin);
    store->chunks++;
    return *link = chunk;
}

herr_t store_compact(const store_t *store, chunk_t *chunk) {
    pool_t *pool = NULL;
    hid_t dxpl = pooled_dxpl(&pool);
    void *elements = blank_copy(store);
    herr_t status = -1;
    if (elements)
        status = H5Dtransfer_convert(store->chunk_space, chunk->elements, store->type, H5S_ALL,
                                     elements, store->type, dxpl);
    KEEPING_ERRORS(H5Pclose(dxpl));
    pool_empty(status < 0 ? &pool : &chunk->pool);
    free(status < 0 ? elements : chunk->elements);
    if (status < 0) return -1;
    chunk->pool = pool;
    chunk->elements = elements;
    return 0;
}

static herr_t choose_chunk_dims(store_t *store) {
    if (H5Pget_layout(store->dcpl) == H5D_CHUNKED) {
        int rank = H5Pget_chunk(store->dcpl, H5S_MAX_RANK, store->chunk_dims);
        if (rank == store->rank) return 0;
        return FAILURE("the chunks have rank %d but the dataset has rank %d", rank, store->rank);
    }
    hsize_t *dims = store->chunk_dims, room = DEFAULT_CHUNK_ELEMENTS;
    H5Sget_simple_extent_dims(store->space, dims, NULL);
    for (int d = store->rank; d-- > 0; room /= dims[d])
        if (dims[d] == 0 || dims[d] > room) dims[d] = room;
    return 0;
}

static herr_t make_blank(store_t *store) {
    size_t count = H5Sget_simple_extent_npoints(store->chunk_space), bytes = store->element_bytes;
    char *elements = store->blank.elements = allocate(count, bytes);
    H5D_fill_value_t fill;
    if (!elements || H5Pfill_value_defined(store->dcpl, &fill) < 0) return -1;
    store->chunk_bytes = count * bytes;
    if (fill != H5D_FILL_VALUE_USER_DEFINED) return 0;
    if (H5Pget_fill_value(store->dcpl, store->type, elements) < 0) return -1;
    for (size_t i = 1; i < count; i++) memcpy(elements + i * bytes, elements, bytes);
    if (!store->holds_pointers) return 0;

    /* HDF5 allocated the value's variable-length data. Move it to the pool. */
    void *value = blank_copy(store);
    if (!value) return -1;
    hid_t one = H5Screate(H5S_SCALAR);
    herr_t status = store_compact(store, &store->blank);
    KEEPING_ERRORS(H5Treclaim(store->type, one, H5P_DEFAULT, value); H5Sclose(one));
    free(value);
    return status;
}

store_t *store_create(hid_t type, hid_t space, hid_t dcpl) {
    unsigned flags;
    store_t *store;
    if (H5Tdetect_class(type, H5T_REFERENCE) > 0) return NO_OBJECT("references are not supported");
    if (h5slab_query_conversion(type, type, &flags) < 0 || !(store = allocate(1, sizeof *store)))
        return NULL;
    store->holds_pointers = flags & H5SLAB_DST_POINTERS;
    store->element_bytes = H5Tget_size(type);
    store->rank = H5Sget_simple_extent_ndims(space);
    if ((store->type = H5Tcopy(type)) < 0 || (store->dcpl = H5Pcopy(dcpl)) < 0 ||
        (store->space = H5Scopy(space)) < 0 || H5Sselect_all(store->space) < 0 ||
        choose_chunk_dims(store) < 0 ||
        (store->chunk_space = H5Screate_simple(store->rank, store->chunk_dims, NULL)) < 0 ||
        make_blank(store) < 0) {
        KEEPING_ERRORS(store_destroy(store));
        return NULL;
    }
    return store;
}

void store_destroy(store_t *store) {
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        for (chunk_t *chunk = store->buckets[bucket], *next; chunk; chunk = next) {
            next = chunk->next;
            chunk_free(chunk);
        }
    /* When HDF5 shuts down, it closes these before it ends the connector. */
    const hid_t ids[] = {store->type, store->space, store->dcpl, store->chunk_space};
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++)
        if (H5Iis_valid(ids[i]) > 0) H5Idec_ref(ids[i]);
    pool_empty(&store->blank.pool);
    free(store->blank.elements);
    free(store);
}

/* Puts the fill value back in all of a chunk but the box `kept` at its origin. */
static herr_t trim(const store_t *store, chunk_t *chunk, const hsize_t *kept) {
    const hsize_t zeros[H5S_MAX_RANK] = {0};
    hid_t cut = H5Scopy(store->chunk_space);
    herr_t status = H5Sselect_hyperslab(cut, H5S_SELECT_NOTB, zeros, NULL, kept, NULL);
    if (status >= 0)
        status = H5Dtransfer(cut, store->blank.elements, store->type, cut, chunk->elements);
    KEEPING_ERRORS(H5Sclose(cut));
    return status;
}

/* What a smaller extent leaves out must read as the fill value if the dataset grows again. */
static herr_t forget_beyond(store_t *store, chunk_t **link, const hsize_t *dims) {
    for (chunk_t *chunk; (chunk = *link);) {
        hsize_t kept[H5S_MAX_RANK];
        bool is_outside = false, is_cut = false;
        for (int d = 0; d < store->rank; d++) {
            is_outside |= chunk->origin[d] >= dims[d];
            kept[d] = dims[d] - chunk->origin[d];
            is_cut |= kept[d] < store->chunk_dims[d];
            if (kept[d] > store->chunk_dims[d]) kept[d] = store->chunk_dims[d];
        }
        if (is_outside) {
            *link = chunk->next;
            store->chunks--;
            chunk_free(chunk);
        } else {
            if (is_cut && trim(store, chunk, kept) < 0) return -1;
            link = &chunk->next;
        }
    }
    return 0;
}

herr_t store_resize(store_t *store, const hsize_t *dims) {
    hsize_t old[H5S_MAX_RANK], max[H5S_MAX_RANK];
    bool shrinks = false;
    if (H5Pget_layout(store->dcpl) != H5D_CHUNKED)
        return FAILURE("only a chunked dataset can change its extent");
    H5Sget_simple_extent_dims(store->space, old, max);
    for (int d = 0; d < store->rank; d++) {
        if (dims[d] > max[d])
            return FAILURE("dimension %d cannot be %" PRIuHSIZE ": its maximum is %" PRIuHSIZE, d,
                           dims[d], max[d]);
        shrinks |= dims[d] < old[d];
    }
    for (int bucket = 0; shrinks && bucket < BUCKETS; bucket++)
        if (forget_beyond(store, &store->buckets[bucket], dims) < 0) return -1;
    return H5Sset_extent_simple(store->space, store->rank, dims, max);
}
