/* The conversions are installed while other threads convert arrays, whose paths in HDF5 point to
 * those that are being replaced. */
#define _GNU_SOURCE
#include <h5slab_hosted.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 25, THREADS = 6, TURNS = 40, NUMBERS = 48 };

static pthread_barrier_t start;
static int faults;

static void expect(int holds) {
    if (!holds) __atomic_fetch_add(&faults, 1, __ATOMIC_RELAXED);
}

static hid_t triples(hid_t type) { return H5Tarray_create2(type, 1, (hsize_t[]){3}); }

static void convert_arrays(void) {
    hid_t src = triples(H5T_NATIVE_FLOAT), dst = triples(H5T_NATIVE_INT);
    for (int turn = 0; turn < 10 * TURNS; turn++) {
        union { float from[3]; int to[3]; } values = {{1, 2, 47}};
        expect(H5Tconvert(src, dst, 1, &values, NULL, H5P_DEFAULT) >= 0 && values.to[2] == 47);
    }
}

static void write_and_read_arrays(const char *name) {
    double written[NUMBERS];
    hid_t access = H5Pcreate(H5P_FILE_ACCESS), line = H5Screate_simple(1, (hsize_t[]){NUMBERS / 3}, NULL);
    H5Pset_fapl_core(access, 4096, 0);
    expect(h5slab_register_conversions() == 0);
    hid_t file = H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    hid_t set = H5Dcreate2(file, "x", triples(H5T_NATIVE_FLOAT), line, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    for (int i = 0; i < NUMBERS; i++) written[i] = i;
    for (int turn = 0; turn < TURNS; turn++) {
        int read[NUMBERS] = {0};
        expect(H5Dwrite(set, triples(H5T_NATIVE_DOUBLE), H5S_ALL, H5S_ALL, H5P_DEFAULT, written) >= 0);
        expect(H5Dread(set, triples(H5T_NATIVE_INT), H5S_ALL, H5S_ALL, H5P_DEFAULT, read) >= 0);
        for (int i = 0; i < NUMBERS; i++) expect(read[i] == i);
    }
}

/* Some threads are converting before they open a file. */
static void *work(void *name) {
    pthread_barrier_wait(&start);
    if (*(char *)name % 3 == 0) convert_arrays();
    write_and_read_arrays(name);
    return NULL;
}

static int one_round(void) {
    static char names[THREADS][2];
    pthread_t threads[THREADS];
    H5open();
    pthread_barrier_init(&start, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        names[i][0] = (char)('a' + i);
        if (pthread_create(&threads[i], NULL, work, names[i]) != 0) return 1;
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    /* HDF5 alone makes 2^31 negative, so this shows that the conversions are ours. */
    union { float from; int to; } large = {0x1p31f};
    expect(H5Tconvert(H5T_NATIVE_FLOAT, H5T_NATIVE_INT, 1, &large, NULL, H5P_DEFAULT) >= 0 && large.to > 0);
    return faults > 0;
}

/* Only a process's first calls race, so each round has its own. */
int main(void) {
    int failed = 0;
    for (int round = 0; round < ROUNDS; round++) {
        int status = -1;
        pid_t child = fork();
        if (child == 0) _exit(one_round());
        waitpid(child, &status, 0);
        failed += status != 0;
    }
    printf("%d of %d rounds failed\n", failed, ROUNDS);
    return failed > 0;
}
