/* Fortran's handles, which arrive as the address of their one integer. Open MPI aborts if one is
 * converted while it is not running, so then they are null, and the C call reports the cause. */
#ifndef H5SLAB_HANDLES_H
#define H5SLAB_HANDLES_H

#include <h5slab_mpi.h>

#include "../../mpi/running.h"

/* Fortran may not bind two interfaces to one name, so those for integer handles have a second. */
#define ALSO_BY_INTEGER(name) extern __typeof__(name) name##_by_integer __attribute__((alias(#name)))

static inline MPI_Comm comm_of(const MPI_Fint *handle) {
    return why_mpi_is_down() ? MPI_COMM_NULL : MPI_Comm_f2c(*handle);
}

static inline MPI_Datatype datatype_of(const MPI_Fint *handle) {
    return why_mpi_is_down() ? MPI_DATATYPE_NULL : MPI_Type_f2c(*handle);
}

#endif
