/* MPI as the transport of an exchange. The calls return NULL, or else the cause of a failure. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "channel.h"
#include "rows.h"
#include "segment.h"

typedef struct {
    seat_t seat;
    segment_t segment;
    MPI_Request requests[H5SLAB_TRANSPORT_SLOTS];
    bool is_receive[H5SLAB_TRANSPORT_SLOTS];
    rows_type_t *types[H5SLAB_TRANSPORT_SLOTS];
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
        link, MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_INT64_T, MPI_MIN, link->seat.comm));
}

/* Takes one letter, if one has come. */
static int take_letter(link_t *link, h5slab_room_func_t room, void *inbox) {
    MPI_Status status;
    int has_come, size;
    int code = MPI_Iprobe(MPI_ANY_SOURCE, LETTER_TAG, link->seat.comm, &has_come, &status);
    if (code != MPI_SUCCESS || !has_come) return code;
    if ((code = MPI_Get_count(&status, MPI_BYTE, &size)) != MPI_SUCCESS) return code;
    void *bytes = room(inbox, status.MPI_SOURCE, (size_t)size);
    code = MPI_Recv(bytes, bytes ? size : 0, MPI_BYTE, status.MPI_SOURCE, LETTER_TAG, link->seat.comm,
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
    int code = MPI_SUCCESS, is_over = link->seat.ranks == 1;
    /* With sessions alone and one rank, MPICH 4.0 crashes in MPI_Test. */
    void *own = is_over && count > 0 ? room(inbox, 0, letters->size) : NULL;
    if (own) memcpy(own, letters->bytes, letters->size);
    while (code == MPI_SUCCESS && !is_over) {
        if (started < count && started - taken < H5SLAB_TRANSPORT_SLOTS) {
            const h5slab_letter_t *letter = &letters[started];
            code = MPI_Issend(letter->bytes, (int)letter->size, MPI_BYTE, letter->peer, LETTER_TAG,
                              link->seat.comm, &link->requests[started++ % H5SLAB_TRANSPORT_SLOTS]);
        } else if (taken < count) {
            int is_taken = 0;
            code = MPI_Test(&link->requests[taken % H5SLAB_TRANSPORT_SLOTS], &is_taken,
                            MPI_STATUS_IGNORE);
            taken += is_taken != 0;
        } else if (barrier == MPI_REQUEST_NULL) {
            code = MPI_Ibarrier(link->seat.comm, &barrier);
        } else {
            code = MPI_Test(&barrier, &is_over, MPI_STATUS_IGNORE);
        }
        if (code == MPI_SUCCESS && !is_over) code = take_letter(link, room, inbox);
    }
    return cause_of(link, code);
}

static const char *share(void *context, size_t size) {
    link_t *link = context;
    return cause_of(link, h5slab_mpi_segment_create(link->seat.comm, size, &link->segment));
}

static const char *shared_by(void *context, int rank, void **memory) {
    link_t *link = context;
    return cause_of(link, h5slab_mpi_segment_find(&link->segment, rank, memory));
}

static const char *start(link_t *link, bool receives, int slot, int peer, void *first, int count,
                         MPI_Datatype type) {
    const seat_t *seat = &link->seat;
    MPI_Request *request = &link->requests[slot];
    link->is_receive[slot] = receives;
    return cause_of(link, receives ? MPI_Irecv(first, count, type, peer, seat->tag, seat->comm, request)
                                   : MPI_Isend(first, count, type, peer, seat->tag, seat->comm, request));
}

static const char *start_rows(link_t *link, bool receives, int slot, int peer,
                              const h5slab_transport_rows_t *rows, size_t count) {
    const char *cause = cause_of(link, h5slab_mpi_rows_type(&link->types[slot], rows, count));
    return cause ? cause : start(link, receives, slot, peer, rows->start, 1, link->types[slot]->type);
}

static const char *start_send(void *context, int slot, int peer, const void *bytes, size_t size) {
    return start(context, false, slot, peer, (void *)bytes, (int)size, MPI_BYTE);
}

static const char *start_receive(void *context, int slot, int peer, void *bytes, size_t size) {
    return start(context, true, slot, peer, bytes, (int)size, MPI_BYTE);
}

/* MPI copies the rows of a datatype straight into its own buffers, which saves the copies of packing.
 * Open MPI does that well from a cache line on. MPICH pays much for each message and each plane. */
static int prefers_rows(void *context, const h5slab_transport_rows_t *rows, size_t size) {
    (void)context, (void)size;
#ifdef OPEN_MPI
    return rows->bytes >= 64;
#else
    return rows->bytes >= 1024 && size >= 64 << 10 && (rows->counts[1] == 1 || rows->counts[0] >= 32);
#endif
}

static const char *send_rows(void *context, int slot, int peer, const h5slab_transport_rows_t *rows,
                             size_t count) {
    return start_rows(context, false, slot, peer, rows, count);
}

static const char *receive_rows(void *context, int slot, int peer, const h5slab_transport_rows_t *rows,
                                size_t count) {
    return start_rows(context, true, slot, peer, rows, count);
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
        link, MPI_Iprobe(MPI_ANY_SOURCE, LETTER_TAG, link->seat.comm, &has_come, MPI_STATUS_IGNORE));
}

