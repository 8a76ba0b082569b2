/* MPI as the transport of an exchange. The calls return NULL, or else the cause of a failure. */
#include <stdio.h>
#include <stdlib.h>

#include "common.h"
#include "segment.h"

enum { LETTER_TAG, DATA_TAG };

typedef struct {
    MPI_Comm comm; /* private, and it returns errors */
    segment_t segment;
    MPI_Request requests[H5SLAB_TRANSPORT_SLOTS];
    bool is_receive[H5SLAB_TRANSPORT_SLOTS];
    char cause[MPI_MAX_ERROR_STRING];
} link_t;

static const char *cause_of(link_t *link, int code) {
    int length;
    if (code == MPI_SUCCESS) return NULL;
    if (MPI_Error_string(code, link->cause, &length) != MPI_SUCCESS)
        snprintf(link->cause, sizeof link->cause, "MPI error %d", code);
    return link->cause;
}

static const char *minimum(void *context, int64_t *values, size_t count) {
    link_t *link = context;
    return cause_of(
        link, MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_INT64_T, MPI_MIN, link->comm));
}

/* Takes one letter, if one has come. */
static int take_letter(link_t *link, h5slab_room_func_t room, void *inbox) {
    MPI_Status status;
    int has_come, size;
    int code = MPI_Iprobe(MPI_ANY_SOURCE, LETTER_TAG, link->comm, &has_come, &status);
    if (code != MPI_SUCCESS || !has_come) return code;
    if ((code = MPI_Get_count(&status, MPI_BYTE, &size)) != MPI_SUCCESS) return code;
    void *bytes = room(inbox, status.MPI_SOURCE, (size_t)size);
    code = MPI_Recv(bytes, bytes ? size : 0, MPI_BYTE, status.MPI_SOURCE, LETTER_TAG, link->comm,
                    MPI_STATUS_IGNORE);
    return bytes ? code : MPI_SUCCESS; /* cutting a letter short is how to drop it */
}

/* No rank knows who writes to it. A synchronous send completes only when its letter is taken, so a
 * rank joins a barrier after its last, and takes letters until all ranks have joined. */
static const char *deliver(void *context, const h5slab_letter_t *letters, size_t count,
                           h5slab_room_func_t room, void *inbox) {
    link_t *link = context;
    MPI_Request barrier = MPI_REQUEST_NULL;
    size_t started = 0, taken = 0;
    int code = MPI_SUCCESS, is_over = 0;
    while (code == MPI_SUCCESS && !is_over) {
        if (started < count && started - taken < H5SLAB_TRANSPORT_SLOTS) {
            const h5slab_letter_t *letter = &letters[started];
            code = MPI_Issend(letter->bytes, (int)letter->size, MPI_BYTE, letter->peer, LETTER_TAG,
                              link->comm, &link->requests[started++ % H5SLAB_TRANSPORT_SLOTS]);
        } else if (taken < count) {
            int is_taken = 0;
            code = MPI_Test(&link->requests[taken % H5SLAB_TRANSPORT_SLOTS], &is_taken,
                            MPI_STATUS_IGNORE);
            taken += is_taken != 0;
        } else if (barrier == MPI_REQUEST_NULL) {
            code = MPI_Ibarrier(link->comm, &barrier);
        } else {
            code = MPI_Test(&barrier, &is_over, MPI_STATUS_IGNORE);
        }
        if (code == MPI_SUCCESS && !is_over) code = take_letter(link, room, inbox);
    }
    return cause_of(link, code);
}

static const char *share(void *context, size_t size) {
    link_t *link = context;
    return cause_of(link, h5slab_mpi_segment_create(link->comm, size, &link->segment));
}

static const char *shared_by(void *context, int rank, void **memory) {
    link_t *link = context;
    return cause_of(link, h5slab_mpi_segment_find(&link->segment, rank, memory));
}

