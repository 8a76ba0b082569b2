/* Streams a strided part of a big-endian double volume into native floats through a 64 KiB
 * buffer, checks the values and prints the throughput. */
#define _POSIX_C_SOURCE 200809L
#include <h5slab.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIDE = 256, TIMED_PASSES = 10 };

/* Every plane but the outermost, every second row, every second column. */
static const hsize_t start[3] = {1, 0, 1}, stride[3] = {1, 2, 2};
static const hsize_t count[3] = {SIDE - 2, SIDE / 2, SIDE / 2};

static float buffer[64 * 1024 / sizeof(float)];

static double value_at(size_t index) { return (double)index / 3 - 1e6; }

static void store_big_endian(unsigned char *bytes, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    for (int i = 0; i < 8; i++) bytes[i] = (unsigned char)(bits >> (56 - 8 * i));
}

static herr_t check_piece(const void *piece, size_t bytes, void *op_data) {
    const float *values = piece;
    size_t *seen = op_data;
    for (size_t i = 0; i < bytes / sizeof(float); i++, ++*seen) {
        size_t z = start[0] + stride[0] * (*seen / count[2] / count[1]);
        size_t y = start[1] + stride[1] * (*seen / count[2] % count[1]);
        size_t x = start[2] + stride[2] * (*seen % count[2]);
        float expected = (float)value_at((z * SIDE + y) * SIDE + x);
        if (values[i] != expected) {
            fprintf(stderr, "stream: (%zu, %zu, %zu) is %g, not %g\n", z, y, x, values[i],
                    expected);
            return -1;
        }
    }
    return 0;
}

/* A real program would write, send or compress the piece here. */
static herr_t count_piece(const void *piece, size_t bytes, void *op_data) {
    (void)piece;
    *(size_t *)op_data += bytes / sizeof(float);
    return 0;
}

/* Streams the selection through `op`, and ends the program unless all of it arrived. */
static void stream(hid_t space, const void *volume, H5D_gather_func_t op) {
    size_t seen = 0;
    if (H5Dgather_convert(space, volume, H5T_IEEE_F64BE, H5T_NATIVE_FLOAT, sizeof buffer, buffer,
                          op, &seen, H5P_DEFAULT) < 0)
        exit(EXIT_FAILURE);
    if (seen != count[0] * count[1] * count[2]) {
        fprintf(stderr, "stream: %zu values arrived, which is not the selection's count\n", seen);
        exit(EXIT_FAILURE);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(void) {
    const hsize_t shape[3] = {SIDE, SIDE, SIDE};
    const size_t elements = (size_t)SIDE * SIDE * SIDE;
    unsigned char *volume = malloc(elements * 8);
    if (!volume) {
        perror("stream: cannot allocate the volume");
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < elements; i++) store_big_endian(volume + 8 * i, value_at(i));

    hid_t space = H5Screate_simple(3, shape, NULL);
    if (H5Sselect_hyperslab(space, H5S_SELECT_SET, start, stride, count, NULL) < 0)
        return EXIT_FAILURE;
    double selected = (double)H5Sget_select_npoints(space);

    stream(space, volume, check_piece);
    printf("%.0f of %d x %d x %d big-endian doubles, as floats through 64 KiB: all correct\n",
           selected, SIDE, SIDE, SIDE);

    double begin = now();
    for (int pass = 0; pass < TIMED_PASSES; pass++) stream(space, volume, count_piece);
    double seconds = (now() - begin) / TIMED_PASSES;
    printf("%.2f ms a pass: %.0f million values/s, %.2f GB/s of selected doubles\n", seconds * 1e3,
           selected / seconds / 1e6, 8 * selected / seconds / 1e9);

    H5Sclose(space);
    free(volume);
    return EXIT_SUCCESS;
}
