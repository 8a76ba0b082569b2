/* Private communicators. The exchanges that are planned on one communicator share one, with a tag
 * each, because an MPI may have no more than some thousands. */
#ifndef H5SLAB_MPI_CHANNEL_H
#define H5SLAB_MPI_CHANNEL_H

#include "common.h"

#pragma GCC visibility push(hidden)

/* For planning, which is collective and so never meets another's. */
enum { LETTER_TAG };

typedef struct channel channel_t;

typedef struct {
    channel_t *channel;
    MPI_Comm comm; /* it returns errors */
    int tag, rank, ranks;
} seat_t;

/* Collective: a seat among all ranks of `comm`. Of two groups, one in which no rank `has_parts` comes
 * second. If any rank is not `ready`, or lacks memory here, all fail. */
bool h5slab_mpi_take_seat(const char *call, MPI_Comm comm, bool has_parts, bool ready, seat_t *seat);

/* Waits for no other rank, and may come after MPI_Finalize. */
void h5slab_mpi_leave_seat(const seat_t *seat);

#pragma GCC visibility pop

#endif
