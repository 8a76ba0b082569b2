/* The mistake that docs/check.md shows: the last rank asks for other chunks. */
#include <hdf5.h>

static void write_log(hid_t file, hsize_t chunk_length) {
    hid_t space = H5Screate_simple(2, (hsize_t[]){4, 1024}, NULL);
    hid_t dcpl = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(dcpl, 2, (hsize_t[]){1, chunk_length});
    hid_t log = H5Dcreate2(file, "log", H5T_NATIVE_INT, space, H5P_DEFAULT, dcpl, H5P_DEFAULT);
    H5Dclose(log);
}

int main(void) {
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    hid_t fapl = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_mpio(fapl, MPI_COMM_WORLD, MPI_INFO_NULL);
    hid_t file = H5Fcreate("out.h5", H5F_ACC_TRUNC, H5P_DEFAULT, fapl);
    write_log(file, rank == 2 ? 512 : 1024);
    H5Fclose(file);
    return MPI_Finalize();
}
