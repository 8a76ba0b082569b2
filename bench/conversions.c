/* HDF5 with its own conversions and with h5slab's. They take turns in one process, as H5close undoes
 * h5slab_register_conversions. Usage: conversions SCRATCH_FILE [-v] */
#include <h5slab_hosted.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "harness.h"

enum { SAMPLES = 8000000, ROUNDS = 5, LARGE = 8192, RECORD = 16 };
enum { HALVES = 4, FLOATS = 8, TYPES = 24 }; /* where those end among the types */
enum { HOST, OURS };
enum { SLOW_IN_HOST, WRONG_IN_HOST, LEFT, GROUPS };
enum { PACKED, FEW, MEMBERS, ARRAYS, SHAPES };

static const char *const group_names[] = {"slow in HDF5", "fast but wrong", "left to HDF5"};
static const struct {
    const char *name;
    size_t elements, numbers, calls;
} shapes[] = {{"8192 numbers", LARGE, LARGE, 1},
              {"4 numbers", 4, 4, 16},
              {"record members", 1024, 1024, 1},
              {"arrays of 3", 256, 768, 1}};
static const char *const type_names[] = {"f16", "bf16", "f32", "f64", "i8",  "u8",
                                         "i16", "u16",  "i32", "u32", "i64", "u64"};

static double pair_seconds[TYPES][TYPES][SHAPES][2], read_seconds[2], register_seconds = INFINITY;
static uint64_t digests[TYPES][TYPES][SHAPES], read_digest;
static int groups[TYPES][TYPES];

static hid_t must(hid_t result) {
    if (result < 0) die("a call failed", "see HDF5's message");
    return result;
}

static int64_t bytes_converted(void) {
    int index;
    int64_t bytes;
    must(h5slab_pvar_get_index("bytes_convert", &index));
    must(h5slab_pvar_read(index, &bytes));
    return bytes;
}

/* Odd indices are big-endian. */
static hid_t number_type(int index) {
    hid_t bases[] = {H5T_IEEE_F32LE, H5T_IEEE_F32LE, H5T_IEEE_F32LE, H5T_IEEE_F64LE,
                     H5T_STD_I8LE,   H5T_STD_U8LE,   H5T_STD_I16LE,  H5T_STD_U16LE,
                     H5T_STD_I32LE,  H5T_STD_U32LE,  H5T_STD_I64LE,  H5T_STD_U64LE};
    hid_t type = must(H5Tcopy(bases[index / 2]));
    if (index < HALVES) {
        size_t exponent = index / 2 ? 8 : 5;
        must(H5Tset_fields(type, 15, 15 - exponent, exponent, 0, 15 - exponent));
        must(H5Tset_size(type, 2));
        must(H5Tset_ebias(type, (1 << (exponent - 1)) - 1));
    }
    must(H5Tset_order(type, index % 2 ? H5T_ORDER_BE : H5T_ORDER_LE));
    return type;
}

static hid_t shaped(hid_t number, int shape) {
    if (shape == ARRAYS) return must(H5Tarray_create2(number, 1, (hsize_t[]){3}));
    if (shape != MEMBERS) return must(H5Tcopy(number));
    hid_t record = must(H5Tcreate(H5T_COMPOUND, RECORD));
    must(H5Tinsert(record, "x", 8, number));
    return record;
}

static void keep(double seconds, double *best) { *best = *best > 0 ? fmin(*best, seconds) : seconds; }

static void compare(int who, uint64_t got, uint64_t *expected) {
    if (who == HOST) *expected = got;
    if (got != *expected) die("WRONG RESULT", "HDF5's conversion and h5slab's disagree");
}

/* HDF5 casts between native types, and takes a change of sign and order for a mere swap. */
static int group_of(int from, int to) {
    int cast = from >= HALVES && to >= HALVES && from % 2 == 0 && to % 2 == 0;
    int swap = from >= FLOATS && from / 4 == to / 4 && from % 2 != to % 2;
    return cast || swap ? WRONG_IN_HOST : SLOW_IN_HOST;
}

