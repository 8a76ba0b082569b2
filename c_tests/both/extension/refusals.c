/* Bad arguments and bad callbacks, for each extension that moves data. */
#include "refusals.h"

#include <h5slab.h>

static long long transfer(arguments_t *a) {
    return H5Dtransfer(a->src_space, a->src_buf, a->src_type, a->dst_space, a->dst_buf);
}

static long long transfer_convert(arguments_t *a) {
    return H5Dtransfer_convert(a->src_space, a->src_buf, a->src_type, a->dst_space, a->dst_buf,
                               a->dst_type, a->dxpl);
}

static long long gather_convert(arguments_t *a) {
    return H5Dgather_convert(a->src_space, a->src_buf, a->src_type, a->dst_type, a->piece_bytes,
                             a->dst_buf, collect, &a->collector, a->dxpl);
}

static long long scatter_convert(arguments_t *a) {
    return H5Dscatter_convert(feed, &a->feeder, a->src_type, a->dst_type, a->dst_space, a->dst_buf,
                              a->dxpl);
}

static long long scatter_buffered(arguments_t *a) {
    static int staging[CELLS];
    return H5Dscatter_buffered(a->piece_bytes, a->src_buf ? staging : NULL, a->dst_type,
                               a->dst_space, a->dst_buf, refill, &a->feeder);
}

static long long plan_create(arguments_t *a) {
    hid_t plan = H5Dplan_create(a->src_space, a->src_type, a->dst_space, a->dst_type, a->dxpl);
    return plan < 0 ? plan : H5Dplan_close(plan);
}

static hid_t good_plan;

static long long plan_run(arguments_t *a) { return H5Dplan_run(good_plan, a->src_buf, a->dst_buf); }

static long long plan_next(arguments_t *a) {
    hsize_t position = 2;
    hssize_t moved = H5Dplan_next(good_plan, a->src_buf, a->dst_buf, &position, a->piece_bytes);
    CHECK_EQ(position, moved < 0 ? 2 : 2 + moved);
    return moved;
}

enum { SPACES = SRC_SPACE | DST_SPACE, TYPES = SRC_TYPE | DST_TYPE, BUFS = SRC_BUF | DST_BUF };

static void transfers(void) {
    check_refusals((call_t){"H5Dtransfer", transfer, SPACES | SRC_TYPE | BUFS});
    check_refusals((call_t){"H5Dtransfer_convert", transfer_convert, SPACES | TYPES | BUFS | DXPL});
}

static void gathers_and_scatters(void) {
    check_refusals((call_t){"H5Dgather_convert", gather_convert,
                            SRC_SPACE | TYPES | BUFS | DXPL | PIECE_BYTES | COLLECTOR});
    check_refusals((call_t){"H5Dscatter_convert", scatter_convert,
                            DST_SPACE | TYPES | DST_BUF | DXPL | FEEDER});
    check_refusals((call_t){"H5Dscatter_buffered", scatter_buffered,
                            DST_SPACE | DST_TYPE | BUFS | PIECE_BYTES | FEEDER});
}

static void plans(void) {
    check_refusals((call_t){"H5Dplan_create", plan_create, SPACES | TYPES | DXPL});
    good_plan = CHECK_OK(H5Dplan_create(strided(0, 2, 8), H5T_NATIVE_INT, strided(1, 3, 8),
                                        H5T_NATIVE_INT, H5P_DEFAULT));
    check_refusals((call_t){"H5Dplan_run", plan_run, BUFS});
    check_refusals((call_t){"H5Dplan_next", plan_next, BUFS | PIECE_BYTES});
    CHECK_OK(H5Dplan_close(good_plan));
}

static void null_callbacks_and_pieces(void) {
    hid_t space = strided(0, 2, 8), type = H5T_NATIVE_INT;
    feeder_t null_piece = {.next = NULL, .sizes = {sizeof(int)}};
    CHECK_FAILS(H5Dscatter_convert(NULL, NULL, type, type, space, destination, H5P_DEFAULT), "op",
                "null");
    CHECK_FAILS(H5Dscatter_convert(feed, &null_piece, type, type, space, destination, H5P_DEFAULT),
                "callback", "null");
    CHECK_FAILS(H5Dscatter_buffered(sizeof source, source, type, space, destination, NULL, NULL),
                "op", "null");
    CHECK_FAILS(H5Dgather_convert(space, source, type, type, 7 * sizeof(int), destination, NULL,
                                  NULL, H5P_DEFAULT),
                "7|28", "8|32");
    CHECK_EQ(cells_changed(), 0);
}

/* A piece must fit both the buffer and what is left of the selection. */
static void refill_that_claims_too_much(void) {
    int staging[CELLS];
    feeder_t over_buffer = {.next = source, .sizes = {4 * sizeof(int)}};
    CHECK_FAILS(H5Dscatter_buffered(3 * sizeof(int), staging, H5T_NATIVE_INT, strided(0, 2, 8),
                                    destination, refill, &over_buffer),
                "callback", "16|4");
    feeder_t over_selection = {.next = source, .sizes = {9 * sizeof(int)}};
    CHECK_FAILS(H5Dscatter_buffered(sizeof staging, staging, H5T_NATIVE_INT, strided(0, 2, 8),
                                    destination, refill, &over_selection),
                "callback", "36|9");
    CHECK_EQ(cells_changed(), 0);
}

static void a_packed_side_that_overflows(void) {
    hid_t bytes = SPACE(1ULL << 62);
    CHECK_FAILS(H5Dtransfer_convert(bytes, source, H5T_NATIVE_UCHAR, H5S_BLOCK, destination,
                                    H5T_NATIVE_DOUBLE, H5P_DEFAULT),
                "overflow");
    CHECK_EQ(cells_changed(), 0);
}

int main(void) {
    RUN(transfers);
    RUN(gathers_and_scatters);
    RUN(plans);
    RUN(null_callbacks_and_pieces);
    RUN(refill_that_claims_too_much);
    RUN(a_packed_side_that_overflows);
    return finish();
}
