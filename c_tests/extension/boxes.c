/* h5slab_select_boxes and h5slab_select_contiguous. */
#include "fixture.h"

#include <h5slab.h>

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
    RUN(contiguous_means_one_run_in_order);
    return finish();
}
