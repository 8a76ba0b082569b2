/* What selections do here and not in HDF5. */
#include "check.h"

#define V(...) ((const hsize_t[]){__VA_ARGS__})

static void the_last_of_billions_of_blocks(void) {
    hid_t space = H5Screate_simple(1, V(50000000000), NULL);
    hsize_t got[2];
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, V(13), V(10), V(4999999999), NULL));
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, V(0), NULL, V(2), NULL));
    CHECK_OK(H5Sget_select_hyper_blocklist(space, 4999999999, 7, got));
    CHECK_ARRAY(hsize_t, got, 49999999993, 49999999993);
    CHECK_FAILS(H5Ssel_iter_create(space, (size_t)1 << 30, 0), "overflow");
}

static void offsets_apply(void) {
    hid_t space = H5Screate_simple(1, V(9), NULL);
    hssize_t offset = 3;
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, V(2), NULL, V(1), NULL));
    CHECK_OK(H5Soffset_simple(space, &offset));
    CHECK_EQ(H5Sselect_intersect_block(space, V(2), V(2)), 0);
    CHECK_EQ(H5Sselect_intersect_block(space, V(5), V(5)), 1);
    offset = 0;
    CHECK_OK(h5slab_get_offset(space, &offset));
    CHECK_EQ(offset, 3);
    CHECK_FAILS(H5Sselect_copy(H5Screate_simple(2, V(9, 9), NULL), space), "rank 1", "rank 2");
}

static void change(hid_t space, H5S_seloper_t op, hsize_t start, hsize_t length) {
    CHECK_OK(H5Sselect_hyperslab(space, op, &start, NULL, &length, NULL));
}

/* Enough uneven runs for small changes to be put off. */
static void small_changes_to_many_runs(void) {
    hid_t space = H5Screate_simple(1, V(10000), NULL);
    hsize_t low, high;
    for (hsize_t i = 0; i < 100; i++) change(space, i ? H5S_SELECT_OR : H5S_SELECT_SET, i * i, 1);
    CHECK_EQ(H5Sselect_intersect_block(space, V(82), V(99)), 0);
    CHECK_EQ(H5Sselect_intersect_block(space, V(82), V(100)), 1);

    change(space, H5S_SELECT_NOTB, 0, 3);   /* 0 and 1 go. */
    change(space, H5S_SELECT_XOR, 9800, 2); /* 9800 comes and 9801 goes. */
    change(space, H5S_SELECT_OR, 1, 4);     /* 1 to 3 come, and 4 stays. */
    CHECK_EQ(H5Sget_select_npoints(space), 101);
    CHECK_OK(H5Sget_select_bounds(space, &low, &high));
    CHECK(low == 1 && high == 9800);

    for (hsize_t at = 0; at < 9800; at += 50) change(space, H5S_SELECT_NOTB, at, 50);
    CHECK_EQ(H5Sget_select_npoints(space), 1);
    change(space, H5S_SELECT_XOR, 9800, 1);
    CHECK_EQ(H5Sget_select_type(space), H5S_SEL_NONE);
}

static void points_are_listed_between_prepends(void) {
    hid_t space = H5Screate_simple(2, V(9, 9), NULL);
    hsize_t got[6] = {0};
    CHECK_OK(H5Sselect_elements(space, H5S_SELECT_SET, 1, V(7, 8)));
    CHECK_OK(H5Sselect_elements(space, H5S_SELECT_PREPEND, 2, V(3, 4, 5, 6)));
    CHECK_OK(H5Sselect_elements(space, H5S_SELECT_PREPEND, 1, V(1, 2)));
    CHECK_OK(H5Sget_select_elem_pointlist(space, 2, H5S_UNLIMITED, got));
    CHECK_ARRAY(hsize_t, got, 5, 6, 7, 8, 0, 0);
}

