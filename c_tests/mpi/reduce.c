/* Reduce and allreduce. Every rank can work out every other's values, and so the result. */
#define _GNU_SOURCE
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "tuning.h"
#include "environment.h"
#include "ranks.h"

enum { COUNT = 3000, EVERYONE = -1 };

static herr_t reduce(hid_t src_space, const void *src, hid_t src_type, hid_t dst_space, void *dst,
                     hid_t dst_type, int op, int root, const h5slab_plan_options_t *options) {
    return root == EVERYONE ? h5slab_mpi_allreduce(src_space, src, src_type, dst_space, dst,
                                                   dst_type, op, MPI_COMM_WORLD, options)
                            : h5slab_mpi_reduce(src_space, src, src_type, dst_space, dst, dst_type,
                                                op, root, MPI_COMM_WORLD, options);
}

static int value(int rank, int k) { return (k * 7 + rank * (k % 5 + 1)) % 11 - 3; }

static int combined(int op, int k) {
    int a = value(0, k);
    if (op >= H5SLAB_OP_LAND && op <= H5SLAB_OP_LXOR) a = !!a;
    for (int rank = 1; rank < world_size; rank++) {
        int b = value(rank, k);
        a = (int[]){b,      a + b,    a * b, b < a ? b : a, b > a ? b : a, a && b,
                    a || b, !a != !b, a & b, a | b,         a ^ b}[op];
    }
    return a;
}

/* Each rank has a stride of its own on either side, and the odd ones convert if `converts`. */
static void check_operation(int op, int root, int in_place, int converts) {
    static int ints[3 * COUNT], results[3 * COUNT];
    static double doubles[3 * COUNT];
    int from = 1 + world_rank % 3, to = 1 + (world_rank + op) % 2;
    int receives = root == EVERYONE || root == world_rank, is_double = converts && world_rank % 2;
    describe_case("op %d, root %d, in place %d, converts %d", op, root, in_place, converts);
    for (int i = 0; i < 3 * COUNT; i++) results[i] = 99;
    for (int k = 0; k < COUNT; k++) {
        doubles[k * from] = ints[k * from] = value(world_rank, k);
        if (in_place) results[k * to] = value(world_rank, k);
    }
    hid_t src = H5Screate_simple(1, DIMS(3 * COUNT), NULL), dst = H5Scopy(src);
    with_slab(src, DIMS(0), DIMS((hsize_t)from), DIMS(COUNT));
    with_slab(dst, DIMS(0), DIMS((hsize_t)to), DIMS(COUNT));
    int has_dst = receives || in_place;
    CHECK_OK(reduce(src, in_place ? MPI_IN_PLACE : is_double ? (void *)doubles : ints,
                    is_double ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT, has_dst ? dst : H5I_INVALID_HID,
                    has_dst ? results : NULL, H5T_NATIVE_INT, op, root, NULL));
    int wrong = 0;
    for (int i = 0; i < 3 * COUNT; i++) {
        int k = i / to, is_selected = has_dst && i % to == 0 && k < COUNT;
        wrong += results[i] != (!is_selected ? 99 : receives ? combined(op, k) : value(world_rank, k));
    }
    for (int k = 0; k < COUNT; k++) wrong += ints[k * from] != value(world_rank, k);
    CHECK_EQ(wrong, 0);
    H5Sclose(src), H5Sclose(dst);
}

static void every_operation_works_whole_and_in_pieces(void) {
    int64_t bytes = control("mpi_staging_bytes");
    for (int in_pieces = 0; in_pieces < 2; in_pieces++) {
        if (in_pieces) set_control("mpi_staging_bytes", 5000 + 100 * world_rank);
        for (int op = 0; op <= H5SLAB_OP_BXOR; op++)
            for (int root = EVERYONE; root < world_size; root++)
                if (op == H5SLAB_OP_SUM || root == EVERYONE || root == op % world_size)
                    for (int way = 0; way < 3; way++) check_operation(op, root, way == 1, way == 2);
    }
    set_control("mpi_staging_bytes", bytes);
}

