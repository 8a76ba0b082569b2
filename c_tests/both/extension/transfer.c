/* H5Dtransfer and H5Dtransfer_convert: how elements are paired, and overlap. */
#include <h5slab.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

static herr_t transfer(hid_t src_space, const void *src, hid_t dst_space, void *dst) {
    return H5Dtransfer(src_space, src, H5T_NATIVE_INT, dst_space, dst);
}

static void ranks_and_shapes_may_differ(void) {
    hid_t from = with_slab(SPACE(4, 4, 4), DIMS(1, 0, 1), DIMS(2, 1, 1), DIMS(2, 1, 3));
    hid_t to = with_slab(SPACE(3, 3), DIMS(0, 1), NULL, DIMS(3, 2));
    CHECK_OK(transfer(from, source, to, destination));
    CHECK_ARRAY(int, destination, UNSET, 17, 18, UNSET, 19, 49, UNSET, 50, 51);
    CHECK_EQ(cells_changed(), 6);
}

static void points_pair_in_their_order_and_offsets_apply(void) {
    hid_t from = with_offset(with_points(SPACE(CELLS), 3, DIMS(30, 10, 20)), (hssize_t[]){5});
    hid_t to = with_offset(with_points(SPACE(CELLS), 3, DIMS(4, 5, 2)), (hssize_t[]){-2});
    CHECK_OK(transfer(from, source, to, destination));
    CHECK_ARRAY(int, destination, 25, UNSET, 35, 15, UNSET);
}

static void block_is_a_packed_buffer(void) {
    CHECK_OK(transfer(strided(5, 10, 3), source, H5S_BLOCK, destination));
    CHECK_ARRAY(int, destination, 5, 15, 25, UNSET);
    reset_arrays();
    CHECK_OK(transfer(H5S_BLOCK, source, strided(1, 2, 3), destination));
    CHECK_ARRAY(int, destination, UNSET, 0, UNSET, 1, UNSET, 2, UNSET);
}

static void all_is_the_other_side(void) {
    hid_t space = with_offset(strided(0, 2, 2), (hssize_t[]){1});
    CHECK_OK(transfer(space, source, H5S_ALL, destination));
    CHECK_ARRAY(int, destination, UNSET, 1, UNSET, 3, UNSET);
    reset_arrays();
    CHECK_OK(transfer(H5S_ALL, source, space, destination));
    CHECK_ARRAY(int, destination, UNSET, 1, UNSET, 3, UNSET);

    double wide[5] = {0};
    CHECK_OK(H5Dtransfer_convert(space, source, H5T_NATIVE_INT, H5S_ALL, wide, H5T_NATIVE_DOUBLE,
                                 H5P_DEFAULT));
    CHECK_ARRAY(double, wide, 0, 1, 0, 3, 0);
}

static void one_side_must_be_a_dataspace(void) {
    const hid_t special[] = {H5S_ALL, H5S_BLOCK};
    for (int i = 0; i < 4; i++)
        CHECK_FAILS(H5Dtransfer(special[i / 2], source, H5T_NATIVE_INT, special[i % 2],
                                destination),
                    "H5S_ALL|H5S_BLOCK");
    CHECK_EQ(cells_changed(), 0);
}

static void empty_and_scalar_spaces(void) {
    CHECK_OK(transfer(with_none(SPACE(8)), source, owned(H5Screate(H5S_NULL)), destination));
    CHECK_EQ(cells_changed(), 0);
    CHECK_OK(transfer(owned(H5Screate(H5S_SCALAR)), source + 9, strided(1, 1, 1), destination));
    CHECK_ARRAY(int, destination, UNSET, 9, UNSET);
}

static void bytes_are_copied_as_they_are(void) {
    const uint32_t signalling_nans[] = {0x7f800001, 0xffa01234};
    CHECK_OK(H5Dtransfer(SPACE(2), signalling_nans, H5T_NATIVE_FLOAT, H5S_BLOCK, destination));
    CHECK_ARRAY(uint32_t, destination, 0x7f800001, 0xffa01234);
}