static void a_point_one_past_the_end_is_not_valid(void) {
    hid_t space = H5Screate_simple(2, (hsize_t[]){3, 5}, NULL);
    CHECK_OK(H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[]){1, 5}));
    CHECK_EQ(H5Sselect_valid(space), 0);
    /* Its offset would be that of the next row's first element. */
    CHECK_FAILS(H5Ssel_iter_create(space, 1, 0), "dimension 1");
    H5Sclose(space);
}

static void an_unlimited_hyperslab_cuts_a_selection_however_far_it_lies(void) {
    const hsize_t far = (hsize_t)1 << 62, end = H5S_UNLIMITED;
    hsize_t got[8];
    /* Between these two cells, the unlimited one has more elements than can be counted. */
    hid_t cells = H5Screate_simple(2, V(9, 9), NULL), rows = H5Scopy(cells);
    CHECK_OK(H5Sselect_hyperslab(cells, H5S_SELECT_SET, V(0, 0), NULL, V(1, 1), NULL));
    CHECK_OK(H5Sselect_hyperslab(cells, H5S_SELECT_OR, V(far, 8), NULL, V(2, 1), NULL));
    CHECK_OK(H5Sselect_hyperslab(rows, H5S_SELECT_SET, V(0, 0), V(2, 1), V(end, 9), NULL));
    hid_t both[] = {H5Scombine_select(cells, H5S_SELECT_AND, rows),
                    H5Scombine_select(rows, H5S_SELECT_AND, cells)};
    for (size_t i = 0; i < LENGTH(both); i++) {
        CHECK_EQ(H5Sget_select_npoints(both[i]), 2);
        CHECK_OK(H5Sget_select_hyper_blocklist(both[i], 0, 2, got));
        CHECK_ARRAY(hsize_t, got, 0, 0, 0, 0, far, 8, far, 8);
    }

    /* The block that starts at end - 5 would pass the last coordinate. */
    hid_t line = H5Screate_simple(1, V(9), NULL);
    change(line, H5S_SELECT_SET, end - 9, 9);
    CHECK_OK(H5Sselect_hyperslab(line, H5S_SELECT_NOTB, V(0), V(10), V(end), V(8)));
    CHECK_EQ(H5Sget_select_npoints(line), 2);
    CHECK_OK(H5Sget_select_hyper_blocklist(line, 0, 1, got));
    CHECK_ARRAY(hsize_t, got, end - 7, end - 6);
}

static void a_window_projects_however_far_its_cells_lie_apart(void) {
    const hsize_t far = (hsize_t)1 << 62;
    hid_t src = H5Screate_simple(2, V(3, 9), NULL), window = H5Scopy(src);
    hid_t dst = H5Screate_simple(1, V(27), NULL);
    hsize_t got[2];
    /* The offset takes the first cell away. The box around the others cannot be counted. */
    CHECK_OK(H5Sselect_elements(window, H5S_SELECT_SET, 3, V(0, 0, 2, 4, far, 8)));
    CHECK_OK(H5Soffset_simple(window, (hssize_t[]){-1, 0}));
    hid_t part = CHECK_OK(H5Sselect_project_intersection(src, dst, window));
    CHECK_OK(H5Sget_select_bounds(part, got, got + 1));
    CHECK_ARRAY(hsize_t, got, 13, 13);

    /* Nor can the stretch from the first coordinate to the last. */
    hid_t ends = H5Screate_simple(1, V(9), NULL);
    change(ends, H5S_SELECT_SET, 0, 4);
    change(ends, H5S_SELECT_OR, H5S_UNLIMITED - 4, 4);
    CHECK_EQ(H5Sget_select_npoints(H5Sselect_project_intersection(ends, ends, ends)), 8);
}

int main(void) {
    RUN(the_last_of_billions_of_blocks);
    RUN(offsets_apply);
    RUN(small_changes_to_many_runs);
    RUN(points_are_listed_between_prepends);
    RUN(a_point_one_past_the_end_is_not_valid);
    RUN(an_unlimited_hyperslab_cuts_a_selection_however_far_it_lies);
    RUN(a_window_projects_however_far_its_cells_lie_apart);
    return finish();
}
