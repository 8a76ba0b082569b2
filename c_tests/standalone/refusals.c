/* Bad arguments and bad callbacks for HDF5's own calls, some of which HDF5 lets through. */
#include "refusals.h"

static long long gather(arguments_t *a) {
    return H5Dgather(a->src_space, a->src_buf, a->src_type, a->piece_bytes, a->dst_buf, collect,
                     &a->collector);
}

static long long scatter(arguments_t *a) {
    return H5Dscatter(feed, &a->feeder, a->dst_type, a->dst_space, a->dst_buf);
}

static long long fill(arguments_t *a) {
    return H5Dfill(&source[5], a->src_type, a->dst_buf, a->dst_type, a->dst_space);
}

static herr_t clear(void *element, hid_t type, unsigned rank, const hsize_t *point, void *result) {
    (void)type, (void)rank, (void)point;
    *(int *)element = 0;
    return *(herr_t *)result;
}

static long long iterate(arguments_t *a) {
    return H5Diterate(a->dst_buf, a->dst_type, a->dst_space, clear, &(herr_t){0});
}

static void every_fault(void) {
    const unsigned writes = DST_SPACE | DST_TYPE | DST_BUF;
    check_refusals((call_t){"H5Dgather", gather,
                            SRC_SPACE | SRC_TYPE | SRC_BUF | DST_BUF | PIECE_BYTES | COLLECTOR});
    check_refusals((call_t){"H5Dscatter", scatter, writes | FEEDER});
    check_refusals((call_t){"H5Dfill", fill, writes | SRC_TYPE});
    check_refusals((call_t){"H5Diterate", iterate, writes});
}

static void null_callbacks_and_pieces(void) {
    hid_t space = strided(0, 2, 8), type = H5T_NATIVE_INT;
    feeder_t null_piece = {.next = NULL, .sizes = {sizeof(int)}};
    CHECK_FAILS(H5Dscatter(NULL, NULL, type, space, destination), "op", "null");
    CHECK_FAILS(H5Dscatter(feed, &null_piece, type, space, destination), "callback", "null");
    CHECK_FAILS(H5Diterate(destination, type, space, NULL, NULL), "op", "null");
    CHECK_FAILS(H5Dgather(space, source, type, 7 * sizeof(int), destination, NULL, NULL), "7|28",
                "8|32");
    CHECK_EQ(cells_changed(), 0);
}

static void failing_operator(void) {
    CHECK_FAILS(H5Diterate(destination, H5T_NATIVE_INT, SPACE(CELLS), clear, &(herr_t){-1}),
                "callback");
    CHECK_EQ(cells_changed(), 1);
}

int main(void) {
    RUN(every_fault);
    RUN(null_callbacks_and_pieces);
    RUN(failing_operator);
    return finish();
}
