/* h5slab_select_boxes, h5slab_select_hyperslabs and h5slab_select_contiguous. */
#include "brute_force.h"

/* Each box's corner and then its shape. */
static struct {
    size_t rank, boxes;
    hsize_t values[CELLS];
} seen;

static herr_t note(const hsize_t *start, const hsize_t *count, void *verdict) {
    hsize_t *next = seen.values + 2 * seen.rank * seen.boxes++;
    for (size_t d = 0; d < seen.rank; d++) next[d] = start[d], next[seen.rank + d] = count[d];
    return verdict ? *(herr_t *)verdict : 0;
}

static size_t boxes_of(hid_t space) {
    seen.rank = (size_t)H5Sget_simple_extent_ndims(space), seen.boxes = 0;
    CHECK_OK(h5slab_select_boxes(space, note, NULL));
    return seen.boxes;
}

static void a_huge_box_is_one_call(void) {
    hsize_t side = 1 << 20;
    hid_t space = SPACE(side, side, side);
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(1, 2, 3), NULL, DIMS(1, 1, 1),
                                 DIMS(side - 5, side - 5, side - 5)));
    CHECK_EQ(boxes_of(space), 1);
    CHECK_ARRAY(hsize_t, seen.values, 1, 2, 3, side - 5, side - 5, side - 5);
}

static void blocks_side_by_side_come_row_by_row(void) {
    hid_t space = SPACE(4, 8);
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(0, 0), DIMS(1, 4), DIMS(1, 2), DIMS(2, 3)));
    CHECK_EQ(boxes_of(with_offset(space, (hssize_t[]){1, 1})), 4);
    CHECK_ARRAY(hsize_t, seen.values, 1, 1, 1, 3, 1, 5, 1, 3, 2, 1, 1, 3, 2, 5, 1, 3);
}

static void points_are_joined_in_their_order(void) {
    CHECK_EQ(boxes_of(with_points(SPACE(4, 8), 6, DIMS(2, 1, 2, 2, 3, 1, 3, 2, 0, 5, 0, 4))), 3);
    CHECK_ARRAY(hsize_t, seen.values, 2, 1, 2, 2, 0, 5, 1, 1, 0, 4, 1, 1);
}

static void scalar_and_empty(void) {
    CHECK_EQ(boxes_of(owned(H5Screate(H5S_SCALAR))), 1);
    CHECK_EQ(boxes_of(owned(H5Screate(H5S_NULL))), 0);
    CHECK_EQ(boxes_of(with_none(SPACE(3, 3))), 0);
}

static void the_callback_stops_or_fails_the_walk(void) {
    seen.rank = 1, seen.boxes = 0;
    CHECK_EQ(h5slab_select_boxes(strided(0, 2, 9), note, &(herr_t){7}), 7);
    CHECK_EQ(seen.boxes, 1);
    CHECK_FAILS(h5slab_select_boxes(strided(0, 2, 9), note, &(herr_t){-3}), "callback");
    CHECK_FAILS(h5slab_select_boxes(strided(0, 2, 9), NULL, NULL), "op", "null");
}

/* The hyperslabs of a plane, and the offsets of their elements. */
static struct {
    hsize_t width, calls, first[8], count, at[1000 * 1000];
} slabs;

static herr_t spell_out(const hsize_t *start, const hsize_t *stride, const hsize_t *count,
                        const hsize_t *block, void *verdict) {
    for (int d = 0; d < 2 && !slabs.calls; d++)
        memcpy(slabs.first + 4 * d, DIMS(start[d], stride[d], count[d], block[d]), 4 * sizeof *start);
    slabs.calls++;
    for (hsize_t y = 0; y < count[0] * block[0]; y++)
        for (hsize_t x = 0; x < count[1] * block[1]; x++)
            slabs.at[slabs.count++] = (start[0] + y / block[0] * stride[0] + y % block[0]) * slabs.width +
                                      start[1] + x / block[1] * stride[1] + x % block[1];
    return verdict ? *(herr_t *)verdict : 0;
}

static herr_t compare_run(hsize_t *start, hsize_t length, void *next) {
    for (hsize_t i = 0; i < length; i++)
        if (slabs.at[(*(hsize_t *)next)++] != start[0] * slabs.width + start[1] + i) return -1;
    return 0;
}

