/* MPI's predefined types for HDF5's basic ones. */
#ifndef H5SLAB_MPI_NAMES_H
#define H5SLAB_MPI_NAMES_H

#include "h5slab_mpi.h"

/* The type among `names`, an H5SLAB_MPI_NAMES_ value, or else C's, or else MPI_DATATYPE_NULL. */
__attribute__((visibility("hidden"))) MPI_Datatype h5slab_mpi_name_of(hid_t basic_type, int names);

#endif
