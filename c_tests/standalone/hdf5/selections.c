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

static void iterating_past_the_last_row(void) {
    hid_t space = H5Screate_simple(2, V(3, 5), NULL);
    hsize_t off[4];
    size_t len[4], runs, elements;
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, V(2, 1), V(4, 1), V(2, 2), NULL));
    hid_t iterator = CHECK_OK(H5Ssel_iter_create(space, 2, 0));
    CHECK_OK(H5Ssel_iter_get_seq_list(iterator, 4, 99, &runs, &elements, off, len));
    CHECK(runs == 2 && elements == 4);
    CHECK_ARRAY(hsize_t, off, 22, 62);
    CHECK_OK(H5Sselect_elements(space, H5S_SELECT_SET, 2, V(7, 4, 0, 0)));
    CHECK_OK(H5Soffset_simple(space, (const hssize_t[]){2, 0}));
    CHECK_OK(H5Ssel_iter_reset(iterator, space));
    CHECK_OK(H5Ssel_iter_get_seq_list(iterator, 4, 99, &runs, &elements, off, len));
    CHECK_EQ(runs, 2);
    CHECK_ARRAY(hsize_t, off, 98, 20);
}

/* The size of the encoding under each high bound from 1.8 to 1.12, or 0 if it is refused. */
static void check_high_bounds(hid_t space, const hsize_t *sizes) {
    hid_t fapl = H5Pcreate(H5P_FILE_ACCESS);
    for (H5F_libver_t high = H5F_LIBVER_V18; high <= H5F_LIBVER_V112; high++) {
        size_t size = 0;
        CHECK_OK(H5Pset_libver_bounds(fapl, H5F_LIBVER_EARLIEST, high));
        herr_t status = H5Sencode2(space, NULL, &size, fapl);
        CHECK_EQ(status < 0 ? 0 : size, sizes[high - H5F_LIBVER_V18]);
    }
}

static void the_high_version_bound_limits_an_encoding(void) {
    const hsize_t far = (hsize_t)1 << 36;
    hid_t space = H5Screate_simple(1, V(2 * far), NULL), fapl = H5Pcreate(H5P_FILE_ACCESS);
    size_t size = 0;
    check_high_bounds(space, V(47, 47, 47));
    CHECK_OK(H5Sselect_elements(space, H5S_SELECT_SET, 1, &far));
    check_high_bounds(space, V(0, 0, 60));
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, V(0), V(2), V(H5S_UNLIMITED), NULL));
    check_high_bounds(space, V(0, 80, 80));
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, &far, V(2), V(5), NULL));
    check_high_bounds(space, V(0, 80, 80));
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, V(1), NULL, V(9), NULL));
    check_high_bounds(space, V(0, 0, 149));
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, V(0), V(2), V(5000), NULL));
    CHECK_OK(H5Pset_libver_bounds(fapl, H5F_LIBVER_EARLIEST, H5F_LIBVER_V18));
    CHECK_OK(H5Sencode2(space, NULL, &size, fapl));
    CHECK_EQ(size, 40055);
}

static void an_extent_decoded_without_maximum_sizes_stays_so(void) {
    /* All of a line of 5. */
    const unsigned char bytes[39] = {1, 0, 8, 16, [7] = 1, 1, [15] = 5, [23] = 3, [27] = 1};
    unsigned char again[64] = {0};
    size_t size = 0;
    hsize_t most;
    hid_t space = H5Scopy(CHECK_OK(H5Sdecode(bytes)));
    CHECK(H5Sget_simple_extent_dims(space, NULL, &most) == 1 && most == 5);
    CHECK_OK(H5Sencode2(space, NULL, &size, H5P_DEFAULT));
    CHECK_EQ(size, sizeof bytes);
    CHECK_OK(H5Sencode2(space, again, &size, H5P_DEFAULT));
    check_elements(HERE, "again", again, bytes, 1, sizeof bytes);
    CHECK_EQ(H5Sextent_equal(space, H5Screate_simple(1, V(5), NULL)), 0);
}

int main(void) {
    RUN(combining);
    RUN(copying_and_moving);
    RUN(projecting_onto_points);
    RUN(iterating);
    RUN(iterating_past_the_last_row);
    RUN(the_high_version_bound_limits_an_encoding);
    RUN(an_extent_decoded_without_maximum_sizes_stays_so);
    return finish();
}
