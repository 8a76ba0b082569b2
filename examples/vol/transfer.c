/* Elements cross a small buffer, the wire, in the dataset's type. One plan puts them on it and
 * another takes them off. */
#include "transfer.h"

#include <h5slab.h>
#include <stdlib.h>

enum { WIRE_BYTES = 4096 };

typedef struct {
    store_t *store;
    hid_t mem_type, dxpl;
    void *read_buf;
    const void *write_buf;
    unsigned conversion; /* From h5slab_query_conversion. */
    void *wire;
    size_t wire_bytes;
    pool_t *wire_pool; /* The variable-length data of the elements on the wire. */
} request_t;

/* A plan from one side of a chunk to the wire. */
static hid_t plan_sending(request_t *request, const h5slab_chunk_t *chunk, int side, hid_t type) {
    h5slab_plan_options_t options = {.size = sizeof options};
    options.dxpl = pooled_dxpl(request->dxpl, &request->wire_pool);
    hid_t plan = h5slab_chunk_plan(chunk, side, type, H5SLAB_SIDE_PACKED, request->store->type,
                                   &options);
    KEEPING_ERRORS(H5Pclose(options.dxpl));
    return plan;
}

/* A plan from the wire to one side of a chunk. */
static hid_t plan_receiving(const request_t *request, const h5slab_chunk_t *chunk, int side,
                            hid_t type, hid_t dxpl) {
    h5slab_plan_options_t options = {.size = sizeof options, .dxpl = dxpl};
    return h5slab_chunk_plan(chunk, H5SLAB_SIDE_PACKED, request->store->type, side, type, &options);
}

static void close_plan(hid_t plan) {
    if (plan >= 0) KEEPING_ERRORS(H5Dplan_close(plan));
}

/* Moves one wire's worth, from element `position` on. Gives the number moved. */
static hssize_t move(const request_t *request, hid_t plan, const void *from, void *to,
                     hsize_t position) {
    return H5Dplan_next(plan, from, to, &position, request->wire_bytes);
}

static herr_t read_chunk(const h5slab_chunk_t *chunk, void *data) {
    request_t *request = data;
    const void *stored = store_elements(request->store, chunk->origin);
    hid_t fetch = plan_sending(request, chunk, H5SLAB_SIDE_CHUNK, request->store->type);
    hid_t deliver = fetch < 0 ? -1
                              : plan_receiving(request, chunk, H5SLAB_SIDE_MEMORY,
                                               request->mem_type, request->dxpl);
    hssize_t moved = deliver < 0 ? -1 : 0;
    for (hsize_t done = 0; moved >= 0 && done < chunk->count; done += moved) {
        moved = move(request, fetch, stored, request->wire, done);
        if (moved >= 0) moved = move(request, deliver, request->wire, request->read_buf, done);
        pool_empty(&request->wire_pool);
    }
    close_plan(fetch);
    close_plan(deliver);
    return moved < 0 ? -1 : 0;
}

static herr_t write_chunk(const h5slab_chunk_t *chunk, void *data) {
    request_t *request = data;
    store_t *store = request->store;
    chunk_t *stored = store_chunk(store, chunk->origin);
    if (!stored) return -1;

    hid_t fetch = -1, pack = -1, keep = -1, dxpl = pooled_dxpl(request->dxpl, &stored->pool);
    bool planned =
        (fetch = plan_sending(request, chunk, H5SLAB_SIDE_CHUNK, store->type)) >= 0 &&
        (pack = plan_sending(request, chunk, H5SLAB_SIDE_MEMORY, request->mem_type)) >= 0 &&
        (keep = plan_receiving(request, chunk, H5SLAB_SIDE_CHUNK, store->type, dxpl)) >= 0;
    hssize_t moved = planned ? 0 : -1;
    for (hsize_t done = 0; moved >= 0 && done < chunk->count; done += moved) {
        /* The wire carries whole elements, so it needs the members that the caller lacks. */
        if (request->conversion & H5SLAB_KEEPS_DST)
            moved = move(request, fetch, stored->elements, request->wire, done);
        if (moved >= 0) moved = move(request, pack, request->write_buf, request->wire, done);
        if (moved >= 0) moved = move(request, keep, request->wire, stored->elements, done);
        pool_empty(&request->wire_pool);
    }
    close_plan(fetch);
    close_plan(pack);
    close_plan(keep);
    KEEPING_ERRORS(H5Pclose(dxpl));
    if (moved < 0) return -1;
    return store->holds_pointers ? store_compact(store, stored) : 0;
}

static herr_t serve(request_t *request, hid_t mem_space, hid_t file_space,
                    h5slab_chunk_func_t each_chunk) {
    const store_t *store = request->store;
    if (h5slab_resolve_spaces(store->space, mem_space, file_space, &mem_space, &file_space) < 0)
        return -1;
    request->wire_bytes = store->element_bytes > WIRE_BYTES ? store->element_bytes : WIRE_BYTES;
    request->wire = malloc(request->wire_bytes);
    herr_t status = !request->wire ? FAILURE("no memory for the wire")
                                   : h5slab_split_by_chunk(file_space, mem_space, store->rank,
                                                           store->chunk_dims, each_chunk, request);
    free(request->wire);
    KEEPING_ERRORS(H5Sclose(mem_space); H5Sclose(file_space));
    return status;
}

herr_t transfer_read(store_t *store, hid_t mem_type, hid_t mem_space, hid_t file_space, hid_t dxpl,
                     void *buf) {
    request_t request = {.store = store, .mem_type = mem_type, .dxpl = dxpl, .read_buf = buf};
    if (h5slab_query_conversion(store->type, mem_type, &request.conversion) < 0) return -1;
    return serve(&request, mem_space, file_space, read_chunk);
}

herr_t transfer_write(store_t *store, hid_t mem_type, hid_t mem_space, hid_t file_space, hid_t dxpl,
                      const void *buf) {
    request_t request = {.store = store, .mem_type = mem_type, .dxpl = dxpl, .write_buf = buf};
    if (h5slab_query_conversion(mem_type, store->type, &request.conversion) < 0) return -1;
    return serve(&request, mem_space, file_space, write_chunk);
}
