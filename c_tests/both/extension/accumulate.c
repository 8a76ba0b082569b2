/* Accumulation and reduction of plain numbers, against a model that takes one element at a time. */
#include <h5slab.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "tuning.h"

enum { EXTENT = 9000, MOST = 3000, ROUNDS = 1500 };

static uint64_t state = 7;
static uint64_t below(uint64_t limit) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 33) % limit;
}

typedef struct {
    size_t size;
    int is_float, is_signed, is_swapped;
} number_t;

static number_t any_number(void) {
    number_t n = {(size_t)1 << below(4), below(3) == 0, (int)below(2), below(4) == 0};
    if (n.is_float) n.size = below(2) ? 4 : 8;
    return n;
}

static hid_t type_of(number_t n) {
    hid_t type = H5Tcopy(n.is_float    ? (n.size == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE)
                         : n.size == 1 ? H5T_NATIVE_INT8
                         : n.size == 2 ? H5T_NATIVE_INT16
                         : n.size == 4 ? H5T_NATIVE_INT32
                                       : H5T_NATIVE_INT64);
    if (!n.is_float && !n.is_signed) H5Tset_sign(type, H5T_SGN_NONE);
    if (n.is_swapped)
        H5Tset_order(type, H5Tget_order(type) == H5T_ORDER_LE ? H5T_ORDER_BE : H5T_ORDER_LE);
    return type;
}

/* An integer's bits, extended by its sign, or a float. */
typedef struct {
    uint64_t bits;
    double real;
} value_t;

typedef union {
    uint8_t u8, bytes[8];
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} cell_t;

static value_t load(number_t n, const unsigned char *from) {
    cell_t c = {.u64 = 0};
    for (size_t i = 0; i < n.size; i++) c.bytes[i] = from[n.is_swapped ? n.size - 1 - i : i];
    if (n.is_float) return (value_t){0, n.size == 4 ? c.f32 : c.f64};
    uint64_t bits = n.size == 1 ? c.u8 : n.size == 2 ? c.u16 : n.size == 4 ? c.u32 : c.u64;
    uint64_t sign = n.is_signed ? (uint64_t)1 << (8 * n.size - 1) : 0;
    return (value_t){(bits ^ sign) - sign, 0};
}

static void store(number_t n, unsigned char *to, value_t v) {
    cell_t c = {.u64 = v.bits};
    if (n.is_float && n.size == 8) c.f64 = v.real;
    else if (n.is_float) c.f32 = (float)v.real;
    else if (n.size == 1) c.u8 = (uint8_t)v.bits;
    else if (n.size == 2) c.u16 = (uint16_t)v.bits;
    else if (n.size == 4) c.u32 = (uint32_t)v.bits;
    for (size_t i = 0; i < n.size; i++) to[n.is_swapped ? n.size - 1 - i : i] = c.bytes[i];
}

static value_t apply(int op, number_t n, value_t a, value_t b) {
    int is_less = n.is_float    ? b.real < a.real
                  : n.is_signed ? (int64_t)b.bits < (int64_t)a.bits
                                : b.bits < a.bits;
    switch (op) {
    case H5SLAB_OP_SUM: return (value_t){a.bits + b.bits, a.real + b.real};
    case H5SLAB_OP_PROD: return (value_t){a.bits * b.bits, a.real * b.real};
    case H5SLAB_OP_MIN: return is_less ? b : a;
    case H5SLAB_OP_MAX: return is_less ? a : b;
    case H5SLAB_OP_LAND: return (value_t){a.bits && b.bits, 0};
    case H5SLAB_OP_LOR: return (value_t){a.bits || b.bits, 0};
    case H5SLAB_OP_LXOR: return (value_t){!a.bits != !b.bits, 0};
    case H5SLAB_OP_BAND: return (value_t){a.bits & b.bits, 0};
    case H5SLAB_OP_BOR: return (value_t){a.bits | b.bits, 0};
    case H5SLAB_OP_BXOR: return (value_t){a.bits ^ b.bits, 0};
    default: return b;
    }
}

/* A selection, and the offset of each of its elements in its buffer, in elements. */
typedef struct {
    hid_t space;
    hssize_t stride;
    size_t base, at[MOST];
} side_t;

