/* Calls run on the small stack that docs/compatibility.md allows. Too deep a call crashes. */
#include <h5slab.h>
#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "tuning.h"

enum { STACK = 48 << 10, SIDE = 96, WIDEST = 64, ELEMENTS = SIDE * SIDE };

static unsigned char from[2 * ELEMENTS * WIDEST], to[2 * ELEMENTS * WIDEST], piece[1000];

static hid_t columns(void) {
    hid_t space = with_none(SPACE(SIDE, SIDE));
    for (hsize_t k = 0; k < 9; k++)
        H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(0, k * k), NULL, DIMS(SIDE, 1), NULL);
    return space;
}

/* Ragged rows above a lattice, which make a layout of several parts. */
static hid_t ragged(void) {
    hid_t space = with_slab(SPACE(SIDE, SIDE), DIMS(SIDE / 2, 0), DIMS(1, 2), DIMS(SIDE / 2, 40));
    for (hsize_t row = 0; row < SIDE / 2; row++)
        H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(row, row * row % 50), NULL,
                            DIMS(1, 1 + row % 7), NULL);
    return space;
}

static hid_t points(void) {
    static hsize_t list[4000];
    for (hsize_t k = 0; k < LENGTH(list); k++) list[k] = k * k * 7919 % 1009 % SIDE;
    return with_points(SPACE(SIDE, SIDE), LENGTH(list) / 2, list);
}

static hid_t record(hid_t first, hid_t second) {
    size_t size = H5Tget_size(first);
    hid_t pair = H5Tarray_create2(second, 1, DIMS(2)), type = H5Tcreate(H5T_COMPOUND, size + 17);
    H5Tinsert(type, "first", 0, first), H5Tinsert(type, "second", size + 1, pair);
    H5Tclose(pair);
    return type;
}

static hid_t located(hid_t value) {
    hid_t type = H5Tcreate(H5T_COMPOUND, 24);
    H5Tinsert(type, "value", 0, value), H5Tinsert(type, "index", 16, H5T_NATIVE_INT64);
    return type;
}

static herr_t ignore_piece(const void *bytes, size_t size, void *data) {
    return (void)bytes, (void)size, (void)data, 0;
}

static H5T_conv_ret_t pass_on(H5T_conv_except_t exception, hid_t src_type, hid_t dst_type, void *src,
                              void *dst, void *data) {
    (void)exception, (void)src_type, (void)dst_type, (void)src, (void)dst, (void)data;
    return H5T_CONV_UNHANDLED;
}

static herr_t count_chunk(const h5slab_chunk_t *chunk, void *data) {
    return (void)data, chunk->count > 0 ? 0 : -1;
}

static void run_in_every_way(hid_t space, const hid_t types[2], h5slab_plan_options_t *options) {
    CHECK_OK(h5slab_transfer(space, from, types[0], H5S_BLOCK, to, types[1],
                             &(h5slab_plan_options_t){.size = sizeof *options, .src = options->src}));
    CHECK_OK(h5slab_transfer(space, from, types[0], space, to, types[1], options));
    CHECK_OK(h5slab_transfer(space, to, types[0], space, to + 4, types[1], options));
    hid_t plan = CHECK_OK(h5slab_plan_create(space, types[0], space, types[1], options));
    CHECK_OK(H5Dplan_run(plan, from, to));
    CHECK_OK(h5slab_request_wait(h5slab_plan_start(plan, from, to)));
    hsize_t position = 0;
    for (int k = 0; k < 3; k++) CHECK_OK(H5Dplan_next(plan, from, to, &position, 3001));
    h5slab_paired_run_t runs[4];
    CHECK_OK(h5slab_plan_runs(plan, &position, 5000, LENGTH(runs), runs));
    CHECK_OK(h5slab_plan_describe(plan, (char *)piece, sizeof piece));
    H5Dplan_close(plan);
}