/* Only the last rank's sides overlap. Its source's k-th cell is `from[k]`, and likewise `to`. */
static void check_overlap(const hsize_t from[6], const hsize_t to[6], int root) {
    int expected[CELLS], *dst = world_rank == world_size - 1 ? source : destination;
    reset_arrays();
    memcpy(expected, dst, sizeof expected);
    for (int k = 0; k < 6 && (root == EVERYONE || root == world_rank); k++)
        expected[to[k]] = world_size * (int)from[k];
    CHECK_OK(reduce(with_points(SPACE(CELLS), 6, from), source, H5T_NATIVE_INT,
                    with_points(SPACE(CELLS), 6, to), dst, H5T_NATIVE_INT, H5SLAB_OP_SUM, root, NULL));
    check_elements(HERE, "dst", dst, expected, sizeof(int), CELLS);
}

static void sides_that_overlap_are_as_if_copied_first(void) {
    int64_t bytes = control("mpi_staging_bytes");
    const hsize_t *lists[] = {DIMS(1, 2, 3, 4, 5, 6), DIMS(2, 3, 4, 5, 6, 7), DIMS(6, 5, 4, 3, 2, 1),
                              DIMS(3, 1, 4, 1, 5, 3)};
    for (int in_pieces = 0; in_pieces < 2; in_pieces++) {
        if (in_pieces) set_control("mpi_staging_bytes", 2 * sizeof(int));
        for (int pair = 0; pair < 16; pair++) {
            describe_case("in pieces %d, list %d to %d", in_pieces, pair / 4, pair % 4);
            check_overlap(lists[pair / 4], lists[pair % 4], EVERYONE);
            check_overlap(lists[pair / 4], lists[pair % 4], world_size - 1);
            close_owned_spaces();
        }
    }
    set_control("mpi_staging_bytes", bytes);
}

static void both_buffers_may_have_strides(void) {
    double rows[2][3], columns[3][2];
    for (int k = 0; k < 6; k++) rows[k / 3][2 - k % 3] = value(world_rank, k);
    h5slab_plan_options_t options = {.size = sizeof options,
                                     .src = {(hssize_t[]){24, -8}, DIMS(2, 3), 2, sizeof(double)},
                                     .dst.strides = (hssize_t[]){8, 16}};
    CHECK_OK(reduce(H5S_ALL, &rows[0][2], H5T_NATIVE_DOUBLE, H5S_ALL, columns, H5T_NATIVE_DOUBLE,
                    H5SLAB_OP_SUM, EVERYONE, &options));
    for (int k = 0; k < 6; k++) CHECK(columns[k % 3][k / 3] == combined(H5SLAB_OP_SUM, k));
}

static void either_side_may_be_packed_or_like_the_other(void) {
    int sums[CELLS] = {0}, n = world_size;
    hid_t type = H5T_NATIVE_INT, odd = strided(1, 2, 2);
    CHECK_OK(reduce(odd, source, type, H5S_BLOCK, sums, type, H5SLAB_OP_SUM, EVERYONE, NULL));
    CHECK_ARRAY(int, sums, n, 3 * n, 0, 0);
    CHECK_OK(reduce(H5S_ALL, source, type, odd, sums, type, H5SLAB_OP_SUM, EVERYONE, NULL));
    CHECK_ARRAY(int, sums, n, n, 0, 3 * n);
    CHECK_OK(reduce(H5S_BLOCK, source + 5, type, odd, sums, type, H5SLAB_OP_SUM, 0, NULL));
    if (world_rank == 0) CHECK_ARRAY(int, sums, n, 5 * n, 0, 6 * n);
    CHECK_OK(reduce(with_none(SPACE(1)), NULL, type, H5S_ALL, NULL, type, H5SLAB_OP_MAX, 0, NULL));
}

typedef struct {
    double value;
    int rank;
} pair_t;

