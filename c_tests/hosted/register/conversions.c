/* h5slab_register_conversions, seen through HDF5's own calls and judged by long double arithmetic. */
#define _GNU_SOURCE
#include <h5slab_hosted.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "tuning.h"
#include "environment.h"

/* More than one of the engine's blocks, whatever the size. */
enum { MANY = 8500, WIDEST = 8, GAP = 3, UNTOUCHED = 0xa5 };

typedef struct {
    size_t size;
    int is_signed;
    int exponent, mantissa; /* widths, both 0 for an integer */
    H5T_order_t order;
} number_t;

static const number_t kinds[] = {
    {1, 1, 0, 0, 0}, {1, 0, 0, 0, 0},  {2, 1, 0, 0, 0}, {2, 0, 0, 0, 0},
    {4, 1, 0, 0, 0}, {4, 0, 0, 0, 0},  {8, 1, 0, 0, 0}, {8, 0, 0, 0, 0},
    {2, 1, 8, 7, 0}, {2, 1, 5, 10, 0}, {4, 1, 8, 23, 0}, {8, 1, 11, 52, 0},
};
#define NUMBERS (2 * LENGTH(kinds))

static number_t number(size_t index) {
    number_t n = kinds[index / 2];
    n.order = index % 2 ? H5T_ORDER_BE : H5T_ORDER_LE;
    return n;
}

static int bias(number_t n) { return (1 << (n.exponent - 1)) - 1; }

static hid_t type_of(number_t n) {
    hid_t type = H5Tcopy(n.exponent ? H5T_IEEE_F64LE : n.is_signed ? H5T_STD_I64LE : H5T_STD_U64LE);
    if (n.exponent) {
        CHECK_OK(H5Tset_fields(type, 8 * n.size - 1, n.mantissa, n.exponent, 0, n.mantissa));
        CHECK_OK(H5Tset_ebias(type, bias(n)));
    }
    CHECK_OK(H5Tset_precision(type, 8 * n.size));
    CHECK_OK(H5Tset_size(type, n.size));
    CHECK_OK(H5Tset_order(type, n.order));
    return type;
}

static size_t place_of(number_t n, size_t byte) {
    return n.order == H5T_ORDER_LE ? byte : n.size - 1 - byte;
}

static long double value_at(number_t n, const unsigned char *at) {
    uint64_t bits = 0;
    for (size_t i = 0; i < n.size; i++) bits |= (uint64_t)at[place_of(n, i)] << 8 * i;
    int negative = n.is_signed && bits >> (8 * n.size - 1);
    if (!n.exponent) return bits - (negative ? ldexpl(1, 8 * (int)n.size) : 0);
    int exponent = (int)(bits >> n.mantissa) & ((1 << n.exponent) - 1);
    uint64_t one = (uint64_t)1 << n.mantissa, fraction = bits & (one - 1);
    if (exponent == 2 * bias(n) + 1) return fraction ? NAN : negative ? -INFINITY : INFINITY;
    long double size =
        ldexpl(exponent ? one + fraction : 2 * fraction, exponent - bias(n) - n.mantissa);
    return negative ? -size : size;
}

static long double right_value(long double value, number_t n, long double for_nan) {
    if (!n.exponent) {
        long double limit = ldexpl(1, 8 * (int)n.size - n.is_signed);
        return isnan(value) ? for_nan : fmaxl(n.is_signed ? -limit : 0, fminl(limit - 1, truncl(value)));
    }
    if (!isfinite(value) || value == 0) return value;
    int last_place = (ilogbl(value) < 1 - bias(n) ? 1 - bias(n) : ilogbl(value)) - n.mantissa;
    value = ldexpl(rintl(ldexpl(value, -last_place)), last_place);
    return fabsl(value) >= ldexpl(1, bias(n) + 1) ? copysignl(INFINITY, value) : value;
}

/* Random bits that end in a run of zeros or ones, which makes ties, limits and infinities common. */
static void store_random(number_t n, unsigned char *at) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    uint64_t bits = (state ^ state >> 31) * 0x9e3779b97f4a7c15u;
    uint64_t run = ((uint64_t)1 << (state >> 40) % (8 * n.size)) - 1;
    bits = state >> 63 ? bits | run : bits & ~run;
    if (n.exponent == 11 && (state >> 61 & 3)) /* an exponent that narrower types come near */
        bits = (bits & ~((uint64_t)0x7ff << 52)) | (1000 + (state >> 20) % 90) << 52;
    for (size_t i = 0; i < n.size; i++) at[place_of(n, i)] = (unsigned char)(bits >> 8 * i);
}

