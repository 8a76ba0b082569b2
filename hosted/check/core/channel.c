#include "channel.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "board.h"
#include "claim.h"
#include "whereabouts.h"

/* A rank that has waited this long sleeps between its looks. */
static const double LONG_WAIT_SECONDS = 0.01;
enum { NAP_MICROSECONDS = 200, SPINS = 64 };

channel_t *channels;
int world_rank, world_size;
bool has_mpi;

void require_mpi(int code, const char *function) {
    char cause[MPI_MAX_ERROR_STRING];
    int length;
    if (code == MPI_SUCCESS) return;
    MPI_Error_string(code, cause, &length);
    give_up("%s failed: %s", function, cause);
}

void wait_for(MPI_Request *request) {
    double start = MPI_Wtime();
    for (int is_done, turn = 1;; turn++) {
        CALL_MPI(MPI_Test, request, &is_done, MPI_STATUS_IGNORE);
        if (is_done) return;
        if (turn < SPINS) continue;
        turn = SPINS;
        MPI_Wtime() - start < LONG_WAIT_SECONDS ? sched_yield() : usleep(NAP_MICROSECONDS);
    }
}

static int *members_of(MPI_Comm comm, int ranks) {
    int *own = resized(NULL, (size_t)ranks, sizeof *own), *members = resized(NULL, (size_t)ranks, sizeof *members);
    for (int rank = 0; rank < ranks; rank++) own[rank] = rank;
    MPI_Group group, world;
    MPI_Comm_group(comm, &group), MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_translate_ranks(group, ranks, own, world, members);
    MPI_Group_free(&group), MPI_Group_free(&world);
    for (int rank = 0; rank < ranks; rank++)
        if (members[rank] == MPI_UNDEFINED) return free(members), own; /* A spawned job has a world of its own. */
    return free(own), members;
}

/* A channel lasts until MPI ends: ranks close their lists at different times, and could not agree
 * on whether they still have one. */
channel_t *channel_for(MPI_Comm comm, deed_t *deed) {
    int is_inter, ranks, likeness;
    if (!has_mpi || comm == MPI_COMM_NULL) return NULL;
    CALL_MPI(MPI_Comm_test_inter, comm, &is_inter);
    CALL_MPI(MPI_Comm_size, comm, &ranks);
    if (is_inter || ranks == 1) return NULL;

    channel_t **end = &channels;
    for (; *end; end = &(*end)->next) {
        CALL_MPI(MPI_Comm_compare, comm, (*end)->comm, &likeness);
        if (likeness == MPI_CONGRUENT) return *end;
    }
    MPI_Request request;
    channel_t *channel = resized(NULL, 1, sizeof *channel);
    *channel = (channel_t){.ranks = ranks, .members = members_of(comm, ranks)};
    /* An older channel's board is known on more nodes than this rank's own. */
    snprintf(channel->board, sizeof channel->board, "%s", channels ? channels->board : own_board());
    note_waiting(deed, channel, true);
    CALL_MPI(MPI_Comm_idup, comm, &channel->comm, &request);
    wait_for(&request);
    note_waiting(deed, channel, false); /* The watchdog must not read the board's name while it changes. */
    CALL_MPI(MPI_Comm_set_errhandler, channel->comm, MPI_ERRORS_RETURN);
    CALL_MPI(MPI_Comm_rank, channel->comm, &channel->rank);
    CALL_MPI(MPI_Ibcast, channel->board, sizeof channel->board, MPI_CHAR, 0, channel->comm, &request);
    wait_for(&request);
    watch_board(channel->board);
    return *end = channel;
}

bool all_agree(const channel_t *channel, uint64_t digest) {
    /* A bit that differs between two ranks ends up set in both words. */
    uint64_t own[] = {digest, ~digest}, any[2];
    MPI_Request request;
    CALL_MPI(MPI_Iallreduce, own, any, 2, MPI_UINT64_T, MPI_BOR, channel->comm, &request);
    wait_for(&request);
    return !(any[0] & any[1]);
}

int64_t least(const channel_t *channel, int64_t own) {
    int64_t result;
    MPI_Request request;
    CALL_MPI(MPI_Iallreduce, &own, &result, 1, MPI_INT64_T, MPI_MIN, channel->comm, &request);
    wait_for(&request);
    return result;
}

void close_channels(void) {
    /* The channels themselves stay, for the watchdog. */
    for (channel_t *channel = channels; channel; channel = channel->next) CALL_MPI(MPI_Comm_free, &channel->comm);
    channels = NULL, has_mpi = false;
}

void end_job(bool may_call_mpi) {
    withdraw_claims();
    usleep(100000); /* For mpiexec to pass on the report that it has read. */
    if (may_call_mpi && has_mpi) MPI_Abort(MPI_COMM_WORLD, 1);
    _exit(1); /* MPICH may return before the job has ended. */
}