static void records_find_their_rank_and_may_lack_members(void) {
    hid_t pair = H5Tcreate(H5T_COMPOUND, sizeof(pair_t)), part = H5Tcopy(pair);
    /* The order of insertion is no difference. */
    for (int i = 0; i < 2; i++)
        if ((i + world_rank) % 2) H5Tinsert(pair, "value", 0, H5T_NATIVE_DOUBLE);
        else H5Tinsert(pair, "rank", offsetof(pair_t, rank), H5T_NATIVE_INT);
    H5Tinsert(part, "value", 0, H5T_NATIVE_DOUBLE);
    int last = world_size - 1;
    pair_t mine[] = {{world_rank, world_rank}, {5, world_rank}, {world_rank == last ? NAN : 9, world_rank}};
    pair_t best[3];
    CHECK_OK(reduce(SPACE(3), mine, pair, H5S_ALL, best, pair, H5SLAB_OP_MAXLOC, EVERYONE, NULL));
    CHECK(best[0].value == last && best[0].rank == last && best[1].value == 5 && best[1].rank == 0);
    CHECK(isnan(best[2].value) && best[2].rank == last);

    mine[0] = (pair_t){2, 3};
    CHECK_OK(reduce(SPACE(1), mine, world_rank ? part : pair, H5S_ALL, best, pair, H5SLAB_OP_PROD,
                    EVERYONE, NULL));
    CHECK(best[0].value == 1 << world_size && best[0].rank == 3);
    H5Tclose(pair), H5Tclose(part);
}

static void narrow_integers_wrap_in_any_byte_order(void) {
    unsigned char sums[200];
    for (int i = 0; i < 200; i++) sums[i] = i % 2 ? 0 : 0x70;
    CHECK_OK(reduce(H5S_ALL, MPI_IN_PLACE, H5I_INVALID_HID, SPACE(100), sums, H5T_STD_I16BE,
                    H5SLAB_OP_SUM, EVERYONE, NULL));
    for (int i = 0; i < 200; i++) CHECK_EQ(sums[i], i % 2 ? 0 : 0x70 * world_size % 256);
}

static void a_fault_on_one_rank_fails_on_all(void) {
    int is_odd_one = world_rank == world_size - 1, sum = H5SLAB_OP_SUM;
    hid_t two = SPACE(2), three = SPACE(3), type = H5T_NATIVE_INT;
    hid_t list = H5Tvlen_create(type);
    const char *theirs = "has a bad argument";
#define FAILS(space, src, dst_type, op, root, words)                                               \
    CHECK_FAILS(h5slab_mpi_reduce(space, src, type, H5S_ALL, destination, dst_type, op, root,      \
                                  MPI_COMM_WORLD, NULL), words)
    FAILS(is_odd_one ? H5I_INVALID_HID : two, source, type, sum, 0, is_odd_one ? "src_space" : theirs);
    FAILS(two, is_odd_one ? NULL : source, type, sum, 0, is_odd_one ? "null" : theirs);
    FAILS(two, source, type, is_odd_one ? 77 : sum, 0, is_odd_one ? "op is 77" : theirs);
    FAILS(two, source, type, sum, is_odd_one ? world_size : 0, is_odd_one ? "root is" : theirs);
    FAILS(two, source, H5T_NATIVE_FLOAT, H5SLAB_OP_BAND, 0, "not defined for float");
    if (world_size > 1) {
        FAILS(is_odd_one ? three : two, source, type, sum, 0, "elements differs between the ranks, from 2 to 3");
        FAILS(two, source, type, sum + is_odd_one, 0, "op differs");
        FAILS(two, source, type, sum, is_odd_one, "root differs");
        FAILS(two, source, is_odd_one ? H5T_NATIVE_FLOAT : type, sum, 0, "dst_type differs");
        hid_t pair = H5Tcreate(H5T_COMPOUND, 2 * sizeof(int));
        H5Tinsert(pair, is_odd_one ? "y" : "x", 0, type);
        H5Tinsert(pair, is_odd_one ? "x" : "y", sizeof(int), type);
        CHECK_FAILS(h5slab_mpi_allreduce(two, source, pair, two, destination, pair, sum, MPI_COMM_WORLD, NULL),
                    "dst_type differs");
        H5Tclose(pair);
    }
    CHECK_FAILS(h5slab_mpi_allreduce(two, source, list, two, destination, list, H5SLAB_OP_REPLACE,
                                     MPI_COMM_WORLD, NULL), "variable-length");
    CHECK_FAILS(h5slab_mpi_allreduce(two, source, type, two, destination, type, sum, MPI_COMM_NULL, NULL),
                "MPI_COMM_NULL");
    h5slab_plan_options_t options = {.size = sizeof options, .op = is_odd_one};
    CHECK_FAILS(h5slab_mpi_allreduce(two, source, type, two, destination, type, sum, MPI_COMM_WORLD, &options),
                is_odd_one ? "options->op is set" : theirs);
    CHECK_EQ(cells_changed(), 0);
    H5Tclose(list);
}