/* Gives their number, once they are found to be the selection in its order. */
static hsize_t hyperslabs_of(hid_t plane) {
    hsize_t dims[2], compared = 0;
    H5Sget_simple_extent_dims(plane, dims, NULL);
    slabs.width = dims[1], slabs.calls = slabs.count = 0;
    CHECK_OK(h5slab_select_hyperslabs(plane, spell_out, NULL));
    CHECK_OK(H5Sselect_iterate(plane, compare_run, &compared));
    CHECK_EQ(compared, slabs.count);
    return slabs.calls;
}

static void a_lattice_and_one_more_element_are_a_few_hyperslabs(void) {
    hid_t space = with_slab(SPACE(1000, 1000), DIMS(0, 0), DIMS(2, 2), DIMS(500, 500));
    CHECK_EQ(hyperslabs_of(space), 1);
    CHECK_ARRAY(hsize_t, slabs.first, 0, 2, 500, 1, 0, 2, 500, 1);
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(501, 7), NULL, DIMS(1, 1), NULL));
    CHECK_EQ(hyperslabs_of(space), 3);
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(100, 333), NULL, DIMS(1, 1), NULL));
    CHECK(hyperslabs_of(with_offset(space, (hssize_t[]){1, 1})) <= 7);
    CHECK_EQ(h5slab_select_hyperslabs(space, spell_out, &(herr_t){7}), 7);
    CHECK_FAILS(h5slab_select_hyperslabs(space, spell_out, &(herr_t){-3}), "callback");
    CHECK_FAILS(h5slab_select_hyperslabs(space, NULL, NULL), "op", "null");
}

static void hyperslabs_give_any_selection_in_order(void) {
    CHECK_EQ(hyperslabs_of(with_none(SPACE(3, 3))), 0);
    CHECK_EQ(hyperslabs_of(with_points(SPACE(4, 8), 4, DIMS(1, 1, 1, 4, 3, 1, 3, 4))), 1);
    CHECK_EQ(hyperslabs_of(with_points(SPACE(4, 8), 4, DIMS(3, 1, 3, 2, 0, 5, 0, 5))), 3);
    for (int round = 0; round < SCALED(300); round++) {
        describe_case("round %d", round);
        hid_t space = with_none(SPACE(50, 50));
        for (size_t step = random_below(4); step < 4; step++) {
            const hsize_t block[] = {1 + random_below(3), 1 + random_below(3)};
            CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(random_below(15), random_below(15)),
                                         DIMS(block[0] + random_below(3), block[1] + random_below(3)),
                                         DIMS(1 + random_below(7), 1 + random_below(7)), block));
        }
        CHECK(hyperslabs_of(space) > 0);
        close_owned_spaces();
    }
}

static void contiguous_means_one_run_in_order(void) {
    hsize_t first = 99;
    hid_t rows = with_slab(SPACE(3, 5, 4), DIMS(1, 2, 0), NULL, DIMS(1, 2, 4));
    CHECK_EQ(h5slab_select_contiguous(rows, &first), 1);
    CHECK_EQ(first, 28);
    CHECK_EQ(h5slab_select_contiguous(with_offset(rows, (hssize_t[]){1, -1, 0}), &first), 1);
    CHECK_EQ(first, 44);
    CHECK_EQ(h5slab_select_contiguous(with_points(SPACE(2, 4), 2, DIMS(0, 3, 1, 0)), &first), 1);
    CHECK_EQ(first, 3);
    CHECK_EQ(h5slab_select_contiguous(with_points(SPACE(8), 2, DIMS(5, 4)), &first), 0);
    CHECK_EQ(h5slab_select_contiguous(strided(0, 2, 2), &first), 0);
    CHECK_EQ(first, 3);
    CHECK_EQ(h5slab_select_contiguous(with_none(SPACE(8)), &first), 1);
    CHECK_EQ(first, 0);
    CHECK_EQ(h5slab_select_contiguous(SPACE(8), NULL), 1);
    CHECK_FAILS(h5slab_select_contiguous(H5T_NATIVE_INT, &first), "dataspace");
}

int main(void) {
    RUN(a_huge_box_is_one_call);
    RUN(blocks_side_by_side_come_row_by_row);
    RUN(points_are_joined_in_their_order);
    RUN(scalar_and_empty);
    RUN(the_callback_stops_or_fails_the_walk);
    RUN(a_lattice_and_one_more_element_are_a_few_hyperslabs);
    RUN(hyperslabs_give_any_selection_in_order);
    RUN(contiguous_means_one_run_in_order);
    return finish();
}