static hid_t record_of(hid_t member, size_t size) {
    hid_t record = H5Tcreate(H5T_COMPOUND, size);
    CHECK_OK(H5Tinsert(record, "x", GAP, member));
    return record;
}

/* What HDF5 alone makes of a NaN, for each pair of a float and an integer. */
static long double hosts_nan[NUMBERS * NUMBERS];
/* The one under which check_pair converts. */
static int environment = FLAGS_CLEAR;

static void store_random_nan(number_t n, unsigned char *at) {
    do store_random(n, at);
    while (!isnan(value_at(n, at)));
}

static void hdf5_has_one_integer_for_every_nan(void) {
    for (size_t pair = 0; pair < NUMBERS * NUMBERS; pair++) {
        number_t from = number(pair / NUMBERS), to = number(pair % NUMBERS);
        if (!from.exponent || to.exponent) continue;
        hid_t src = type_of(from), dst = type_of(to);
        for (int round = 0; round < 20; round++) {
            unsigned char buffer[WIDEST];
            store_random_nan(from, buffer);
            CHECK_OK(H5Tconvert(src, dst, 1, buffer, NULL, H5P_DEFAULT));
            if (round == 0) hosts_nan[pair] = value_at(to, buffer);
            CHECK(value_at(to, buffer) == hosts_nan[pair]);
        }
        H5Tclose(src), H5Tclose(dst);
    }
}

/* Converts `count` numbers: packed, or as members of records with room for `room` bytes of them. */
static void check_pair(size_t pair, size_t count, size_t src_room, size_t dst_room) {
    number_t from = number(pair / NUMBERS), to = number(pair % NUMBERS);
    static unsigned char buffer[MANY * (GAP + WIDEST)], background[sizeof buffer];
    static long double expected[MANY];
    size_t gap = src_room ? GAP : 0, wrong = 0;
    size_t src_step = gap ? gap + src_room : from.size, dst_step = gap ? gap + dst_room : to.size;
    hid_t members[] = {type_of(from), type_of(to)};
    hid_t src = gap ? record_of(members[0], src_step) : H5Tcopy(members[0]);
    hid_t dst = gap ? record_of(members[1], dst_step) : H5Tcopy(members[1]);
    memset(background, UNTOUCHED, count * dst_step);
    for (size_t i = 0; i < count; i++) {
        store_random(from, buffer + i * src_step + gap);
        expected[i] = right_value(value_at(from, buffer + i * src_step + gap), to, hosts_nan[pair]);
    }
    enter_environment(environment);
    herr_t status = H5Tconvert(src, dst, count, buffer, background, H5P_DEFAULT);
    leave_environment();
    CHECK_OK(status);
    for (size_t i = 0; i < count; i++) {
        long double got = value_at(to, buffer + i * dst_step + gap);
        wrong += isnan(expected[i]) ? !isnan(got) : got != expected[i];
    }
    CHECK_EQ(wrong, 0);
    H5Tclose(src), H5Tclose(dst), H5Tclose(members[0]), H5Tclose(members[1]);
}

/* The pairs that stay with HDF5 must be right too. */
static void every_pair_is_right(void) {
    for (size_t pair = 0; pair < NUMBERS * NUMBERS; pair++) {
        number_t from = number(pair / NUMBERS), to = number(pair % NUMBERS);
        if (pair / NUMBERS == pair % NUMBERS) continue;
        describe_case("number %zu to number %zu", pair / NUMBERS, pair % NUMBERS);
        check_pair(pair, 1, 0, 0);
        check_pair(pair, 7, 0, 0);
        check_pair(pair, MANY, 0, 0);
        /* HDF5 passes a stride if the result fits in the source record, else one member a call. */
        check_pair(pair, pair % 7 ? 50 : MANY, WIDEST, WIDEST);
        check_pair(pair, 50, from.size, to.size);
    }
}

static void our_pairs_are_right_in_any_environment(void) {
    for (environment = 0; environment < FLAGS_CLEAR; environment++)
        for (size_t pair = 0; pair < NUMBERS * NUMBERS; pair++) {
            number_t from = number(pair / NUMBERS), to = number(pair % NUMBERS);
            describe_case("environment %d, pair %zu", environment, pair);
            /* None of these stays with HDF5. */
            if (from.exponent && (to.size < from.size || !to.exponent || to.order != from.order))
                check_pair(pair, 300, 0, 0);
        }
}

