/* The checker's own communicators, one for each group of ranks that has used HDF5 together. */
#ifndef CHANNEL_H
#define CHANNEL_H

#include <limits.h>
#include <mpi.h>

#include "../settings.h"
#include "deed.h"

#define CALL_MPI(function, ...) require_mpi(function(__VA_ARGS__), #function)
void require_mpi(int code, const char *function);

typedef struct channel {
    struct channel *next;
    MPI_Comm comm;
    int rank, ranks;
    int *members;         /* each rank's number in MPI_COMM_WORLD */
    char board[PATH_MAX]; /* where its ranks answer a roll call */
    bool is_out_of_step;  /* Its ranks made different calls and went on, so it is not checked. */
    uint64_t checks, files;
    bool has_warned_of[HARMLESS_COUNT];
    text_t writes;           /* of write_t: those that wait for the next check */
    struct backlog *backlog; /* of calls that came in another order of files, or null */
} channel_t;

extern channel_t *channels; /* in the order in which they were made */
extern int world_rank, world_size;
extern bool has_mpi; /* The checker has joined MPI, and that has not ended. */

/* Collective over `comm` if no channel has its ranks yet. Null if there is nothing to compare. */
channel_t *channel_for(MPI_Comm comm, deed_t *deed);

/* Like MPI_Wait, but it leaves the core to a rank that shares it. */
void wait_for(MPI_Request *request);

/* These are for after a check, which all ranks have reached. */
bool all_agree(const channel_t *channel, uint64_t digest);
int64_t least(const channel_t *channel, int64_t own);

void close_channels(void);

/* After a report. The watchdog's thread may not call MPI. */
__attribute__((noreturn)) void end_job(bool may_call_mpi);

#endif