static H5T_conv_ret_t stop(H5T_conv_except_t why, hid_t from, hid_t to, void *in, void *out, void *data) {
    (void)why, (void)from, (void)to, (void)in, (void)out, (void)data;
    return H5T_CONV_ABORT;
}

static void an_aborted_conversion_ends_the_call_after_the_pieces_before(void) {
    int64_t bytes = control("mpi_staging_bytes"), values[] = {1, 1, 1, world_rank ? 1 : INT64_MAX};
    h5slab_plan_options_t options = {.size = sizeof options, .dxpl = H5Pcreate(H5P_DATASET_XFER)};
    H5Pset_type_conv_cb(options.dxpl, stop, NULL);
    set_control("mpi_staging_bytes", 2 * sizeof(int));
    hid_t four = SPACE(4);
    CHECK_FAILS(h5slab_mpi_allreduce(four, values, H5T_NATIVE_INT64, four, destination, H5T_NATIVE_INT,
                                     H5SLAB_OP_SUM, MPI_COMM_WORLD, &options),
                world_rank ? "rank 0 could not convert" : "aborted");
    CHECK_ARRAY(int, destination, world_size, world_size, UNSET, UNSET);
    set_control("mpi_staging_bytes", bytes);
    H5Pclose(options.dxpl);
}

static void sums_and_minima_do_not_depend_on_the_environment(void) {
    const double values[] = {DBL_MAX, 0x1p-1074, world_rank ? 0x1p-60 : 1, NAN};
    for (int environment = 0; environment < ENVIRONMENTS; environment++) {
        double sums[4], least[4];
        hid_t four = SPACE(4), type = H5T_NATIVE_DOUBLE;
        describe_case("environment %d", environment);
        enter_environment(environment);
        /* MPI's own clocks round. */
        fedisableexcept(FE_INEXACT);
        herr_t status = reduce(four, values, type, four, sums, type, H5SLAB_OP_SUM, EVERYONE, NULL) |
                        reduce(four, values, type, four, least, type, H5SLAB_OP_MIN, EVERYONE, NULL);
        int flags = fetestexcept(FE_OVERFLOW);
        leave_environment();
        CHECK_OK(status);
        CHECK_EQ(flags, 0);
        CHECK_ARRAY(double, sums, world_size > 1 ? INFINITY : DBL_MAX, world_size * 0x1p-1074, 1);
        CHECK(least[1] == 0x1p-1074 && isnan(least[3]));
    }
}

int main(void) {
    start_ranks();
    RUN(every_operation_works_whole_and_in_pieces);
    RUN(sides_that_overlap_are_as_if_copied_first);
    RUN(both_buffers_may_have_strides);
    RUN(either_side_may_be_packed_or_like_the_other);
    RUN(records_find_their_rank_and_may_lack_members);
    RUN(narrow_integers_wrap_in_any_byte_order);
    RUN(a_fault_on_one_rank_fails_on_all);
    RUN(an_aborted_conversion_ends_the_call_after_the_pieces_before);
    RUN(sums_and_minima_do_not_depend_on_the_environment);
    return finish_ranks();
}