/* Selects `blocks * block` elements, in one of the shapes that take different routes. */
static void choose(side_t *side, size_t blocks, size_t block, size_t size, uint64_t shape) {
    static hsize_t points[MOST];
    size_t count = blocks * block, start = below(9), stride = block + shape / 8 % 3 * block;
    side->space = H5Screate_simple(1, DIMS(EXTENT + 16), NULL);
    if (shape % 8 < 4) {
        if (shape % 8 == 0) stride = block + (block > 1);
        H5Sselect_hyperslab(side->space, H5S_SELECT_SET, DIMS(start), DIMS(stride), DIMS(blocks),
                            DIMS(block));
        for (size_t k = 0; k < count; k++) side->at[k] = start + k / block * stride + k % block;
    } else if (shape % 8 < 6) {
        H5Sselect_none(side->space);
        for (size_t k = 0, longest = shape % 8 == 4 ? 5 : 200; k < count; start += 1 + below(2)) {
            size_t run = 1 + below(longest);
            if (run > count - k) run = count - k;
            H5Sselect_hyperslab(side->space, H5S_SELECT_OR, DIMS(start), NULL, DIMS(run), NULL);
            while (run--) side->at[k++] = start++;
        }
    } else {
        for (size_t k = 0; k < count; k++)
            points[k] = side->at[k] = shape % 8 == 6 ? below(1 + count / 3) : k * 7 % EXTENT;
        H5Sselect_elements(side->space, H5S_SELECT_SET, count, points);
    }
    /* The array lies forwards, at every second element, or backwards. */
    long step = shape / 24 % 6 == 0 ? -1 : shape / 24 % 6 == 1 ? 2 : 1;
    side->base = step < 0 ? EXTENT + 15 : 0;
    side->stride = step * (long)size;
    for (size_t k = 0; k < count; k++) side->at[k] = side->base + (size_t)step * side->at[k];
}

enum { BYTES = 2 * (EXTENT + 16) * 8 };
static unsigned char src_bytes[BYTES + 1], dst_bytes[BYTES + 1], wanted[BYTES], before[BYTES];
static side_t src, dst;

/* Values that every type holds, and whose float products and sums are exact in any order. */
static void fill(number_t n, unsigned char *array, const side_t *side, size_t count, int op,
                 int is_converted) {
    for (size_t k = 0; k < count; k++) {
        uint64_t bits = op == H5SLAB_OP_PROD ? 1 + (below(200) == 0) : below(4) * below(40);
        if (!n.is_float && !is_converted && below(3)) bits = (below(1u << 31) << 33 ^ state >> 20) | 1;
        store(n, array + side->at[k] * n.size, (value_t){bits, (double)bits});
    }
}

static value_t converted(number_t from, number_t to, const unsigned char *element) {
    value_t v = load(from, element);
    if (from.is_float == to.is_float) return v;
    return from.is_float ? (value_t){(uint64_t)v.real, 0} : (value_t){0, (double)v.bits};
}

static void one_round(int round) {
    number_t to = any_number(), from = below(3) ? to : any_number();
    int op = (int)below(to.is_float ? H5SLAB_OP_MAX + 1 : H5SLAB_OP_BXOR + 1);
    int is_converted = from.size != to.size || from.is_float != to.is_float ||
                       from.is_signed != to.is_signed || from.is_swapped != to.is_swapped;
    int shares_array = !is_converted && below(6) == 0;
    size_t block = 1 + below(below(4) ? 4 : 600), blocks = 1 + below((below(2) ? MOST : 600) / block);
    size_t count = block * blocks;
    uint64_t shape = below(144);
    describe_case("round %d, op %d, shape %d", round, op, (int)shape);
    choose(&src, blocks, block, from.size, shape);
    choose(&dst, blocks, block, to.size, below(2) ? shape : below(144));

    unsigned char *out = dst_bytes + below(2), *in = shares_array ? out : src_bytes + below(2);
    memset(out, 0x5a, BYTES);
    fill(from, in, &src, count, op, is_converted);
    fill(to, out, &dst, count, op, 0);
    memcpy(before, in, BYTES);
    memcpy(wanted, out, BYTES);

    unsigned char total[8], wanted_total[8];
    for (size_t k = 0; k < count; k++) {
        value_t new = converted(from, to, before + src.at[k] * from.size);
        unsigned char *old = wanted + dst.at[k] * to.size;
        store(to, old, apply(op, to, load(to, old), new));
        int is_logical = op >= H5SLAB_OP_LAND && op <= H5SLAB_OP_LXOR;
        store(to, wanted_total, k            ? apply(op, to, load(to, wanted_total), new)
                                : is_logical ? (value_t){!!new.bits, 0}
                                             : new);
    }

    hid_t src_type = type_of(from), dst_type = type_of(to);
    h5slab_plan_options_t options = {.size = sizeof options, .src.strides = &src.stride};
    in += src.base * from.size;
    CHECK_OK(h5slab_reduce(src.space, in, src_type, total, dst_type, op, &options));
    CHECK_EQ(memcmp(total, wanted_total, to.size), 0);

    options.dst.strides = &dst.stride;
    options.op = op;
    unsigned char *base = out + dst.base * to.size;
    hid_t plan = CHECK_OK(h5slab_plan_create(src.space, src_type, dst.space, dst_type, &options));
    hsize_t position = 0;
    switch (below(shares_array ? 3 : 5)) {
    case 0: CHECK_OK(H5Dplan_run(plan, in, base)); break;
    case 1: CHECK_OK(h5slab_transfer(src.space, in, src_type, dst.space, base, dst_type, &options)); break;
    case 2: CHECK_OK(h5slab_request_wait(h5slab_plan_start(plan, in, base))); break;
    default:
        while (CHECK_OK(H5Dplan_next(plan, in, base, &position, 8 + below(3000))) > 0) continue;
    }
    CHECK_EQ(memcmp(out, wanted, BYTES), 0);
    H5Dplan_close(plan), H5Tclose(src_type), H5Tclose(dst_type);
    H5Sclose(src.space), H5Sclose(dst.space);
}

