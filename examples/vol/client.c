/* Turns a read or a write into one request for each chunk. Elements travel in the dataset's type,
 * so it is the client that converts, with the caller's callbacks. */
#include "client.h"
#include "server.h"

#include <h5slab.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    store_t *store;
    hid_t mem_type;
    h5slab_plan_options_t options;
    bool is_write;
    void *read_buf;
    const void *write_buf;
    hid_t newest_format; /* In HDF5's default one, a regular selection is a list of its blocks. */
} job_t;

static herr_t send_request(const job_t *job, const h5slab_chunk_t *chunk, session_t *session) {
    hid_t part = h5slab_chunk_space(chunk, H5SLAB_SIDE_CHUNK);
    size_t size = 0;
    request_t *request = NULL;
    herr_t status = part < 0 ? -1 : H5Sencode2(part, NULL, &size, job->newest_format);
    if (status >= 0 && !(request = calloc(1, sizeof *request + size))) status = FAILURE("no memory");
    if (status >= 0) {
        request->is_write = job->is_write;
        memcpy(request->origin, chunk->origin, job->store->rank * sizeof *chunk->origin);
        status = H5Sencode2(part, request->selection, &size, job->newest_format);
    }
    if (status >= 0) status = server_begin(session, job->store, request);
    free(request);
    KEEPING_ERRORS(H5Sclose(part));
    return status;
}

static hid_t open_stream(const job_t *job, const h5slab_chunk_t *chunk) {
    hid_t part = h5slab_chunk_space(chunk, H5SLAB_SIDE_MEMORY), stream;
    if (part < 0) return -1;
    if (job->is_write)
        stream = h5slab_serialize_open(part, job->write_buf, job->mem_type, job->store->type,
                                       &job->options, NULL);
    else
        stream = h5slab_deserialize_open(part, job->read_buf, job->mem_type, &job->options, SIZE_MAX);
    KEEPING_ERRORS(H5Sclose(part));
    return stream;
}

static herr_t move_packets(const job_t *job, hid_t stream, session_t *session) {
    unsigned char packet[PACKET_BYTES];
    for (;;) {
        hssize_t size = job->is_write ? h5slab_serialize_next(stream, packet, sizeof packet)
                                      : server_send(session, packet);
        if (size <= 0) return (herr_t)size;
        if ((job->is_write ? server_receive(session, packet, size)
                           : h5slab_deserialize_next(stream, packet, size, NULL)) < 0)
            return -1;
    }
}

static herr_t move_chunk(const h5slab_chunk_t *chunk, void *job) {
    session_t session;
    if (send_request(job, chunk, &session) < 0) return -1;
    hid_t stream = open_stream(job, chunk);
    herr_t status = stream < 0 ? -1 : move_packets(job, stream, &session);
    /* Closing a stream that was cut short is an error. */
    if (status < 0) KEEPING_ERRORS(h5slab_serial_close(stream));
    else status = h5slab_serial_close(stream);
    if (status < 0) KEEPING_ERRORS(server_end(&session));
    else status = server_end(&session);
    return status;
}

static herr_t run(job_t *job, hid_t mem_space, hid_t file_space, hid_t dxpl) {
    const store_t *store = job->store;
    unsigned flags;
    if (h5slab_query_conversion(job->is_write ? job->mem_type : store->type,
                                job->is_write ? store->type : job->mem_type, &flags) < 0 ||
        h5slab_resolve_spaces(store->space, mem_space, file_space, &mem_space, &file_space) < 0)
        return -1;
    job->options = (h5slab_plan_options_t)H5SLAB_PLAN_OPTIONS_INIT;
    job->options.dxpl = dxpl;
    job->newest_format = H5Pcreate(H5P_FILE_ACCESS);
    herr_t status = H5Pset_libver_bounds(job->newest_format, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST);
    if (status >= 0)
        status = h5slab_split_by_chunk(file_space, mem_space, store->rank, store->chunk_dims,
                                       move_chunk, job);
    KEEPING_ERRORS(H5Pclose(job->newest_format); H5Sclose(mem_space); H5Sclose(file_space));
    return status;
}

herr_t client_read(store_t *store, hid_t mem_type, hid_t mem_space, hid_t file_space, hid_t dxpl,
                   void *buf) {
    job_t job = {.store = store, .mem_type = mem_type, .read_buf = buf};
    return run(&job, mem_space, file_space, dxpl);
}

herr_t client_write(store_t *store, hid_t mem_type, hid_t mem_space, hid_t file_space, hid_t dxpl,
                    const void *buf) {
    job_t job = {.store = store, .mem_type = mem_type, .is_write = true, .write_buf = buf};
    return run(&job, mem_space, file_space, dxpl);
}