static void move_numbers_and_records(hid_t space, const hid_t types[2]) {
    hssize_t sizes[] = {(hssize_t)H5Tget_size(types[0]), (hssize_t)H5Tget_size(types[1])};
    const hssize_t padded[] = {(SIDE + 3) * sizes[0], sizes[0]}, turned[] = {sizes[1], SIDE * sizes[1]};
    int is_number = H5Tget_class(types[0]) != H5T_COMPOUND;
    hid_t handled = H5Pcreate(H5P_DATASET_XFER);
    CHECK_OK(H5Pset_type_conv_cb(handled, pass_on, NULL));
    for (int variant = 0; variant < (is_number ? 16 : 8); variant++) {
        h5slab_plan_options_t options = {.size = sizeof options};
        options.src.strides = variant & 1 ? padded : NULL;
        options.dst.strides = variant & 2 ? turned : NULL;
        if (variant & 4) options.dxpl = handled;
        if (variant & 8) options.op = H5SLAB_OP_SUM;
        run_in_every_way(space, types, &options);
    }
    H5Pclose(handled);
    CHECK_OK(H5Dgather_convert(space, from, types[0], types[1], sizeof piece, piece, ignore_piece,
                               NULL, H5P_DEFAULT));
    CHECK_OK(H5Dfill(from, types[0], to, types[1], space));
    CHECK_OK(H5Tconvert(types[0], types[1], 1000, to, to + sizeof to / 2, H5P_DEFAULT));
    if (!is_number) return;
    hid_t pairs[] = {located(types[0]), located(types[1])};
    CHECK_OK(h5slab_reduce(space, from, types[0], to, types[1], H5SLAB_OP_SUM, NULL));
    CHECK_OK(h5slab_reduce(space, from, types[0], to, pairs[1], H5SLAB_OP_MAXLOC, NULL));
    CHECK_OK(h5slab_reduce(space, from, pairs[0], to, pairs[1], H5SLAB_OP_MAXLOC, NULL));
    CHECK_OK(h5slab_transfer(space, from, pairs[0], space, to, pairs[1],
                             &(h5slab_plan_options_t){.size = sizeof(h5slab_plan_options_t),
                                                      .op = H5SLAB_OP_MAXLOC}));
    H5Tclose(pairs[0]), H5Tclose(pairs[1]);
}

static void copy_sequences(hid_t space, const hid_t records[2]) {
    static hvl_t copies[ELEMENTS];
    hid_t types[] = {H5Tvlen_create(records[0]), H5Tvlen_create(records[1])};
    CHECK_OK(H5Dfill(&(hvl_t){9, from}, types[0], copies, types[1], space));
    CHECK_OK(H5Treclaim(types[1], space, H5P_DEFAULT, copies));
    H5Tclose(types[0]), H5Tclose(types[1]);
}

static void *make_calls(void *unused) {
    hid_t odd = H5Tcopy(H5T_STD_I64BE);
    H5Tset_precision(odd, 45), H5Tset_size(odd, 6);
    hid_t inner[] = {record(H5T_NATIVE_DOUBLE, H5T_STD_I16BE), record(H5T_NATIVE_FLOAT, odd)};
    hid_t outer[] = {record(inner[0], H5T_NATIVE_INT), record(inner[1], H5T_NATIVE_DOUBLE)};
    const hid_t pairs[][2] = {{H5T_NATIVE_DOUBLE, H5T_NATIVE_DOUBLE},
                              {H5T_NATIVE_UINT8, H5T_NATIVE_UINT8},
                              {H5T_STD_I16BE, H5T_NATIVE_FLOAT},
                              {H5T_NATIVE_DOUBLE, H5T_IEEE_F32BE},
                              {WIDE_FLOAT, H5T_NATIVE_INT},
                              {odd, H5T_NATIVE_DOUBLE},
                              {H5T_NATIVE_FLOAT, odd},
                              {outer[0], outer[0]},
                              {outer[0], outer[1]}};
    const hid_t spaces[] = {SPACE(SIDE, SIDE),
                            with_slab(SPACE(SIDE, SIDE), DIMS(1, 1), DIMS(1, 3), DIMS(90, 30)),
                            with_slab(SPACE(SIDE, SIDE), DIMS(1, 1), NULL, DIMS(90, 90)),
                            columns(), ragged(), points()};
    for (size_t s = 0; s < LENGTH(spaces); s++) {
        for (size_t t = 0; t < LENGTH(pairs); t++) {
            describe_case("level %d, space %zu, types %zu", (int)control("simd"), s, t);
            move_numbers_and_records(spaces[s], pairs[t]);
        }
        CHECK_OK(h5slab_split_by_chunk(spaces[s], H5S_BLOCK, 2, DIMS(10, 7), count_chunk, NULL));
    }
    copy_sequences(spaces[3], outer);
    H5Tclose(odd), H5Tclose(inner[0]), H5Tclose(inner[1]), H5Tclose(outer[0]), H5Tclose(outer[1]);
    close_owned_spaces();
    return unused;
}

static void every_level_runs_on_a_small_stack(void) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    /* The guard is wide, as a frame could leap a narrow one. */
    CHECK_EQ(pthread_attr_setstacksize(&small, STACK), 0);
    CHECK_EQ(pthread_attr_setguardsize(&small, 1 << 20), 0);
    for (int64_t level = control("simd"); level >= 0; level--)
        for (int streams = 0; streams < 2; streams++) {
            pthread_t thread;
            set_control("simd", level), set_control("stream_bytes", streams ? 0 : INT64_MAX);
            CHECK(!pthread_create(&thread, &small, make_calls, NULL) && !pthread_join(thread, NULL));
        }
    pthread_attr_destroy(&small);
}

int main(void) {
    RUN(every_level_runs_on_a_small_stack);
    return finish();
}
