/* H5Dgather and H5Dscatter. */
#include "fixture.h"

static void gather_in_one_piece_needs_no_callback(void) {
    hid_t space = with_slab(SPACE(8, 8), DIMS(1, 2), DIMS(3, 2), DIMS(2, 3));
    CHECK_OK(H5Dgather(space, source, H5T_NATIVE_INT, sizeof destination, destination, NULL, NULL));
    CHECK_ARRAY(int, destination, 10, 12, 14, 34, 36, 38);
    CHECK_EQ(cells_changed(), 6);
}

static void gather_rounds_its_buffer_down(void) {
    collector_t got = {0};
    CHECK_OK(H5Dgather(strided(1, 2, 7), source, H5T_NATIVE_INT, 15, destination, collect, &got));
    CHECK_ARRAY(size_t, got.sizes, 12, 12, 4, 0);
    CHECK_ARRAY(int, got.bytes, 1, 3, 5, 7, 9, 11, 13);
    CHECK_EQ(cells_changed(), 3);
}

static void gather_calls_back_once_for_a_buffer_that_fits_exactly(void) {
    collector_t got = {0};
    CHECK_OK(H5Dgather(strided(1, 2, 3), source, H5T_NATIVE_INT, 12, destination, collect, &got));
    CHECK_EQ(got.calls, 1);
}

static void gather_follows_points_and_offset(void) {
    hid_t space = with_points(SPACE(8, 8), 4, DIMS(5, 1, 0, 2, 5, 1, 3, 3));
    with_offset(space, (hssize_t[]){1, -1});
    CHECK_OK(H5Dgather(space, source, H5T_NATIVE_INT, sizeof destination, destination, NULL, NULL));
    CHECK_ARRAY(int, destination, 48, 9, 48, 34, UNSET);
}

static void scatter_takes_pieces_of_any_size(void) {
    feeder_t feeder = {.next = source + 10, .sizes = {4, 12, 8}};
    hid_t space = with_slab(SPACE(4, 4), DIMS(0, 1), DIMS(2, 1), DIMS(2, 3));
    CHECK_OK(H5Dscatter(feed, &feeder, H5T_NATIVE_INT, space, destination));
    CHECK_EQ(feeder.calls, 3);
    CHECK_ARRAY(int, destination, UNSET, 10, 11, 12, UNSET, UNSET, UNSET, UNSET, UNSET, 13, 14, 15);
    CHECK_EQ(cells_changed(), 6);
}

static void scatter_keeps_the_last_value_of_a_repeated_point(void) {
    feeder_t feeder = {.next = source + 10, .sizes = {12}};
    hid_t space = with_points(SPACE(CELLS), 3, DIMS(2, 0, 2));
    CHECK_OK(H5Dscatter(feed, &feeder, H5T_NATIVE_INT, space, destination));
    CHECK_ARRAY(int, destination, 11, UNSET, 12);
}

static void empty_selections_call_nothing(void) {
    hid_t spaces[] = {with_none(SPACE(CELLS)), owned(H5Screate(H5S_NULL))};
    for (size_t i = 0; i < LENGTH(spaces); i++) {
        collector_t got = {0};
        feeder_t feeder = {0};
        CHECK_OK(H5Dgather(spaces[i], source, H5T_NATIVE_INT, 16, destination, collect, &got));
        CHECK_OK(H5Dscatter(feed, &feeder, H5T_NATIVE_INT, spaces[i], destination));
        CHECK_EQ(got.calls + feeder.calls + cells_changed(), 0);
    }
}

static void a_scalar_is_one_element(void) {
    hid_t scalar = owned(H5Screate(H5S_SCALAR));
    CHECK_OK(H5Dgather(scalar, source + 9, H5T_NATIVE_INT, 16, destination, NULL, NULL));
    CHECK_ARRAY(int, destination, 9, UNSET);
}

static herr_t answer_positive(const void *piece, size_t bytes, void *collector) {
    return collect(piece, bytes, collector) + 1;
}

static void a_positive_answer_does_not_stop_a_gather(void) {
    collector_t got = {0};
    hid_t space = strided(0, 2, 3);
    CHECK_OK(H5Dgather(space, source, H5T_NATIVE_INT, 4, destination, answer_positive, &got));
    CHECK_EQ(got.calls, 3);
}

static void bad_buffers_and_pieces_fail(void) {
    hid_t space = strided(0, 2, 4), type = H5T_NATIVE_INT;
    collector_t failing = {.failing_call = 1};
    CHECK(H5Dgather(space, source, type, 3, destination, collect, &failing) < 0);
    CHECK(H5Dgather(space, source, type, 12, destination, NULL, NULL) < 0);
    const size_t bad_sizes[] = {0, 6, 20};
    for (size_t i = 0; i < LENGTH(bad_sizes); i++) {
        feeder_t feeder = {.next = source, .sizes = {bad_sizes[i]}};
        CHECK(H5Dscatter(feed, &feeder, type, space, destination) < 0);
    }
    CHECK_EQ(cells_changed(), 0);
    CHECK(H5Dgather(space, source, type, 4, destination, collect, &failing) < 0);
    CHECK_EQ(failing.calls, 1);
}

int main(void) {
    RUN(gather_in_one_piece_needs_no_callback);
    RUN(gather_rounds_its_buffer_down);
    RUN(gather_calls_back_once_for_a_buffer_that_fits_exactly);
    RUN(gather_follows_points_and_offset);
    RUN(scatter_takes_pieces_of_any_size);
    RUN(scatter_keeps_the_last_value_of_a_repeated_point);
    RUN(empty_selections_call_nothing);
    RUN(a_scalar_is_one_element);
    RUN(a_positive_answer_does_not_stop_a_gather);
    RUN(bad_buffers_and_pieces_fail);
    return finish();
}