static void close_link(void *context) {
    link_t *link = context;
    for (int slot = 0; slot < H5SLAB_TRANSPORT_SLOTS; slot++) h5slab_mpi_rows_free(link->types[slot]);
    h5slab_mpi_segment_free(&link->segment);
    h5slab_mpi_leave_seat(&link->seat);
    free(link);
}

/* Collective. The core closes the transport, whatever becomes of the exchange. */
static bool open_link(const char *call, MPI_Comm comm, bool has_parts, h5slab_transport_t *transport) {
    if (!h5slab_mpi_can_use(call, comm)) return false;
    link_t *link = calloc(1, sizeof *link);
    seat_t seat;
    if (!h5slab_mpi_take_seat(call, comm, has_parts, link != NULL, &seat)) return free(link), false;
    link->seat = seat;
    *transport = (h5slab_transport_t){.size = sizeof *transport,
                                      .context = link,
                                      .rank = seat.rank,
                                      .ranks = seat.ranks,
                                      .minimum = minimum,
                                      .deliver = deliver,
                                      .share = share,
                                      .shared_by = shared_by,
                                      .send = start_send,
                                      .receive = start_receive,
                                      .test = test,
                                      .progress = progress,
                                      .close = close_link,
                                      .prefers_rows = prefers_rows,
                                      .send_rows = send_rows,
                                      .receive_rows = receive_rows};
    return true;
}

static hid_t traced(const char *call, hid_t exchange) {
    return exchange < 0 ? h5slab_mpi_traced(call, -1) : exchange;
}

hid_t h5slab_mpi_exchange_create(MPI_Comm comm, size_t have_count, const h5slab_part_t *have,
                                 size_t want_count, const h5slab_part_t *want) {
    h5slab_transport_t transport;
    if (!open_link(__func__, comm, have_count > 0, &transport)) return H5I_INVALID_HID;
    return traced(__func__, h5slab_exchange_create(&transport, have_count, have, want_count, want));
}

hid_t h5slab_mpi_exchange_plan(MPI_Comm comm, size_t have_count, const h5slab_part_t *have,
                               size_t want_count, const h5slab_part_t *want,
                               const h5slab_exchange_options_t *options) {
    h5slab_transport_t transport;
    if (!open_link(__func__, comm, have_count > 0, &transport)) return H5I_INVALID_HID;
    return traced(__func__, h5slab_exchange_plan(&transport, have_count, have, want_count, want, options));
}

hid_t h5slab_mpi_exchange_plan_boxes(MPI_Comm comm, size_t have_count, const h5slab_box_t *have,
                                     size_t want_count, const h5slab_box_t *want,
                                     const h5slab_exchange_options_t *options) {
    h5slab_transport_t transport;
    if (!open_link(__func__, comm, have_count > 0, &transport)) return H5I_INVALID_HID;
    return traced(__func__,
                  h5slab_exchange_plan_boxes(&transport, have_count, have, want_count, want, options));
}

hid_t h5slab_mpi_exchange_plan_halo(MPI_Comm comm, size_t count, const h5slab_box_t *boxes,
                                    const h5slab_exchange_options_t *options) {
    h5slab_transport_t transport;
    if (!open_link(__func__, comm, count > 0, &transport)) return H5I_INVALID_HID;
    return traced(__func__, h5slab_exchange_plan_halo(&transport, count, boxes, options));
}