static void overlap_acts_as_if_the_source_were_copied_first(void) {
    CHECK_OK(transfer(strided(0, 2, 4), source, strided(2, 2, 4), source));
    CHECK_ARRAY(int, source, 0, 1, 0, 3, 2, 5, 4, 7, 6, 9);
    reset_arrays();
    CHECK_OK(transfer(strided(1, 1, 4), source, strided(0, 1, 4), source));
    CHECK_ARRAY(int, source, 1, 2, 3, 4, 4);
    reset_arrays();
    CHECK_OK(transfer(H5S_BLOCK, source, with_points(SPACE(4), 4, DIMS(3, 2, 1, 0)), source));
    CHECK_ARRAY(int, source, 3, 2, 1, 0, 4);
}

static void overlap_is_a_matter_of_bytes(void) {
    /* Two pointers into one array, and elements that share one byte. */
    unsigned char bytes[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13};
    CHECK_OK(H5Dtransfer(strided(0, 2, 3), bytes, H5T_NATIVE_UINT16, H5S_ALL, bytes + 3));
    CHECK_ARRAY(unsigned char, bytes, 1, 2, 3, 1, 2, 6, 7, 5, 6, 10, 11, 9, 10);
}

static void a_large_array_widens_in_place(void) {
    enum { COUNT = 1 << 20 };
    double *wide = malloc(COUNT * sizeof *wide);
    for (int32_t i = 0; i < COUNT; i++) memcpy((char *)wide + i * sizeof i, &i, sizeof i);
    CHECK_OK(H5Dtransfer_convert(SPACE(COUNT), wide, H5T_NATIVE_INT32, H5S_BLOCK, wide,
                                 H5T_NATIVE_DOUBLE, H5P_DEFAULT));
    int wrong = 0;
    for (int i = 0; i < COUNT; i++) wrong += wide[i] != i;
    CHECK_EQ(wrong, 0);
    free(wide);
}

static void a_periodic_halo_is_filled_within_one_array(void) {
    hid_t last_inner = with_slab(SPACE(3, 4), DIMS(0, 2), NULL, DIMS(3, 1));
    hid_t left_halo = with_slab(SPACE(3, 4), DIMS(0, 0), NULL, DIMS(3, 1));
    CHECK_OK(transfer(last_inner, source, left_halo, source));
    CHECK_ARRAY(int, source, 2, 1, 2, 3, 6, 5, 6, 7, 10, 9, 10, 11);
}

static void a_dataspace_without_an_extent_is_refused(void) {
    hid_t unset = owned(H5Screate(H5S_SIMPLE)), type = H5T_NATIVE_INT, memory, file;
    CHECK_FAILS(H5Dtransfer(unset, source, type, H5S_ALL, destination), "src_space", "no extent");
    CHECK_FAILS(H5Dplan_create(H5S_BLOCK, type, unset, type, H5P_DEFAULT), "dst_space", "no extent");
    CHECK_FAILS(h5slab_resolve_spaces(SPACE(0), unset, H5S_ALL, &memory, &file), "mem_space", "no extent");
}

int main(void) {
    RUN(ranks_and_shapes_may_differ);
    RUN(points_pair_in_their_order_and_offsets_apply);
    RUN(block_is_a_packed_buffer);
    RUN(all_is_the_other_side);
    RUN(one_side_must_be_a_dataspace);
    RUN(empty_and_scalar_spaces);
    RUN(bytes_are_copied_as_they_are);
    RUN(overlap_acts_as_if_the_source_were_copied_first);
    RUN(overlap_is_a_matter_of_bytes);
    RUN(a_large_array_widens_in_place);
    RUN(a_periodic_halo_is_filled_within_one_array);
    RUN(a_dataspace_without_an_extent_is_refused);
    return finish();
}
