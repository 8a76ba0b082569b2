/* H5Dgather_convert, H5Dscatter_convert and H5Dscatter_buffered. */
#include <h5slab.h>

#include "fixture.h"

static void gather_rounds_its_buffer_down_to_converted_elements(void) {
    collector_t got = {0};
    CHECK_OK(H5Dgather_convert(strided(1, 3, 5), source, H5T_NATIVE_INT, H5T_NATIVE_DOUBLE, 23,
                               destination, collect, &got, H5P_DEFAULT));
    CHECK_ARRAY(size_t, got.sizes, 16, 16, 8, 0);
    CHECK_ARRAY(double, got.bytes, 1, 4, 7, 10, 13);
    CHECK_EQ(cells_changed(), 16 / sizeof(int));
}

static void gather_in_one_piece_needs_no_callback(void) {
    unsigned char bytes[] = {9, 9, 9, 9, 9};
    CHECK_OK(H5Dgather_convert(strided(5, 10, 2), source, H5T_NATIVE_INT, H5T_STD_U16BE, 4, bytes,
                               NULL, NULL, H5P_DEFAULT));
    CHECK_ARRAY(unsigned char, bytes, 0, 5, 0, 15, 9);
}

static void scatter_counts_its_pieces_in_source_elements(void) {
    const unsigned char big_endian[] = {0, 1, 1, 0, 0xff, 0xfe, 0, 4};
    feeder_t feeder = {.next = big_endian, .sizes = {2, 6}};
    CHECK_OK(H5Dscatter_convert(feed, &feeder, H5T_STD_I16BE, H5T_NATIVE_INT, strided(0, 2, 4),
                                destination, H5P_DEFAULT));
    CHECK_EQ(feeder.calls, 2);
    CHECK_ARRAY(int, destination, 1, UNSET, 256, UNSET, -2, UNSET, 4);
    CHECK_EQ(cells_changed(), 4);
}

static void buffered_scatter_takes_full_and_partial_buffers(void) {
    int staging[4];
    feeder_t feeder = {.next = source + 10, .sizes = {12, 4, 8}};
    CHECK_OK(H5Dscatter_buffered(15, staging, H5T_NATIVE_INT, strided(0, 2, 6), destination, refill,
                                 &feeder));
    CHECK_EQ(feeder.calls, 3);
    CHECK_ARRAY(int, staging, 14, 15, 12);
    CHECK_ARRAY(int, destination, 10, UNSET, 11, UNSET, 12, UNSET, 13, UNSET, 14, UNSET, 15);
    CHECK_EQ(cells_changed(), 6);
}

static void a_staging_buffer_may_lie_within_the_selection(void) {
    collector_t got = {0};
    CHECK_OK(H5Dgather_convert(strided(0, 1, 8), source, H5T_NATIVE_INT, H5T_NATIVE_INT, 8, source + 3,
                               collect, &got, H5P_DEFAULT));
    CHECK_ARRAY(int, got.bytes, 0, 1, 2, 3, 4, 5, 6, 7);
    CHECK_ARRAY(int, source, 0, 1, 2, 6, 7, 5, 6, 7);

    feeder_t feeder = {.next = source + 10, .sizes = {4, 8, 8}};
    CHECK_OK(H5Dscatter_buffered(8, destination, H5T_NATIVE_INT, strided(1, 1, 5), destination, refill,
                                 &feeder));
    CHECK_ARRAY(int, destination + 1, 10, 11, 12, 13, 14, UNSET);
}

static void empty_selections_call_nothing(void) {
    hid_t none = with_none(SPACE(CELLS)), type = H5T_NATIVE_INT;
    collector_t got = {0};
    feeder_t feeder = {0};
    CHECK_OK(H5Dgather_convert(none, source, type, type, 8, destination, collect, &got,
                               H5P_DEFAULT));
    CHECK_OK(H5Dscatter_convert(feed, &feeder, type, type, none, destination, H5P_DEFAULT));
    CHECK_OK(H5Dscatter_buffered(8, source, type, none, destination, refill, &feeder));
    CHECK_EQ(got.calls + feeder.calls + cells_changed(), 0);
}

static hid_t doomed_space, doomed_type;

static herr_t close_and_collect(const void *piece, size_t bytes, void *collector) {
    if (((collector_t *)collector)->calls == 0) {
        CHECK_OK(H5Sclose(with_none(doomed_space)));
        CHECK_OK(H5Tclose(doomed_type));
    }
    return collect(piece, bytes, collector);
}

static void a_callback_may_close_the_ids_in_use(void) {
    collector_t got = {0};
    doomed_space = H5Scopy(strided(1, 3, 3));
    doomed_type = H5Tcopy(H5T_NATIVE_FLOAT);
    CHECK_OK(H5Dgather_convert(doomed_space, source, H5T_NATIVE_INT, doomed_type, sizeof(float),
                               destination, close_and_collect, &got, H5P_DEFAULT));
    CHECK_ARRAY(float, got.bytes, 1, 4, 7, 0);
}

int main(void) {
    RUN(gather_rounds_its_buffer_down_to_converted_elements);
    RUN(gather_in_one_piece_needs_no_callback);
    RUN(scatter_counts_its_pieces_in_source_elements);
    RUN(buffered_scatter_takes_full_and_partial_buffers);
    RUN(a_staging_buffer_may_lie_within_the_selection);
    RUN(empty_selections_call_nothing);
    RUN(a_callback_may_close_the_ids_in_use);
    return finish();
}
