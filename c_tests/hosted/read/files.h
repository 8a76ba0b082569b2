/* Scratch files, and reads that are compared with H5Dread's. Needs _GNU_SOURCE. */
#ifndef FILES_H
#define FILES_H

#include <fcntl.h>
#include <h5slab_hosted.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "tuning.h"

typedef enum { LEFT, TAKEN, EITHER } outcome_t;

/* This process's own, in the working folder. */
static inline const char *scratch(void) {
    static char path[40];
    snprintf(path, sizeof path, "read-%d.h5", (int)getpid());
    return path;
}

/* No chunks are kept from a file that has only just been written. Each call gives another time. */
static inline void settle(const char *path) {
    static time_t age = 1000000;
    const struct timespec then = {time(NULL) - age--, 1};
    CHECK_OK(utimensat(AT_FDCWD, path, (const struct timespec[]){then, then}, 0));
}

/* Closes whatever is open in `file`, and the file. */
static inline void close_all(hid_t file) {
    hid_t sets[64];
    for (ssize_t left = H5Fget_obj_ids(file, H5F_OBJ_DATASET, LENGTH(sets), sets); left-- > 0;)
        CHECK_OK(H5Dclose(sets[left]));
    CHECK_OK(H5Fclose(file));
}

static inline hid_t reopened(hid_t file, unsigned mode, hid_t access) {
    close_all(file);
    settle(scratch());
    return CHECK_OK(H5Fopen(scratch(), mode, access));
}

static inline hid_t new_file(void) {
    return CHECK_OK(H5Fcreate(scratch(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
}

/* A creation list for two dimensions. The letters are filters: deflate, shuffle, Fletcher-32, n-bit. */
static inline hid_t chunks_of(hsize_t rows, hsize_t columns, const char *filters) {
    hid_t list = H5Pcreate(H5P_DATASET_CREATE);
    CHECK_OK(H5Pset_chunk(list, 2, DIMS(rows, columns)));
    for (; *filters; filters++)
        CHECK_OK(*filters == 'd'   ? H5Pset_deflate(list, 1)
                 : *filters == 's' ? H5Pset_shuffle(list)
                 : *filters == 'f' ? H5Pset_fletcher32(list)
                                   : H5Pset_nbit(list));
    return list;
}

/* A dataset of two dimensions whose k-th number is k % 1000. */
static inline hid_t new_grid(hid_t file, const char *name, hid_t type, hid_t list, hsize_t rows, hsize_t columns) {
    int *numbers = malloc(rows * columns * sizeof *numbers);
    for (size_t i = 0; i < rows * columns; i++) numbers[i] = (int)(i % 1000);
    hid_t set = CHECK_OK(H5Dcreate2(file, name, type, SPACE(rows, columns), H5P_DEFAULT, list, H5P_DEFAULT));
    CHECK_OK(H5Dwrite(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers));
    free(numbers);
    return set;
}

/* Reads both ways into `bytes` of the same old contents, ours first, and checks that they agree. Says
 * whether h5slab did the reading. */
static inline int reads_alike(hid_t set, hid_t type, hid_t memory, hid_t selected, hid_t dxpl, size_t bytes,
                              outcome_t expected) {
    unsigned char *ours = malloc(bytes + 1), *hosts = malloc(bytes + 1);
    for (size_t i = 0; i <= bytes; i++) ours[i] = hosts[i] = (unsigned char)(i * 7);
    long long taken = count_of("reads");
    herr_t status = h5slab_read(set, type, memory, selected, dxpl, ours);
    taken = count_of("reads") - taken;
    CHECK_EQ(status, H5Dread(set, type, memory, selected, dxpl, hosts));
    size_t same = 0;
    while (same <= bytes && ours[same] == hosts[same]) same++;
    if (status >= 0) CHECK_EQ(same, bytes + 1);
    if (expected != EITHER) CHECK_EQ(taken, expected);
    free(ours), free(hosts);
    return (int)taken;
}

#endif