static void any_numbers_and_selections_agree_with_the_model(void) {
    for (int round = 0; round < SCALED(ROUNDS); round++) one_round(round);
}

static void and_so_they_do_on_threads(void) {
    int64_t threads = control("threads"), bytes = control("thread_bytes");
    set_control("threads", 3), set_control("thread_bytes", 256);
    for (int round = 0; round < SCALED(ROUNDS / 10); round++) one_round(round);
    set_control("threads", threads), set_control("thread_bytes", bytes);
}

static void boxes_of_four_dimensions_accumulate(void) {
    static int ones[5][5][5][5], sums[5][5][5][5];
    for (int i = 0; i < 625; i++) ones[i / 125][i / 25 % 5][i / 5 % 5][i % 5] = i;
    hid_t from = with_slab(SPACE(5, 5, 5, 5), DIMS(0, 0, 0, 0), DIMS(2, 2, 2, 2), DIMS(3, 2, 2, 2));
    hid_t to = with_slab(SPACE(5, 5, 5, 5), DIMS(1, 1, 1, 1), NULL, DIMS(3, 2, 2, 2));
    h5slab_plan_options_t options = {.size = sizeof options, .op = H5SLAB_OP_SUM};
    reset("bytes_combine");
    for (int twice = 0; twice < 2; twice++)
        CHECK_OK(h5slab_transfer(from, ones, H5T_NATIVE_INT, to, sums, H5T_NATIVE_INT, &options));
    for (int i = 0; i < 625; i++) {
        int a = i / 125, b = i / 25 % 5, c = i / 5 % 5, d = i % 5;
        int is_in = a && a < 4 && b && b < 3 && c && c < 3 && d && d < 3;
        CHECK_EQ(sums[a][b][c][d], is_in ? 2 * ones[2 * a - 2][2 * b - 2][2 * c - 2][2 * d - 2] : 0);
    }
    CHECK_EQ(count_of("bytes_combine"), 2 * 24 * sizeof(int));
}

static void a_scatter_accumulates_and_a_placed_plan_keeps_its_operation(void) {
    h5slab_plan_options_t options = {.size = sizeof options, .op = H5SLAB_OP_SUM};
    feeder_t feeder = {source + 10, {sizeof(int), 2 * sizeof(int)}, 0, 0};
    CHECK_OK(h5slab_scatter(feed, &feeder, H5T_NATIVE_INT, H5T_NATIVE_INT, strided(0, 2, 3),
                            destination, &options));
    CHECK_ARRAY(int, destination, 9, UNSET, 10, UNSET, 11, UNSET);

    hid_t plan = h5slab_plan_create(SPACE(2), H5T_NATIVE_INT, H5S_ALL, H5T_NATIVE_INT, &options);
    hid_t placed = h5slab_plan_place(plan, NULL, &(h5slab_memory_t){.strides = (hssize_t[]){16}});
    char words[400];
    CHECK_OK(H5Dplan_run(placed, source + 1, destination));
    CHECK_ARRAY(int, destination, 10, UNSET, 10, UNSET, 13, UNSET);
    CHECK_OK(h5slab_plan_describe(placed, words, sizeof words));
    CHECK(strstr(words, "operation: sum"));
    H5Dplan_close(plan), H5Dplan_close(placed);
}

