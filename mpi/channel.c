#include "channel.h"

#include <pthread.h>
#include <stdlib.h>

/* Every MPI has the tags up to this. None is used twice, as a failed run may have left messages. */
enum { LAST_TAG = 32767 };

struct channel {
    channel_t *next;
    /* The program may have freed this, so it is only a hint. An attribute would need a callback that
     * outlives the library. */
    MPI_Comm given;
    MPI_Comm comm;
    /* From its rank 0, which gives none twice. */
    int64_t number;
    int last_tag;
    size_t users;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static channel_t *channels;
static int64_t last_number;

static void let_go(channel_t *channel) {
    if (!channel) return;
    pthread_mutex_lock(&lock);
    bool is_last = --channel->users == 0;
    for (channel_t **at = &channels; is_last && *at; at = &(*at)->next)
        if (*at == channel) {
            *at = channel->next;
            break;
        }
    pthread_mutex_unlock(&lock);
    if (!is_last) return;
    if (h5slab_mpi_can_free()) MPI_Comm_free(&channel->comm);
    free(channel);
}

/* Holds the latest channel of `given`, if it has a tag left and the ranks of `joined`. */
static channel_t *hold_latest(MPI_Comm given, MPI_Comm joined) {
    pthread_mutex_lock(&lock);
    channel_t *channel = channels;
    while (channel && channel->given != given) channel = channel->next;
    if (channel) channel->users++;
    pthread_mutex_unlock(&lock);
    int likeness = MPI_UNEQUAL;
    if (channel && channel->last_tag < LAST_TAG) MPI_Comm_compare(joined, channel->comm, &likeness);
    if (likeness == MPI_CONGRUENT) return channel;
    let_go(channel);
    return NULL;
}

/* A new communicator with all ranks of `comm`. */
static bool join(const char *call, MPI_Comm comm, int has_parts, MPI_Comm *joined) {
    int is_inter, others_have;
    if (!CALL_MPI(call, MPI_Comm_test_inter, comm, &is_inter)) return false;
    if (!is_inter) return CALL_MPI(call, MPI_Comm_dup, comm, joined);
    return CALL_MPI(call, MPI_Allreduce, &has_parts, &others_have, 1, MPI_INT, MPI_MAX, comm) &&
           CALL_MPI(call, MPI_Intercomm_merge, comm, others_have, joined);
}

bool h5slab_mpi_take_seat(const char *call, MPI_Comm comm, bool has_parts, bool ready, seat_t *seat) {
    MPI_Comm joined;
    if (!join(call, comm, has_parts, &joined)) return false;
    bool ok = CALL_MPI(call, MPI_Comm_set_errhandler, joined, MPI_ERRORS_RETURN) &&
              CALL_MPI(call, MPI_Comm_rank, joined, &seat->rank) &&
              CALL_MPI(call, MPI_Comm_size, joined, &seat->ranks);
    channel_t *fresh = malloc(sizeof *fresh), *old = hold_latest(comm, joined);

    /* Some rank may have closed its last exchange on the old one already. */
    enum { READY, OLD, NOT_OLD, NEW, VALUES };
    int64_t least[VALUES] = {ready && fresh, old ? old->number : 0, old ? ~old->number : ~0, INT64_MAX};
    pthread_mutex_lock(&lock);
    if (ok && seat->rank == 0) least[NEW] = ++last_number;
    pthread_mutex_unlock(&lock);
    ok = ok && CALL_MPI(call, MPI_Allreduce, MPI_IN_PLACE, least, VALUES, MPI_INT64_T, MPI_MIN, joined);
    if (ok && !least[READY]) ok = h5slab_mpi_fail(call, "a rank is out of memory") >= 0;

    bool shares = ok && old && least[OLD] == ~least[NOT_OLD];
    if (!shares) let_go(old);
    if (shares || !ok) {
        MPI_Comm_free(&joined);
        free(fresh);
    } else {
        pthread_mutex_lock(&lock);
        *fresh = (channel_t){channels, comm, joined, least[NEW], LETTER_TAG, 1};
        channels = fresh;
        pthread_mutex_unlock(&lock);
    }
    if (!ok) return false;
    seat->channel = shares ? old : fresh;
    seat->comm = seat->channel->comm;
    seat->tag = ++seat->channel->last_tag;
    return true;
}

void h5slab_mpi_leave_seat(const seat_t *seat) { let_go(seat->channel); }
