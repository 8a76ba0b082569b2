#include "server.h"

#include <h5slab.h>

/* The most memory that one client's write to one chunk may claim. */
static const size_t WRITE_LIMIT = (size_t)1 << 33;

static hid_t open_stream(session_t *session, const request_t *request, hid_t part) {
    store_t *store = session->store;
    if (H5Sextent_equal(part, store->chunk_space) <= 0)
        return FAILURE("the request's selection is not of a chunk");
    if (!request->is_write)
        return h5slab_serialize_open(part, store_elements(store, request->origin), store->type,
                                     store->type, NULL, NULL);
    if (!(session->written = store_chunk(store, request->origin))) return -1;
    h5slab_plan_options_t options = H5SLAB_PLAN_OPTIONS_INIT;
    options.dxpl = pooled_dxpl(&session->written->pool);
    hid_t stream = h5slab_deserialize_open(part, session->written->elements, store->type, &options,
                                           WRITE_LIMIT);
    KEEPING_ERRORS(H5Pclose(options.dxpl));
    return stream;
}

herr_t server_begin(session_t *session, store_t *store, const request_t *request) {
    hid_t part = H5Sdecode(request->selection);
    if (part < 0) return -1;
    *session = (session_t){.store = store};
    session->stream = open_stream(session, request, part);
    KEEPING_ERRORS(H5Sclose(part));
    return session->stream < 0 ? -1 : 0;
}

hssize_t server_send(session_t *session, void *packet) {
    return h5slab_serialize_next(session->stream, packet, PACKET_BYTES);
}

herr_t server_receive(session_t *session, const void *packet, size_t size) {
    return h5slab_deserialize_next(session->stream, packet, size, NULL) < 0 ? -1 : 0;
}

herr_t server_end(session_t *session) {
    if (h5slab_serial_close(session->stream) < 0) return -1;
    bool has_garbage = session->written && session->store->holds_pointers;
    return has_garbage ? store_compact(session->store, session->written) : 0;
}
