/* Prints the time that a parallel program takes to create datasets, and to write large ones. */
#include <hdf5.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { DATASETS = 10000, ELEMENTS = 1 << 24, ROUNDS = 5 };

static int rank, ranks;
static double *values;

static void require(herr_t status) {
    if (status < 0) MPI_Abort(MPI_COMM_WORLD, 1);
}

/* In microseconds a dataset. */
static double time_creation(hid_t file, bool is_chunked) {
    hid_t space = H5Screate_simple(1, (hsize_t[]){64}, NULL), chunked = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(chunked, 1, (hsize_t[]){64});
    double start = MPI_Wtime();
    for (int i = 0; i < DATASETS; i++) {
        char name[16];
        snprintf(name, sizeof name, "data%d", i);
        require(H5Dclose(H5Dcreate2(file, name, H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, is_chunked ? chunked : H5P_DEFAULT, H5P_DEFAULT)));
    }
    double seconds = MPI_Wtime() - start;
    H5Sclose(space), H5Pclose(chunked);
    return seconds * 1e6 / DATASETS;
}

/* In milliseconds, for the slowest rank. The first write makes the file's pages, and is not timed. */
static double time_write(hid_t file, H5FD_mpio_xfer_t mode, bool is_whole) {
    hsize_t count = ELEMENTS, size = is_whole ? count : count * (hsize_t)ranks, first = is_whole ? 0 : count * (hsize_t)rank;
    hid_t memory = H5Screate_simple(1, &count, NULL), space = H5Screate_simple(1, &size, NULL), dxpl = H5Pcreate(H5P_DATASET_XFER);
    hid_t dataset = H5Dcreate2(file, "data", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, NULL, &count, NULL), H5Pset_dxpl_mpio(dxpl, mode);
    double start = 0;
    for (int write = 0; write < 2; write++) {
        start = MPI_Wtime();
        require(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, memory, space, dxpl, values));
        MPI_Barrier(MPI_COMM_WORLD);
    }
    double seconds = MPI_Wtime() - start;
    H5Dclose(dataset), H5Sclose(memory), H5Sclose(space), H5Pclose(dxpl);
    return seconds * 1e3;
}

int main(int argc, char **argv) {
    static const char *const names[] = {"default lists, us", "chunked, us", "own parts, collective, ms",
                                        "own parts, independent, ms", "the whole, collective, ms", "the whole, independent, ms"};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank), MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    hid_t fapl = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_mpio(fapl, MPI_COMM_WORLD, MPI_INFO_NULL);
    require((values = malloc(ELEMENTS * sizeof *values)) ? 0 : -1);
    for (int i = 0; i < ELEMENTS; i++) values[i] = i;
    for (int job = 0; job < 6; job++) {
        double best = 1e9;
        for (int round = 0; round < ROUNDS; round++) {
            hid_t file = H5Fcreate(argv[1], H5F_ACC_TRUNC, H5P_DEFAULT, fapl);
            double time = job < 2 ? time_creation(file, job) : time_write(file, job % 2 ? H5FD_MPIO_INDEPENDENT : H5FD_MPIO_COLLECTIVE, job >= 4);
            if (time < best) best = time;
            require(H5Fclose(file));
        }
        if (rank == 0) printf("%-8s %-28s %6.1f\n", argv[2], names[job], best);
    }
    return MPI_Finalize();
}
