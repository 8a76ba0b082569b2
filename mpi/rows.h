/* The datatype of a message that is not packed. It is kept, as the next run will need the same. */
#ifndef H5SLAB_MPI_ROWS_H
#define H5SLAB_MPI_ROWS_H

#include "common.h"

#pragma GCC visibility push(hidden)

typedef struct {
    MPI_Datatype type; /* its displacements count from the start of the first rows */
    size_t count;
    h5slab_transport_rows_t rows[];
} rows_type_t;

/* Makes `*kept`, which may be null, the type of these rows. Returns MPI's error code. */
int h5slab_mpi_rows_type(rows_type_t **kept, const h5slab_transport_rows_t *rows, size_t count);

/* May come after MPI_Finalize. */
void h5slab_mpi_rows_free(rows_type_t *kept);

#pragma GCC visibility pop

#endif
