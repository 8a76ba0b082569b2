/* What can be known of whether MPI runs. The Fortran module needs it too. */
#ifndef H5SLAB_MPI_RUNNING_H
#define H5SLAB_MPI_RUNNING_H

#include <mpi.h>
#include <stddef.h>

/* Open MPI 5 has sessions, but calls itself MPI 3.1. */
#if MPI_VERSION >= 4 || defined MPI_SESSION_NULL
#define HAS_SESSIONS 1
#else
#define HAS_SESSIONS 0
#endif

/* Why MPI_COMM_WORLD and MPI_COMM_SELF cannot be used, or null. */
static inline const char *why_world_is_down(void) {
    int is_initialized, is_finalized;
    MPI_Initialized(&is_initialized);
    MPI_Finalized(&is_finalized);
    return is_finalized ? "finalized" : is_initialized ? NULL : "not initialized";
}

/* The same for all of MPI. No call tells whether a session is open, and opening one of our own
 * would not do: MPICH 4.0 crashes if it starts again after that has closed. */
static inline const char *why_mpi_is_down(void) { return HAS_SESSIONS ? NULL : why_world_is_down(); }

#endif
