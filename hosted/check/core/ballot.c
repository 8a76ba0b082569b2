#include "ballot.h"

#include <string.h>

static MPI_Datatype type = MPI_DATATYPE_NULL;
static MPI_Op operation;

void add_mark(ballot_t *ballot, mark_t mark) {
    mark_t *marks = ballot->marks;
    size_t at = 0;
    while (at < ballot->count && marks[at].place < mark.place) at++;
    if (at < ballot->count && marks[at].place == mark.place) {
        if (marks[at].values != mark.values || mark.values == NOT_HASHED) marks[at].values = SUSPECT;
        return;
    }
    ballot->count < MOST_MARKS ? ballot->count++ : (ballot->has_more = true);
    if (at == MOST_MARKS) return;
    memmove(marks + at + 1, marks + at, (ballot->count - 1 - at) * sizeof *marks);
    marks[at] = mark;
}

/* The outcome does not depend on the order, which MPI may choose differently on each rank. */
static void merge(void *from, void *into, int *count, MPI_Datatype *unused) {
    (void)unused;
    for (size_t at = 0; at < (size_t)*count * sizeof(ballot_t); at += sizeof(ballot_t)) {
        ballot_t one, sum; /* MPI takes them for bytes, and need not align them. */
        memcpy(&one, (char *)from + at, sizeof one), memcpy(&sum, (char *)into + at, sizeof sum);
        sum.calls_differ |= one.calls_differ || one.call != sum.call;
        sum.harmless_differ |= one.harmless_differ || one.harmless != sum.harmless;
        sum.compact_differ |= one.compact_differ || one.compact != sum.compact;
        sum.writers = sum.writers && one.writers ? 2 : sum.writers + one.writers;
        sum.has_more |= one.has_more;
        for (int i = 0; i < one.count; i++) add_mark(&sum, one.marks[i]);
        memcpy((char *)into + at, &sum, sizeof sum);
    }
}

void cast_ballot(const channel_t *channel, ballot_t *ballot) {
    MPI_Request request;
    ballot_t own = *ballot;
    if (type == MPI_DATATYPE_NULL) {
        CALL_MPI(MPI_Type_contiguous, sizeof own, MPI_BYTE, &type);
        CALL_MPI(MPI_Type_commit, &type);
        CALL_MPI(MPI_Op_create, merge, true, &operation);
    }
    CALL_MPI(MPI_Iallreduce, &own, ballot, 1, type, operation, channel->comm, &request);
    wait_for(&request);
}

void close_ballots(void) {
    if (type != MPI_DATATYPE_NULL) MPI_Type_free(&type), MPI_Op_free(&operation);
}
