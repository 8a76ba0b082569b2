/* mpi_f08's handles, which arrive as the address of their one integer. Open MPI aborts if one is
 * converted while it is not running, so then they are null, and the C call reports the cause. */
#ifndef H5SLAB_HANDLES_H
#define H5SLAB_HANDLES_H

#include <h5slab_mpi.h>
#include <stdbool.h>

static inline bool is_running(void) {
    int is_initialized, is_finalized;
    MPI_Initialized(&is_initialized);
    MPI_Finalized(&is_finalized);
    return is_initialized && !is_finalized;
}

static inline MPI_Comm comm_of(const MPI_Fint *handle) {
    return is_running() ? MPI_Comm_f2c(*handle) : MPI_COMM_NULL;
}

static inline MPI_Datatype datatype_of(const MPI_Fint *handle) {
    return is_running() ? MPI_Type_f2c(*handle) : MPI_DATATYPE_NULL;
}

#endif
