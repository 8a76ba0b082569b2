#include "output.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../notice.h"

enum { MOST_RANGES = 24 };

static int compare_ranks(const void *one, const void *other) {
    return *(const int *)one - *(const int *)other;
}

void add_ranks(text_t *text, const channel_t *channel, const int *key_of, int key) {
    int *own = resized(NULL, 2 * (size_t)channel->ranks, sizeof *own), *ranks = own + channel->ranks, count = 0;
    for (int rank = 0; rank < channel->ranks; rank++)
        if (key_of[rank] == key) own[count++] = rank;
    MPI_Group group, world;
    MPI_Comm_group(channel->comm, &group), MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_translate_ranks(group, count, own, world, ranks);
    MPI_Group_free(&group), MPI_Group_free(&world);
    for (int i = 0; i < count; i++)
        if (ranks[i] == MPI_UNDEFINED) ranks = own; /* A spawned job has a world of its own. */
    qsort(ranks, (size_t)count, sizeof *ranks, compare_ranks);

    add(text, count == 1 ? "rank " : "ranks ");
    int first = 0;
    for (int ranges = 0, last; first < count && ranges < MOST_RANGES; first = last + 1, ranges++) {
        for (last = first; last + 1 < count && ranks[last + 1] == ranks[last] + 1;) last++;
        add(text, "%s%d", first ? ", " : "", ranks[first]);
        if (last > first) add(text, "-%d", ranks[last]);
    }
    if (first < count) add(text, " and %d more", count - first);
    free(own);
}

void print_report(text_t *report, bool ends_job) {
    text_t whole = {0};
    add(&whole, PREFIX "%s", report->bytes);
    fflush(stdout);
    fputs(whole.bytes, stderr);
    fflush(stderr);
    free(whole.bytes), free(report->bytes);
    if (!ends_job) return;
    usleep(100000); /* mpiexec drops the output that it has not read when a job is aborted. */
    MPI_Abort(MPI_COMM_WORLD, 1);
}
