/* Prints the microseconds that a parallel program takes to create each of 10,000 datasets. */
#include <hdf5.h>
#include <stdio.h>

enum { DATASETS = 10000, ROUNDS = 5 };

static double time_creation(const char *path, hid_t fapl, hid_t dcpl) {
    hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, fapl);
    hid_t space = H5Screate_simple(1, (hsize_t[]){64}, NULL);
    double start = MPI_Wtime();
    for (int i = 0; i < DATASETS; i++) {
        char name[16];
        snprintf(name, sizeof name, "data%d", i);
        if (H5Dclose(H5Dcreate2(file, name, H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, dcpl, H5P_DEFAULT)) < 0)
            MPI_Abort(MPI_COMM_WORLD, 1);
    }
    H5Sclose(space), H5Fclose(file);
    return (MPI_Wtime() - start) * 1e6 / DATASETS;
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    hid_t fapl = H5Pcreate(H5P_FILE_ACCESS), chunked = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_fapl_mpio(fapl, MPI_COMM_WORLD, MPI_INFO_NULL);
    H5Pset_chunk(chunked, 1, (hsize_t[]){64});
    for (int is_chunked = 0; is_chunked < 2; is_chunked++) {
        double best = 1e9;
        for (int round = 0; round < ROUNDS; round++) {
            double time = time_creation(argv[1], fapl, is_chunked ? chunked : H5P_DEFAULT);
            if (time < best) best = time;
        }
        if (rank == 0) printf("%-12s %-16s %6.1f us\n", argv[2], is_chunked ? "chunked" : "default lists", best);
    }
    return MPI_Finalize();
}