static void time_shape(int who, int from, int to, int shape) {
    static unsigned char source[LARGE * 8], buffer[LARGE * 8], background[LARGE * 8];
    hid_t numbers[] = {number_type(from), number_type(to)}, bytes = shaped(H5T_STD_U8LE, shape);
    hid_t src = shaped(numbers[0], shape), dst = shaped(numbers[1], shape);
    size_t count = shapes[shape].elements, calls = shapes[shape].calls;
    size_t room = count * (size_t)fmax(H5Tget_size(src), H5Tget_size(dst));
    uint64_t state = 1;
    for (size_t i = 0; i < count * H5Tget_size(bytes); i++) source[i] = next_random(&state) % 128;
    memset(background, 0, room);
    must(H5Tconvert(bytes, src, count, source, background, H5P_DEFAULT));
    for (int repeat = 0; repeat < 3; repeat++) {
        for (size_t call = 0; call < calls; call++) memcpy(buffer + call * room, source, room);
        memset(background, 0, room);
        int64_t before = bytes_converted();
        double begin = now();
        for (size_t call = 0; call < calls; call++)
            must(H5Tconvert(src, dst, count, buffer + call * room, background, H5P_DEFAULT));
        keep((now() - begin) / calls, &pair_seconds[from][to][shape][who]);
        groups[from][to] = bytes_converted() == before ? LEFT : group_of(from, to);
    }
    compare(who, digest(buffer, count * H5Tget_size(dst)), &digests[from][to][shape]);
    H5Tclose(src), H5Tclose(dst), H5Tclose(bytes), H5Tclose(numbers[0]), H5Tclose(numbers[1]);
}

static void write_samples(const char *path, void *array) {
    hid_t file = must(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    hid_t space = H5Screate_simple(1, (hsize_t[]){SAMPLES}, NULL);
    hid_t set = H5Dcreate2(file, "x", H5T_STD_I16BE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    fill_pattern(array, SAMPLES * sizeof(float), 1);
    must(H5Dwrite(set, H5T_STD_I16BE, H5S_ALL, H5S_ALL, H5P_DEFAULT, array));
    H5Dclose(set), H5Sclose(space), H5Fclose(file);
}

static void time_read(int who, const char *path, float *array) {
    hid_t file = must(H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT));
    hid_t set = must(H5Dopen2(file, "x", H5P_DEFAULT));
    memset(array, 0, SAMPLES * sizeof *array);
    double begin = now();
    must(H5Dread(set, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, array));
    keep(now() - begin, &read_seconds[who]);
    compare(who, digest(array, SAMPLES * sizeof *array), &read_digest);
    H5Dclose(set), H5Fclose(file);
}

static void print_pair(int pair, int shape) {
    int from = pair / TYPES, to = pair % TYPES;
    const double *seconds = pair_seconds[from][to][shape];
    printf("%8.2f  %s%s to %s%s, %.2f and %.2f ns a number\n", seconds[HOST] / seconds[OURS],
           type_names[from / 2], from % 2 ? "be" : "le", type_names[to / 2], to % 2 ? "be" : "le",
           1e9 * seconds[HOST] / shapes[shape].numbers, 1e9 * seconds[OURS] / shapes[shape].numbers);
}

static void report(int group, int shape, int verbose) {
    double logs = 0, least = INFINITY;
    int pairs = 0, worst = 0;
    for (int pair = 0; pair < TYPES * TYPES; pair++) {
        int from = pair / TYPES, to = pair % TYPES;
        if (from == to || groups[from][to] != group) continue;
        double ratio = pair_seconds[from][to][shape][HOST] / pair_seconds[from][to][shape][OURS];
        logs += log(ratio), pairs++;
        if (ratio < least) least = ratio, worst = pair;
        if (verbose) print_pair(pair, shape);
    }
    printf("%-18s %3d pairs  %-15s mean %7.2f  worst", group_names[group], pairs,
           shapes[shape].name, exp(logs / pairs));
    print_pair(worst, shape);
}

int main(int argc, char **argv) {
    if (argc < 2) die("usage", "conversions SCRATCH_FILE [-v]");
    float *array = allocate(SAMPLES * sizeof *array);
    write_samples(argv[1], array);
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        int who = turn % 2;
        must(H5close());
        must(H5open());
        if (who == OURS) {
            double begin = now();
            must(h5slab_register_conversions());
            keep(now() - begin, &register_seconds);
        }
        time_read(who, argv[1], array);
        for (int from = 0; from < TYPES; from++)
            for (int to = 0; to < TYPES; to++)
                for (int shape = 0; shape < SHAPES && from != to; shape++)
                    time_shape(who, from, to, shape);
    }
    for (int group = 0; group < GROUPS; group++)
        for (int shape = 0; shape < SHAPES; shape++)
            report(group, shape, argc > 2 && strcmp(argv[2], "-v") == 0);
    printf("registering takes %.1f ms\n", 1e3 * register_seconds);
    printf("C:    big-endian int16 as float, %.3f s and %.4f s: %.0f times\n",
           read_seconds[HOST], read_seconds[OURS], read_seconds[HOST] / read_seconds[OURS]);
}
