/* Two ranks turn their columns into rows with h5slab, and write those with a parallel HDF5. */
#include <h5slab_mpi.h>

static hid_t line(int dimension, int index) {
    hsize_t shape[] = {2, 2}, start[] = {0, 0}, count[] = {2, 2};
    hid_t space = H5Screate_simple(2, shape, NULL);
    start[dimension] = (hsize_t)index;
    count[dimension] = 1;
    H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL);
    return space;
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int column[] = {1 + rank, 3 + rank}, row[2];
    h5slab_part_t have = {.space = line(1, rank), .mem_space = H5S_BLOCK, .type = H5T_NATIVE_INT};
    h5slab_part_t want = {.space = line(0, rank), .mem_space = H5S_BLOCK, .type = H5T_NATIVE_INT};
    hid_t exchange = h5slab_mpi_exchange_create(MPI_COMM_WORLD, 1, &have, 1, &want);
    int failed = h5slab_exchange_run(exchange, (const void *[]){column}, (void *[]){row}) < 0;
    h5slab_exchange_close(exchange);

    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
    hid_t file = H5Fcreate(argv[1], H5F_ACC_TRUNC, H5P_DEFAULT, access);
    hid_t dataset =
        H5Dcreate2(file, "grid", H5T_NATIVE_INT, want.space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    failed |= H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, want.space, H5P_DEFAULT, row) < 0;
    failed |= H5Dclose(dataset) < 0 || H5Fclose(file) < 0 || H5Pclose(access) < 0;
    MPI_Finalize();
    return failed;
}
