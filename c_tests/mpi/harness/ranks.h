/* The frame of a test that runs under mpiexec:
 *
 *     int main(void) { start_ranks(); RUN(test); return finish_ranks(); } */
#ifndef RANKS_H
#define RANKS_H

#include <h5slab_mpi.h>

#include "check.h"

/* This process in MPI_COMM_WORLD, and how many there are. */
extern int world_rank, world_size;

void start_ranks(void);

/* Ends MPI, and gives main's result. A failed check on any rank fails the run. */
int finish_ranks(void);

#endif
