/* Large transfers beside memcpy, each on the H5SLAB_THREADS threads of this process's environment.
 * Usage: threads LIBH5SLAB FILTER. */
#include "harness.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOOP, OURS, MEMCPY, CONTENDERS };
enum { ROUNDS = 5 };
#define BYTES (256 * MIB) /* written by each transfer */
#define FLOATS (BYTES / sizeof(float))

static api library;
static size_t threads;
static void *source;
static float *output;

typedef struct {
    const char *name, *type;
    hsize_t stride;
    hid_t space;
} job;

typedef struct {
    pthread_t thread;
    size_t index;
} share;

static void *copy_share(void *data) {
    size_t index = ((share *)data)->index;
    size_t begin = BYTES * index / threads, end = BYTES * (index + 1) / threads;
    return memcpy((char *)output + begin, (char *)source + begin, end - begin);
}

static void copy_on_threads(void) {
    share *shares = allocate(threads * sizeof *shares);
    for (size_t i = 1; i < threads; i++) {
        shares[i].index = i;
        if (pthread_create(&shares[i].thread, NULL, copy_share, &shares[i]))
            die("cannot copy", "a thread did not start");
    }
    copy_share(shares);
    for (size_t i = 1; i < threads; i++)
        pthread_join(shares[i].thread, NULL);
    free(shares);
}

static void run(const job *j, int who) {
    if (who == MEMCPY)
        copy_on_threads();
    else if (who == OURS)
        library.H5Dtransfer_convert(j->space, source, predefined(&library, j->type), H5S_BLOCK,
                                    output, predefined(&library, "NATIVE_FLOAT"), H5P_DEFAULT);
    else if (!strcmp(j->type, "NATIVE_DOUBLE"))
        for (size_t i = 0; i < FLOATS; i++)
            output[i] = (float)((const double *)source)[i * j->stride];
    else
        for (size_t i = 0; i < FLOATS; i++)
            output[i] = ((const float *)source)[i * j->stride];
}

static uint64_t result_of(const job *j, int who) {
    fill_pattern(output, BYTES, 1);
    run(j, who);
    return digest(output, BYTES);
}

static void time_in_turn(const job *j, double best[CONTENDERS]) {
    for (int round = 0; round < ROUNDS; round++)
        for (int who = 0; who < CONTENDERS; who++) {
            double begin = now();
            run(j, who);
            best[who] = fmin(round ? best[who] : INFINITY, now() - begin);
        }
}

int main(int argc, char **argv) {
    const char *asked = getenv("H5SLAB_THREADS");
    if (argc != 3 || !asked || atoi(asked) < 1)
        die("usage", "H5SLAB_THREADS=N threads LIBH5SLAB FILTER");
    threads = (size_t)atoi(asked);
    library = load_api(argv[1]);
    source = allocate(2 * BYTES), output = allocate(BYTES);
    job jobs[] = {{"contiguous", "NATIVE_FLOAT", 1, 0},
                  {"strided", "NATIVE_FLOAT", 2, 0},
                  {"converting", "NATIVE_DOUBLE", 1, 0}};
    int cases = 0;
    for (job *j = jobs; j < jobs + LENGTH(jobs); j++) {
        double best[CONTENDERS];
        hsize_t count = FLOATS, extent = count * j->stride;
        if (!strstr(j->name, argv[2]))
            continue;
        fill_small_numbers(&library, predefined(&library, j->type), extent, source);
        j->space = library.H5Screate_simple(1, &extent, NULL);
        library.H5Sselect_hyperslab(j->space, H5S_SELECT_SET, (hsize_t[]){0}, &j->stride, &count, NULL);
        if (result_of(j, OURS) != result_of(j, LOOP))
            die("WRONG RESULT, h5slab and the loop disagree", j->name);
        time_in_turn(j, best);
        printf("%2zu threads  %-10s  h5slab %6.1f ms  memcpy %6.1f ms  x memcpy %5.2f  "
               "x loop on one thread %5.2f\n", threads, j->name, best[OURS] * 1e3,
               best[MEMCPY] * 1e3, best[MEMCPY] / best[OURS], best[LOOP] / best[OURS]);
        library.H5Sclose(j->space);
        cases++;
    }
    if (!cases)
        die("no case's name holds", argv[2]);
    return 0;
}
