#include "channel.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "roll_call.h"

/* A rank that has waited this long sleeps between its looks, and listens for a roll call. */
static const double LONG_WAIT_SECONDS = 0.01;
enum { NAP_MICROSECONDS = 200, SPINS = 64 };

settings_t settings;
channel_t *channels;

void require_mpi(int code, const char *function) {
    char cause[MPI_MAX_ERROR_STRING];
    int length;
    if (code == MPI_SUCCESS) return;
    MPI_Error_string(code, cause, &length);
    give_up("%s failed: %s", function, cause);
}

/* `channel` is null while it is being made. */
static void wait_for(MPI_Request *request, channel_t *channel, const waiter_t *waiter) {
    double start = MPI_Wtime();
    roll_call_t roll_call = {channel, waiter, .due = waiter->is_patient ? INFINITY : settings.timeout};
    for (int is_done, turn = 1;; turn++) {
        CALL_MPI(MPI_Test, request, &is_done, MPI_STATUS_IGNORE);
        if (is_done) break;
        if (turn < SPINS) continue;
        double waited = MPI_Wtime() - start;
        turn = SPINS;
        if (waited < LONG_WAIT_SECONDS) {
            sched_yield();
        } else {
            attend(&roll_call, waited);
            usleep(NAP_MICROSECONDS);
        }
    }
    free(roll_call.titles.bytes), free(roll_call.title_of);
}

/* A channel lasts until MPI ends: ranks close their lists at different times, and could not agree
 * on whether they still have one. */
channel_t *channel_for(MPI_Comm comm, const waiter_t *waiter) {
    int is_inter, ranks, likeness;
    if (comm == MPI_COMM_NULL) return NULL;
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
    *channel = (channel_t){.ranks = ranks};
    CALL_MPI(MPI_Comm_idup, comm, &channel->comm, &request);
    wait_for(&request, NULL, waiter);
    CALL_MPI(MPI_Comm_set_errhandler, channel->comm, MPI_ERRORS_RETURN);
    CALL_MPI(MPI_Comm_rank, channel->comm, &channel->rank);
    return *end = channel;
}

bool all_agree(channel_t *channel, uint64_t digest, const waiter_t *waiter) {
    /* A bit that differs between two ranks ends up set in both words. */
    uint64_t own[] = {digest, ~digest}, any[2];
    MPI_Request request;
    channel->checks++;
    CALL_MPI(MPI_Iallreduce, own, any, 2, MPI_UINT64_T, MPI_BOR, channel->comm, &request);
    wait_for(&request, channel, waiter);
    return !(any[0] & any[1]);
}

void close_channels(void) {
    for (channel_t *channel = channels; channel; channel = channel->next) {
        drop_messages(channel);
        CALL_MPI(MPI_Comm_free, &channel->comm);
        channel->is_out_of_step = true; /* Ids may still refer to it. */
    }
}
