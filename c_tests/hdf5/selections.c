/* Combining, comparing, listing and iterating over selections. */
#include "check.h"

#define V(...) ((const hsize_t[]){__VA_ARGS__})

static hid_t line(hsize_t start, hsize_t stride, hsize_t count, hsize_t block) {
    hid_t space = H5Screate_simple(1, V(40), NULL);
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, &start, &stride, &count, &block));
    return space;
}

static void combining(void) {
    hid_t a = line(0, 1, 1, 8), b = line(2, 10, 2, 3);
    hsize_t got[6];
    hid_t either = H5Scombine_select(a, H5S_SELECT_XOR, b);
    CHECK_EQ(H5Sis_regular_hyperslab(either), 0);
    CHECK_EQ(H5Sget_select_hyper_nblocks(either), 3);
    CHECK_OK(H5Sget_select_hyper_blocklist(either, 1, 2, got));
    CHECK_ARRAY(hsize_t, got, 5, 7, 12, 14);
    CHECK_EQ(H5Sget_select_npoints(H5Scombine_hyperslab(a, H5S_SELECT_AND, V(6), NULL, V(9), NULL)), 2);
    CHECK_OK(H5Smodify_select(a, H5S_SELECT_NOTB, b));
    CHECK_EQ(H5Sget_select_npoints(a), 5);
    CHECK(H5Smodify_select(a, H5S_SELECT_SET, b) < 0);
}

static void copying_and_moving(void) {
    hid_t a = line(5, 4, 3, 2), b = H5Screate_simple(1, V(7), NULL);
    hsize_t got[4];
    CHECK_EQ(H5Sextent_equal(a, b), 0);
    CHECK_OK(H5Sextent_copy(b, a));
    CHECK_EQ(H5Sextent_equal(a, b), 1);
    CHECK_EQ(H5Sselect_shape_same(a, b), 0);
    CHECK_OK(H5Sselect_copy(b, a));
    CHECK_OK(H5Sget_regular_hyperslab(b, got, got + 1, got + 2, got + 3));
    CHECK_ARRAY(hsize_t, got, 5, 4, 3, 2);
    CHECK(H5Sselect_adjust(b, (const hssize_t[]){6}) < 0);
    CHECK_OK(H5Sselect_adjust(b, (const hssize_t[]){4}));
    CHECK_OK(H5Sget_select_bounds(b, got, got + 1));
    CHECK_ARRAY(hsize_t, got, 1, 10);
    CHECK_EQ(H5Sselect_shape_same(a, b), 1);
    CHECK_EQ(H5Sselect_intersect_block(b, V(3), V(4)), 0);
    CHECK_EQ(H5Sselect_intersect_block(b, V(3), V(5)), 1);
    CHECK(H5Sselect_intersect_block(b, V(5), V(3)) < 0);
}

static void projecting_onto_points(void) {
    hid_t dst = H5Screate_simple(1, V(9), NULL);
    hsize_t got[2];
    CHECK_OK(H5Sselect_elements(dst, H5S_SELECT_SET, 4, V(8, 6, 1, 3)));
    hid_t part = H5Sselect_project_intersection(line(0, 5, 4, 1), dst, line(4, 1, 1, 8));
    CHECK_EQ(H5Sget_select_elem_npoints(part), 2);
    CHECK_OK(H5Sget_select_elem_pointlist(part, 0, 2, got));
    CHECK_ARRAY(hsize_t, got, 6, 1);
    CHECK(H5Sget_select_hyper_nblocks(part) < 0);
    CHECK(H5Sselect_project_intersection(line(0, 5, 3, 1), dst, dst) < 0);
}

static void iterating(void) {
    hid_t space = line(1, 5, 3, 2), iterator = H5Ssel_iter_create(space, 4, 0);
    hsize_t off[4];
    size_t len[4], runs, elements;
    CHECK_OK(H5Ssel_iter_get_seq_list(iterator, 4, 3, &runs, &elements, off, len));
    CHECK(runs == 2 && elements == 3);
    CHECK_ARRAY(hsize_t, off, 4, 24);
    CHECK_ARRAY(size_t, len, 8, 4);
    CHECK_OK(H5Ssel_iter_reset(iterator, space));
    CHECK_OK(H5Ssel_iter_get_seq_list(iterator, 4, 99, &runs, &elements, off, len));
    CHECK(runs == 3 && elements == 6);
    CHECK_OK(H5Ssel_iter_close(iterator));
    CHECK(H5Ssel_iter_close(iterator) < 0);
    CHECK(H5Ssel_iter_create(space, 0, 0) < 0);
    CHECK(H5Ssel_iter_create(space, 1, 4) < 0);
}

int main(void) {
    RUN(combining);
    RUN(copying_and_moving);
    RUN(projecting_onto_points);
    RUN(iterating);
    return finish();
}
