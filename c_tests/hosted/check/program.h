/* What the programs that run under the checker share. They use Parallel HDF5, and not h5slab. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT H5P_DEFAULT
#define OK(call) succeeded(call, #call)

static int rank, ranks;

static inline int64_t succeeded(int64_t result, const char *call) {
    if (result < 0) {
        fprintf(stderr, "rank %d failed in %s\n", rank, call);
        MPI_Abort(MPI_COMM_WORLD, 3);
    }
    return result;
}

static inline void start(void) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
}

static inline hid_t mpio_list(MPI_Comm comm) {
    hid_t list = H5Pcreate(H5P_FILE_ACCESS);
    OK(H5Pset_fapl_mpio(list, comm, MPI_INFO_NULL));
    return list;
}

static inline hid_t collective_list(void) {
    hid_t list = H5Pcreate(H5P_DATASET_XFER);
    OK(H5Pset_dxpl_mpio(list, H5FD_MPIO_COLLECTIVE));
    return list;
}

#endif