static const char *start_send(void *context, int slot, int peer, const void *bytes, size_t size) {
    link_t *link = context;
    link->is_receive[slot] = false;
    return cause_of(link, MPI_Isend(bytes, (int)size, MPI_BYTE, peer, DATA_TAG, link->comm,
                                    &link->requests[slot]));
}

static const char *start_receive(void *context, int slot, int peer, void *bytes, size_t size) {
    link_t *link = context;
    link->is_receive[slot] = true;
    return cause_of(link, MPI_Irecv(bytes, (int)size, MPI_BYTE, peer, DATA_TAG, link->comm,
                                    &link->requests[slot]));
}

static const char *test(void *context, int slot, hssize_t *size) {
    link_t *link = context;
    MPI_Status status;
    int is_complete = 0, length = 0;
    int code = MPI_Test(&link->requests[slot], &is_complete, &status);
    if (code == MPI_SUCCESS && is_complete && link->is_receive[slot])
        code = MPI_Get_count(&status, MPI_BYTE, &length);
    if (is_complete) *size = length;
    return cause_of(link, code);
}

static const char *progress(void *context) {
    link_t *link = context;
    int has_come;
    return cause_of(
        link, MPI_Iprobe(MPI_ANY_SOURCE, LETTER_TAG, link->comm, &has_come, MPI_STATUS_IGNORE));
}

static void close_link(void *context) {
    link_t *link = context;
    int is_finalized;
    h5slab_mpi_segment_free(&link->segment);
    /* H5close may come after MPI_Finalize, and closes what the program has left open. */
    if (MPI_Finalized(&is_finalized) == MPI_SUCCESS && !is_finalized) MPI_Comm_free(&link->comm);
    free(link);
}

/* A communicator of our own with all ranks of `comm`. A group that has nothing comes second. */
static bool join(const char *call, MPI_Comm comm, int has_parts, MPI_Comm *own) {
    int is_inter, others_have;
    if (!CALL_MPI(call, MPI_Comm_test_inter, comm, &is_inter)) return false;
    if (!is_inter) return CALL_MPI(call, MPI_Comm_dup, comm, own);
    return CALL_MPI(call, MPI_Allreduce, &has_parts, &others_have, 1, MPI_INT, MPI_MAX, comm) &&
           CALL_MPI(call, MPI_Intercomm_merge, comm, others_have, own);
}

hid_t h5slab_mpi_exchange_create(MPI_Comm comm, size_t have_count, const h5slab_part_t *have,
                                 size_t want_count, const h5slab_part_t *want) {
    if (!h5slab_mpi_is_running(__func__)) return H5I_INVALID_HID;
    if (comm == MPI_COMM_NULL) return h5slab_mpi_fail(__func__, "comm is MPI_COMM_NULL");
    MPI_Comm own;
    if (!join(__func__, comm, have_count > 0, &own)) return H5I_INVALID_HID;

    link_t *link = malloc(sizeof *link);
    h5slab_transport_t transport = {.size = sizeof transport,
                                    .context = link,
                                    .minimum = minimum,
                                    .deliver = deliver,
                                    .share = share,
                                    .shared_by = shared_by,
                                    .send = start_send,
                                    .receive = start_receive,
                                    .test = test,
                                    .progress = progress,
                                    .close = close_link};
    int is_ready = link != NULL;
    if (CALL_MPI(__func__, MPI_Comm_set_errhandler, own, MPI_ERRORS_RETURN) &&
        CALL_MPI(__func__, MPI_Comm_rank, own, &transport.rank) &&
        CALL_MPI(__func__, MPI_Comm_size, own, &transport.ranks) &&
        CALL_MPI(__func__, MPI_Allreduce, MPI_IN_PLACE, &is_ready, 1, MPI_INT, MPI_MIN, own)) {
        if (link && is_ready) {
            link->comm = own;
            link->segment.start = NULL;
            return h5slab_exchange_create(&transport, have_count, have, want_count, want);
        }
        h5slab_mpi_fail(__func__, "a rank is out of memory");
    }
    MPI_Comm_free(&own);
    free(link);
    return H5I_INVALID_HID;
}
