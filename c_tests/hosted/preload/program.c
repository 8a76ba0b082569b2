/* A program that knows nothing of h5slab. Usage: program CASE. Each case passes on HDF5 alone, and
 * prints what is to be compared. As a plugin, it has `read_all` and `open_numbers` instead. */
#define _GNU_SOURCE
#include <float.h>
#include <hdf5.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../harness/environment.h"

#define MUST(call) must((long long)(call), __LINE__)
#define DIMS(...) ((const hsize_t[]){__VA_ARGS__})

enum { COUNT = 12000 };

static hid_t must(long long result, int line) {
    if (result < 0) fprintf(stderr, "line %d failed\n", line), exit(1);
    return (hid_t)result;
}

/* A read-only dataset that holds `values` as they are. */
static hid_t stored(const char *path, hid_t type, const void *values) {
    hid_t file = MUST(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)), list = H5Pcreate(H5P_DATASET_CREATE);
    MUST(H5Pset_chunk(list, 1, DIMS(COUNT / 3))), MUST(H5Pset_deflate(list, 1));
    hid_t space = H5Screate_simple(1, DIMS(COUNT), NULL);
    hid_t set = MUST(H5Dcreate2(file, "x", type, space, H5P_DEFAULT, list, H5P_DEFAULT));
    MUST(H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values)), MUST(H5Dclose(set)), MUST(H5Fclose(file));
    return MUST(H5Dopen2(H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT), "x", H5P_DEFAULT));
}

/* Gives a dataset of ints that start with `first`, and the id of their type. */
hid_t open_numbers(const char *path, int first, hid_t *type) {
    static int numbers[COUNT];
    numbers[0] = first;
    return stored(path, *type = H5T_NATIVE_INT, numbers);
}

/* A tail call, when it is optimised. */
herr_t read_all(hid_t set, hid_t type, void *buffer) {
    return H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer);
}

/* HDF5 makes 2^31 negative. */
static void wrong_number(void) {
    static float values[COUNT] = {0x1p31f};
    static int result[COUNT];
    for (int round = 0; round < 2; round++) {
        MUST(read_all(stored("case.h5", H5T_NATIVE_FLOAT, values), H5T_NATIVE_INT, result));
        printf("%d\n", result[0]);
        MUST(H5close());
    }
}

static void environments(void) {
    static double doubles[COUNT] = {1, -DBL_MAX}, widened[COUNT];
    static unsigned char subnormal[4 * COUNT] = {0, 0, 0, 1};
    static float narrowed[COUNT];
    hid_t large = stored("large.h5", H5T_NATIVE_DOUBLE, doubles), small = stored("small.h5", H5T_IEEE_F32BE, subnormal);
    feenableexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO);
    MUST(read_all(large, H5T_NATIVE_FLOAT, narrowed));
    printf("%d ", fegetexcept());
    enter_environment(FLUSHING);
    MUST(read_all(small, H5T_NATIVE_DOUBLE, widened));
    leave_environment();
    printf("%g %a\n", narrowed[1], widened[0]);
}

static herr_t zero(hid_t from, hid_t to, H5T_cdata_t *data, size_t count, size_t stride, size_t background_stride,
                   void *buffer, void *background, hid_t list) {
    (void)from, (void)to, (void)stride, (void)background_stride, (void)background, (void)list;
    if (data->command == H5T_CONV_CONV) memset(buffer, 0, 4 * count);
    return 0;
}

static void own_conversion(void) {
    static float result[COUNT];
    hid_t type, set = open_numbers("case.h5", 7, &type);
    MUST(H5Tregister(H5T_PERS_HARD, "zero", type, H5T_NATIVE_FLOAT, zero));
    MUST(read_all(set, H5T_NATIVE_FLOAT, result));
    printf("%g %d\n", result[0], H5Tcompiler_conv(H5T_STD_I16BE, H5T_NATIVE_FLOAT));
}

static void *read_triples(void *path) {
    float *values = calloc(3 * COUNT, sizeof *values);
    int *result = calloc(3 * COUNT, sizeof *result);
    values[3 * COUNT - 1] = 47;
    hid_t set = stored(path, H5Tarray_create2(H5T_NATIVE_FLOAT, 1, DIMS(3)), values);
    for (int turn = 0; turn < 20; turn++) {
        result[3 * COUNT - 1] = 0;
        MUST(read_all(set, H5Tarray_create2(H5T_NATIVE_INT, 1, DIMS(3)), result));
        MUST(result[3 * COUNT - 1] == 47 ? 0 : -1);
    }
    return NULL;
}

/* Only a process's first calls race, so each round has its own. */
static void threads(void) {
    for (int round = 0, status; round < 10; round++) {
        if (fork() > 0) {
            MUST(wait(&status) > 0 && status == 0 ? 0 : -1);
            continue;
        }
        char paths[4][2] = {"a", "b", "c", "d"};
        pthread_t all[4];
        H5open();
        for (int i = 0; i < 4; i++) MUST(-pthread_create(&all[i], NULL, read_triples, paths[i]));
        for (int i = 0; i < 4; i++) pthread_join(all[i], NULL);
        _exit(0);
    }
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "";
    (!strcmp(name, "environments")     ? environments
     : !strcmp(name, "own_conversion") ? own_conversion
     : !strcmp(name, "threads")        ? threads
                                       : wrong_number)();
    return 0;
}