static long long bytes_converted_by_us(hid_t src, hid_t dst) {
    double buffer[8] = {0}, background[8] = {0};
    reset("bytes_convert");
    CHECK_OK(H5Tconvert(src, dst, 1, buffer, background, H5P_DEFAULT));
    return count_of("bytes_convert");
}

/* HDF5 remembers the functions that convert the members of records and arrays. */
static void types_in_use_switch_over(void) {
    hid_t src = H5Tarray_create2(H5T_STD_I16BE, 1, (hsize_t[]){3});
    hid_t dst = H5Tarray_create2(H5T_IEEE_F32LE, 1, (hsize_t[]){3});
    hid_t src_record = record_of(src, 16), dst_record = record_of(dst, 16);
    CHECK_EQ(bytes_converted_by_us(src, dst), 0);
    CHECK_EQ(bytes_converted_by_us(src_record, dst_record), 0);
    uint64_t before = enter_environment(TRAPS);
    herr_t status = h5slab_register_conversions();
    uint64_t after = environment_now();
    leave_environment();
    CHECK_OK(status);
    CHECK_EQ(after, before);
    CHECK_EQ(bytes_converted_by_us(src, dst), 12);
    CHECK_EQ(bytes_converted_by_us(src_record, dst_record), 12);
    H5Tclose(src), H5Tclose(dst), H5Tclose(src_record), H5Tclose(dst_record);
}

static H5T_conv_ret_t on_exception(H5T_conv_except_t kind, hid_t src_type, hid_t dst_type,
                                   void *src, void *dst, void *verdict) {
    CHECK_EQ(kind, H5T_CONV_EXCEPT_RANGE_HI);
    CHECK(H5Tequal(src_type, H5T_STD_I32BE) > 0 && H5Tequal(dst_type, H5T_STD_U8LE) > 0);
    CHECK_ARRAY(unsigned char, src, 0, 0, 1, 2);
    *(unsigned char *)dst = 42;
    return *(H5T_conv_ret_t *)verdict;
}

static void the_exception_callback_decides(void) {
    hid_t src[] = {H5Tcopy(H5T_STD_I32BE), H5Tarray_create2(H5T_STD_I32BE, 1, (hsize_t[]){1}),
                   record_of(H5T_STD_I32BE, GAP + 4)};
    hid_t dst[] = {H5Tcopy(H5T_STD_U8LE), H5Tarray_create2(H5T_STD_U8LE, 1, (hsize_t[]){1}),
                   record_of(H5T_STD_U8LE, GAP + 1)};
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER);
    H5T_conv_ret_t verdict;
    CHECK_OK(H5Pset_type_conv_cb(dxpl, on_exception, &verdict));
    for (size_t i = 0; i < LENGTH(src); i++) {
        size_t src_size = H5Tget_size(src[i]), dst_size = H5Tget_size(dst[i]);
        for (verdict = H5T_CONV_ABORT; verdict <= H5T_CONV_HANDLED; verdict++) {
            unsigned char buffer[16] = {0}, background[16] = {0};
            describe_case("type %zu, verdict %d", i, verdict);
            buffer[src_size - 1] = 7, buffer[2 * src_size - 2] = 1, buffer[2 * src_size - 1] = 2;
            reset("bytes_convert");
            if (verdict == H5T_CONV_ABORT) {
                CHECK_FAILS(H5Tconvert(src[i], dst[i], 2, buffer, background, dxpl),
                            "the exception callback aborted");
                continue;
            }
            CHECK_OK(H5Tconvert(src[i], dst[i], 2, buffer, background, dxpl));
            CHECK_EQ(count_of("bytes_convert"), 2);
            CHECK_EQ(buffer[dst_size - 1], 7);
            CHECK_EQ(buffer[2 * dst_size - 1], verdict == H5T_CONV_HANDLED ? 42 : 255);
        }
        H5Tclose(src[i]), H5Tclose(dst[i]);
    }
    H5Pclose(dxpl);
}

static H5T_conv_ret_t on_nan(H5T_conv_except_t kind, hid_t src_type, hid_t dst_type, void *src,
                             void *dst, void *verdict) {
    (void)src_type, (void)dst_type, (void)src;
    CHECK_EQ(kind, H5T_CONV_EXCEPT_NAN);
    *(int *)dst = 42;
    return *(H5T_conv_ret_t *)verdict;
}

