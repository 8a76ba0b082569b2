/* Memory that the ranks of one machine share. The calls that return an int give MPI's error code. */
#ifndef H5SLAB_MPI_SEGMENT_H
#define H5SLAB_MPI_SEGMENT_H

#include <mpi.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

typedef struct {
    char *start; /* NULL if there is none, and then the rest is not set */
    size_t size, stride; /* in all, and from one rank's bytes to the next one's */
    MPI_Group everyone, machine;
} segment_t;

/* Collective: gives each rank `size` bytes. Either all ranks of a machine get a segment, or none. */
int h5slab_mpi_segment_create(MPI_Comm comm, size_t size, segment_t *segment);

/* Sets `*memory` to the bytes of `rank`, if it has some in this segment. */
int h5slab_mpi_segment_find(const segment_t *segment, int rank, void **memory);

/* Waits for no other rank, and may come after MPI_Finalize. */
void h5slab_mpi_segment_free(segment_t *segment);

#pragma GCC visibility pop

#endif