static void a_nan_wins_from_either_side_and_at_any_place(void) {
    for (int op = H5SLAB_OP_MIN; op <= H5SLAB_OP_MAX; op++)
        for (int at = 0; at < 100; at++) {
            double plain[100] = {0}, holed[100] = {0}, result = 0;
            h5slab_plan_options_t options = {.size = sizeof options, .op = op};
            hid_t all = H5Screate_simple(1, DIMS(100), NULL), type = H5T_NATIVE_DOUBLE;
            holed[at] = NAN;
            CHECK_OK(h5slab_reduce(all, holed, type, &result, type, op, NULL));
            CHECK_OK(h5slab_transfer(all, plain, type, all, holed, type, &options));
            CHECK_OK(h5slab_transfer(all, holed, type, all, plain, type, &options));
            CHECK(isnan(result) && isnan(holed[at]) && isnan(plain[at]));
            H5Sclose(all);
        }
}

/* The order that docs/transfers.md states. */
static void a_sum_has_one_order(void) {
    enum { COUNT = 5000, WIDTH = 8192 / sizeof(float) };
    static float values[2 * COUNT], partial[WIDTH];
    float sum = 0;
    for (size_t k = 0; k < COUNT; k++)
        partial[k % WIDTH] += values[2 * k] = (float)below(1 << 30) / 7;
    for (size_t width = WIDTH / 2; width > 0; width /= 2)
        for (size_t k = 0; k < width; k++) partial[k] += partial[width + k];
    CHECK_OK(h5slab_reduce(with_slab(SPACE(2 * COUNT), DIMS(0), DIMS(2), DIMS(COUNT)), values,
                           H5T_NATIVE_FLOAT, &sum, H5T_NATIVE_FLOAT, H5SLAB_OP_SUM, NULL));
    CHECK(sum == partial[0]);
}

static void nothing_reduces_to_the_identity(void) {
    const int identities[] = {5, 0, 1, INT32_MAX, INT32_MIN, 1, 0, 0, -1, 0, 0};
    for (int op = 0; op <= H5SLAB_OP_BXOR; op++) {
        int32_t result = 5;
        CHECK_OK(h5slab_reduce(with_none(SPACE(3)), NULL, H5T_NATIVE_INT8, &result,
                               H5T_NATIVE_INT32, op, NULL));
        CHECK_EQ(result, identities[op]);
    }
}

static H5T_conv_ret_t stop(H5T_conv_except_t why, hid_t from, hid_t to, void *in, void *out, void *data) {
    (void)why, (void)from, (void)to, (void)in, (void)out, (void)data;
    return H5T_CONV_ABORT;
}

static void an_aborted_conversion_has_combined_the_elements_before_it(void) {
    static int64_t values[MOST];
    static int sums[2 * MOST];
    for (size_t k = 0; k < MOST; k++) values[k] = k == 2500 ? INT64_MAX : 3, sums[2 * k] = 1;
    h5slab_plan_options_t options = {.size = sizeof options, .dxpl = H5Pcreate(H5P_DATASET_XFER)};
    H5Pset_type_conv_cb(options.dxpl, stop, NULL);
    CHECK_FAILS(h5slab_reduce(SPACE(MOST), values, H5T_NATIVE_INT64, sums, H5T_NATIVE_INT,
                              H5SLAB_OP_SUM, &options), "aborted");
    options.op = H5SLAB_OP_SUM;
    hid_t spaced = with_slab(SPACE(2 * MOST), DIMS(0), DIMS(2), DIMS(MOST));
    hid_t plan = h5slab_plan_create(H5S_BLOCK, H5T_NATIVE_INT64, spaced, H5T_NATIVE_INT, &options);
    hsize_t position = 0;
    CHECK_FAILS(H5Dplan_next(plan, values, sums, &position, sizeof values), "aborted");
    CHECK_EQ(position, 2500);
    for (size_t k = 0; k < MOST; k++) CHECK_EQ(sums[2 * k], k < 2500 ? 4 : 1);
    H5Dplan_close(plan), H5Pclose(options.dxpl);
}

int main(void) {
    RUN(any_numbers_and_selections_agree_with_the_model);
    RUN(and_so_they_do_on_threads);
    RUN(boxes_of_four_dimensions_accumulate);
    RUN(a_scatter_accumulates_and_a_placed_plan_keeps_its_operation);
    RUN(a_nan_wins_from_either_side_and_at_any_place);
    RUN(a_sum_has_one_order);
    RUN(nothing_reduces_to_the_identity);
    RUN(an_aborted_conversion_has_combined_the_elements_before_it);
    return finish();
}