static void a_nan_that_the_callback_leaves_is_the_hosts(void) {
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER);
    H5T_conv_ret_t verdict;
    /* HDF5's loop is this cast. */
    volatile float nan = NAN;
    CHECK_OK(H5Pset_type_conv_cb(dxpl, on_nan, &verdict));
    for (verdict = H5T_CONV_UNHANDLED; verdict <= H5T_CONV_HANDLED; verdict++) {
        float values[] = {3, NAN, 0};
        CHECK_OK(H5Tconvert(H5T_NATIVE_FLOAT, H5T_NATIVE_INT, 3, values, NULL, dxpl));
        CHECK_ARRAY(int, values, 3, verdict == H5T_CONV_HANDLED ? 42 : (int)nan, 0);
    }
    H5Pclose(dxpl);
}

static void datasets_are_written_and_read(void) {
    hid_t fapl = H5Pcreate(H5P_FILE_ACCESS), space = H5Screate_simple(1, (hsize_t[]){4}, NULL);
    CHECK_OK(H5Pset_fapl_core(fapl, 4096, 0));
    hid_t file = CHECK_OK(H5Fcreate("in memory", H5F_ACC_TRUNC, H5P_DEFAULT, fapl));
    hid_t set = H5Dcreate2(file, "x", H5T_STD_I16BE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    float read[4];
    reset("bytes_convert");
    CHECK_OK(H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                      (double[]){-0.05, 258.9, 1e9, NAN}));
    CHECK_OK(H5Dread(set, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, read));
    CHECK_ARRAY(float, read, 0, 258, 32767, 0);
    CHECK_EQ(count_of("bytes_convert"), 4 * 2 + 4 * 4);
    H5Dclose(set), H5Fclose(file), H5Sclose(space), H5Pclose(fapl);
}

static herr_t convert_nothing(hid_t src, hid_t dst, H5T_cdata_t *data, size_t count, size_t stride,
                              size_t background_stride, void *buffer, void *background, hid_t dxpl) {
    (void)src, (void)dst, (void)data, (void)count, (void)stride, (void)background_stride;
    (void)buffer, (void)background, (void)dxpl;
    return 0;
}

static void a_second_call_keeps_the_programs_own_function(void) {
    CHECK_OK(H5Tregister(H5T_PERS_HARD, "own", H5T_STD_I16BE, H5T_IEEE_F32LE, convert_nothing));
    CHECK_OK(h5slab_register_conversions());
    CHECK_EQ(bytes_converted_by_us(H5T_STD_I16BE, H5T_IEEE_F32LE), 0);
}

static void closing_hdf5_undoes_it(void) {
    CHECK_OK(H5close());
    CHECK_EQ(bytes_converted_by_us(H5T_STD_I16BE, H5T_IEEE_F32LE), 0);
    CHECK_OK(H5close());
    CHECK_OK(h5slab_register_conversions());
    CHECK_EQ(bytes_converted_by_us(H5T_STD_I16BE, H5T_IEEE_F32LE), 4);
}

static herr_t claim_bytes(hid_t src, hid_t dst, H5T_cdata_t *data, size_t count, size_t stride,
                          size_t background_stride, void *buffer, void *background, hid_t dxpl) {
    if (data->command == H5T_CONV_INIT && H5Tget_size(src) != 1) return -1;
    return convert_nothing(src, dst, data, count, stride, background_stride, buffer, background, dxpl);
}

static void pairs_that_the_program_has_registered_are_left_alone(void) {
    CHECK_OK(H5close());
    CHECK_OK(H5Tregister(H5T_PERS_HARD, "hard", H5T_STD_I16BE, H5T_IEEE_F32LE, convert_nothing));
    CHECK_OK(H5Tregister(H5T_PERS_SOFT, "soft", H5T_STD_I8LE, H5T_IEEE_F32LE, claim_bytes));
    CHECK_OK(h5slab_register_conversions());
    CHECK_EQ(bytes_converted_by_us(H5T_STD_I16BE, H5T_IEEE_F32LE), 0);
    CHECK_EQ(bytes_converted_by_us(H5T_STD_U8LE, H5T_IEEE_F32BE), 0);
    CHECK_EQ(bytes_converted_by_us(H5T_STD_U16BE, H5T_IEEE_F32LE), 4);
}

int main(void) {
    RUN(hdf5_has_one_integer_for_every_nan);
    RUN(types_in_use_switch_over);
    RUN(every_pair_is_right);
    RUN(our_pairs_are_right_in_any_environment);
    RUN(the_exception_callback_decides);
    RUN(a_nan_that_the_callback_leaves_is_the_hosts);
    RUN(datasets_are_written_and_read);
    RUN(a_second_call_keeps_the_programs_own_function);
    RUN(closing_hdf5_undoes_it);
    RUN(pairs_that_the_program_has_registered_are_left_alone);
    return finish();
}
