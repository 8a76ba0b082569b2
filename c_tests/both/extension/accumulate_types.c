/* Operations on records, arrays, pairs, complex and unusual numbers, and the types that refuse them. */
#include <float.h>
#include <h5slab.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "fixture.h"

static uint64_t state = 11;
static uint64_t below(uint64_t limit) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 33) % limit;
}

static herr_t accumulate(int op, hsize_t count, const void *src, hid_t src_type, void *dst,
                         hid_t dst_type) {
    h5slab_plan_options_t options = {.size = sizeof options, .src = {.dims = &count, .rank = 1}, .op = op};
    return h5slab_transfer(H5S_ALL, src, src_type, H5S_BLOCK, dst, dst_type, &options);
}

static hid_t two_members(size_t size, const char *first, hid_t first_type, const char *second,
                         size_t offset, hid_t second_type) {
    hid_t type = H5Tcreate(H5T_COMPOUND, size);
    CHECK_OK(H5Tinsert(type, second, offset, second_type));
    CHECK_OK(H5Tinsert(type, first, 0, first_type));
    return type;
}

typedef struct {
    double value;
    int where;
} pair_t;

static hid_t pair_type(void) {
    return two_members(sizeof(pair_t), "value", H5T_NATIVE_DOUBLE, "where", offsetof(pair_t, where),
                       H5T_NATIVE_INT);
}

static void records_go_member_by_member_and_keep_what_the_source_lacks(void) {
    enum { COUNT = 700 };
    typedef struct {
        pair_t parts[2];
        char name[4];
        float weights[3];
    } whole_t;
    typedef struct {
        short weights[3], parts[2];
    } some_t;
    static whole_t sums[COUNT], wanted[COUNT];
    static some_t terms[COUNT];
    hid_t pair = pair_type(), where = H5Tcreate(H5T_COMPOUND, sizeof(short));
    H5Tinsert(where, "where", 0, H5T_NATIVE_SHORT);
    hid_t arrays[] = {H5Tarray_create2(pair, 1, DIMS(2)), H5Tarray_create2(H5T_NATIVE_FLOAT, 1, DIMS(3)),
                      H5Tarray_create2(H5T_NATIVE_SHORT, 1, DIMS(3)), H5Tarray_create2(where, 1, DIMS(2)),
                      H5Tcopy(H5T_C_S1)};
    H5Tset_size(arrays[4], 4);
    hid_t whole = two_members(sizeof(whole_t), "parts", arrays[0], "weights", offsetof(whole_t, weights), arrays[1]);
    H5Tinsert(whole, "name", offsetof(whole_t, name), arrays[4]);
    hid_t some = two_members(sizeof(some_t), "weights", arrays[2], "parts", offsetof(some_t, parts), arrays[3]);

    whole_t total = {{{1.5, 9}, {2.5, 9}}, "all", {9, 9, 9}}, wanted_total = {{{1.5, 0}, {2.5, 0}}, "all", {0}};
    memset(sums, 1, sizeof sums);
    memset(wanted, 1, sizeof wanted);
    for (size_t k = 0; k < COUNT; k++)
        for (size_t i = 0; i < 3; i++) {
            sums[k].weights[i] = (float)k;
            wanted[k].weights[i] = (float)k + (terms[k].weights[i] = (short)below(99));
            wanted_total.weights[i] += terms[k].weights[i];
            if (i == 2) continue;
            wanted[k].parts[i].where += terms[k].parts[i] = (short)below(99);
            wanted_total.parts[i].where += terms[k].parts[i];
        }
    CHECK_OK(accumulate(H5SLAB_OP_SUM, COUNT, terms, some, sums, whole));
    CHECK_EQ(memcmp(sums, wanted, sizeof sums), 0);
    CHECK_OK(h5slab_reduce(SPACE(COUNT), terms, some, &total, whole, H5SLAB_OP_SUM, NULL));
    CHECK(total.parts[1].value == 2.5 && strcmp(total.name, "all") == 0);
    CHECK_EQ(total.parts[1].where, wanted_total.parts[1].where);
    CHECK_EQ(memcmp(total.weights, wanted_total.weights, sizeof total.weights), 0);
    CHECK_FAILS(h5slab_reduce(SPACE(COUNT), sums, whole, &total, whole, H5SLAB_OP_SUM, NULL),
                "member \"name\"", "sum", "string");
    for (size_t i = 0; i < LENGTH(arrays); i++) H5Tclose(arrays[i]);
    H5Tclose(pair), H5Tclose(where), H5Tclose(whole), H5Tclose(some);
}

static void elements_may_be_larger_than_any_stage(void) {
    enum { LONG = 3000 };
    static short rows[3][LONG];
    static double highest[LONG];
    for (int i = 0; i < LONG; i++) rows[i % 3][i] = (short)i;
    hid_t from = H5Tarray_create2(H5T_NATIVE_SHORT, 1, DIMS(LONG));
    hid_t to = H5Tarray_create2(H5T_NATIVE_DOUBLE, 1, DIMS(LONG));
    CHECK_OK(h5slab_reduce(SPACE(3), rows, from, highest, to, H5SLAB_OP_MAX, NULL));
    for (int i = 0; i < LONG; i++) CHECK(highest[i] == i);
    H5Tclose(from), H5Tclose(to);
}

static void pairs_keep_the_best_value_and_then_the_lowest_location(void) {
    const pair_t news[] = {{1, 7}, {3, 7}, {2, 4}, {2, 6}, {NAN, 7}, {0, 1}, {NAN, 2}};
    const pair_t olds[] = {{2, 5}, {2, 5}, {2, 5}, {2, 5}, {2, 5}, {NAN, 5}, {NAN, 5}};
    const int wanted[][7] = {{7, 5, 4, 5, 7, 5, 2}, {5, 7, 4, 5, 7, 5, 2}};
    hid_t pair = pair_type();
    hid_t stored[] = {H5Tcopy(pair), two_members(16, "value", H5T_IEEE_F32BE, "where", 5, H5T_STD_U16LE),
                      two_members(32, "value", WIDE_FLOAT, "where", 16, H5T_IEEE_F64BE)};
    for (size_t t = 0; t < LENGTH(stored); t++) {
        for (int is_max = 0; is_max < 2; is_max++) {
            char kept[7 * 32] = {0};
            pair_t found[7];
            describe_case("type %zu, max %d", t, is_max);
            CHECK_OK(accumulate(H5SLAB_OP_REPLACE, 7, olds, pair, kept, stored[t]));
            CHECK_OK(accumulate(H5SLAB_OP_MINLOC + is_max, 7, news, pair, kept, stored[t]));
            CHECK_OK(accumulate(H5SLAB_OP_REPLACE, 7, kept, stored[t], found, pair));
            for (int k = 0; k < 7; k++) {
                double value = (wanted[is_max][k] == 5 ? olds : news)[k].value;
                CHECK_EQ(found[k].where, wanted[is_max][k]);
                CHECK(isnan(value) ? isnan(found[k].value) : found[k].value == value);
            }
            CHECK_OK(h5slab_reduce(SPACE(4), news, pair, kept, stored[t], H5SLAB_OP_MINLOC + is_max, NULL));
            CHECK_OK(accumulate(H5SLAB_OP_REPLACE, 1, kept, stored[t], found, pair));
            CHECK(found[0].value == (is_max ? 3 : 1) && found[0].where == 7);
        }
        H5Tclose(stored[t]);
    }
    int two_ints[2][2] = {{5, 1}, {5, 1}};
    hid_t array = H5Tarray_create2(H5T_NATIVE_INT, 2, DIMS(2, 2));
    CHECK_OK(accumulate(H5SLAB_OP_MAXLOC, 1, (int[]){6, 9, 5, 0}, array, two_ints, array));
    CHECK_ARRAY(int, two_ints, 6, 9, 5, 0);
    H5Tclose(array), H5Tclose(pair);
}

static void plain_numbers_are_located_by_their_position(void) {
    static short values[6000];
    values[2 * 2900] = values[2 * 1700] = -4, values[2 * 600] = values[2 * 1112] = 8, values[1] = 9;
    hid_t evens = with_slab(SPACE(6000), DIMS(0), DIMS(2), DIMS(3000)), pair = pair_type();
    pair_t found;
    CHECK_OK(h5slab_reduce(evens, values, H5T_NATIVE_SHORT, &found, pair, H5SLAB_OP_MINLOC, NULL));
    CHECK(found.value == -4 && found.where == 1700);
    CHECK_OK(h5slab_reduce(evens, values, H5T_NATIVE_SHORT, &found, pair, H5SLAB_OP_MAXLOC, NULL));
    CHECK(found.value == 8 && found.where == 600);

    hid_t bytes = H5Tarray_create2(H5T_NATIVE_UCHAR, 1, DIMS(2));
    unsigned char small[2];
    CHECK_OK(h5slab_reduce(SPACE(256), values, H5T_NATIVE_SHORT, small, bytes, H5SLAB_OP_MAXLOC, NULL));
    CHECK_ARRAY(unsigned char, small, 9, 1);
    CHECK_FAILS(h5slab_reduce(SPACE(257), values, H5T_NATIVE_SHORT, small, bytes, H5SLAB_OP_MAXLOC, NULL),
                "location", "257");
    H5Tclose(pair), H5Tclose(bytes);
}

static void check_complex(hid_t doubles, hid_t stored) {
    double z[4] = {1, 2, 3, -1}, kept[8];
    CHECK_OK(accumulate(H5SLAB_OP_REPLACE, 2, z, doubles, kept, stored));
    CHECK_OK(accumulate(H5SLAB_OP_PROD, 2, (double[]){3, 4, 0, 2}, doubles, kept, stored));
    CHECK_OK(accumulate(H5SLAB_OP_SUM, 2, (double[]){1, 1, 1, 1}, doubles, kept, stored));
    CHECK_OK(accumulate(H5SLAB_OP_REPLACE, 2, kept, stored, z, doubles));
    CHECK_ARRAY(double, z, -4, 11, 3, 7);
    CHECK_OK(h5slab_reduce(SPACE(2), kept, stored, z, doubles, H5SLAB_OP_PROD, NULL));
    CHECK_ARRAY(double, z, -89, 5);
}

static void complex_numbers_multiply_as_such(void) {
    hid_t parts[] = {H5T_NATIVE_DOUBLE, H5T_NATIVE_FLOAT, H5T_IEEE_F32BE, WIDE_FLOAT};
    for (size_t i = 0; i < LENGTH(parts); i++) {
        size_t size = H5Tget_size(parts[i]);
        hid_t doubles = two_members(16, "r", H5T_NATIVE_DOUBLE, "i", 8, H5T_NATIVE_DOUBLE);
        hid_t stored = two_members(2 * size, "r", parts[i], "i", size, parts[i]);
        check_complex(doubles, stored);
        H5Tclose(doubles), H5Tclose(stored);
#if H5_VERS_MAJOR >= 2
        stored = H5Tcomplex_create(parts[i]);
        check_complex(H5T_NATIVE_DOUBLE_COMPLEX, stored);
        CHECK_FAILS(h5slab_reduce(SPACE(1), source, stored, destination, stored, H5SLAB_OP_MAX, NULL),
                    "max", "complex");
        H5Tclose(stored);
#endif
    }
}

/* The compiler's own arithmetic judges the library's, which is software. */
#define CHECK_WIDE_FLOAT(T, type, digits, least, most)                                             \
    for (int round = 0; round < 20000; round++) {                                                  \
        T pair[2];                                                                                 \
        int scale = below(2) ? 0 : (int)below(3) - 1;                                              \
        for (int i = 0; i < 2; i++) {                                                              \
            T x = 1, bit = 1;                                                                      \
            for (uint64_t d = 1, odds = 1 + below(30); d < digits; d++)                            \
                x += (bit /= 2) * (below(odds) == 0);                                              \
            for (uint64_t d = below(below(2) ? 3 : 140); d > 0; d--) x /= 2;                       \
            x *= scale == 0 || (i && below(2)) ? 1 : scale < 0 ? least : most / 2 * (T)(1 + below(2)); \
            pair[i] = below(50) ? x : below(2) ? 0 : below(2) ? (T)INFINITY : (T)NAN;              \
            if (below(2)) pair[i] = -pair[i];                                                      \
        }                                                                                          \
        T a = pair[0], b = pair[1];                                                                \
        T wanted[] = {a + b, a * b, b < a || b != b ? b : a, b > a || b != b ? b : a};             \
        for (int i = 0; i < 4; i++) {                                                              \
            T found = a;                                                                           \
            describe_case("round %d, operation %d", round, i);                                     \
            CHECK_OK(accumulate(H5SLAB_OP_SUM + i, 1, &b, type, &found, type));                    \
            CHECK(wanted[i] != wanted[i] ? found != found                                          \
                                         : found == wanted[i] && 1 / found == 1 / wanted[i]);      \
        }                                                                                          \
    }

static void wide_floats_round_once(void) {
#ifdef LONG_DOUBLE_IS_OPAQUE
    long double sum = 1, term = 2;
    CHECK(accumulate(H5SLAB_OP_SUM, 1, &term, H5T_NATIVE_LDOUBLE, &sum, H5T_NATIVE_LDOUBLE) < 0);
    CHECK(sum == 1);
#else
    CHECK_WIDE_FLOAT(long double, H5T_NATIVE_LDOUBLE, LDBL_MANT_DIG, LDBL_MIN, LDBL_MAX)
#endif
#if defined(__SIZEOF_FLOAT128__) && LDBL_MANT_DIG == 64
    __extension__ typedef __float128 quad_t;
    hid_t quad = H5Tcopy(H5T_NATIVE_DOUBLE);
    H5Tset_size(quad, 16), H5Tset_precision(quad, 128);
    H5Tset_fields(quad, 127, 112, 15, 0, 112), H5Tset_ebias(quad, 16383);
    CHECK_WIDE_FLOAT(quad_t, quad, 113, (quad_t)LDBL_MIN, (quad_t)LDBL_MAX)
    H5Tclose(quad);
#endif
}

static void unusual_numbers_compute_in_their_own_precision(void) {
    hid_t half = H5Tcopy(H5T_IEEE_F32LE), twelve = H5Tcopy(H5T_STD_I16BE), wide = H5Tcopy(H5T_STD_U64LE);
    H5Tset_fields(half, 15, 10, 5, 0, 10), H5Tset_precision(half, 16), H5Tset_size(half, 2);
    H5Tset_ebias(half, 15);
    unsigned char halves[] = {0x00, 0x68, 0x00, 0x68, 0xff, 0x7b}; /* 2048, 2048 and 65504 */
    CHECK_OK(accumulate(H5SLAB_OP_SUM, 3, (int[]){1, 3, 16}, H5T_NATIVE_INT, halves, half));
    CHECK_ARRAY(unsigned char, halves, 0x00, 0x68, 0x02, 0x68, 0x00, 0x7c);

    H5Tset_precision(twelve, 12), H5Tset_offset(twelve, 4);
    unsigned char shifted[] = {0x7f, 0xf0, 0xff, 0xf0}; /* 2047 and -1 */
    CHECK_OK(accumulate(H5SLAB_OP_SUM, 2, (int[]){1, 3}, H5T_NATIVE_INT, shifted, twelve));
    CHECK_ARRAY(unsigned char, shifted, 0x80, 0x00, 0x00, 0x20);

    H5Tset_size(wide, 16), H5Tset_precision(wide, 128);
    unsigned char sum[16];
    CHECK_OK(h5slab_reduce(SPACE(2), (uint64_t[]){UINT64_MAX, 3}, H5T_NATIVE_UINT64, sum, wide,
                           H5SLAB_OP_SUM, NULL));
    CHECK_ARRAY(unsigned char, sum, 2, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0);
    H5Tset_size(wide, 32), H5Tset_precision(wide, 256);
    CHECK_FAILS(h5slab_reduce(SPACE(1), source, wide, destination, wide, H5SLAB_OP_SUM, NULL), "too wide");
    H5Tclose(half), H5Tclose(twelve), H5Tclose(wide);
}

static void each_class_takes_the_operations_that_mean_something(void) {
    hid_t truth = H5Tenum_create(H5T_NATIVE_INT), opaque = H5Tcreate(H5T_OPAQUE, 4);
    hid_t list = H5Tvlen_create(H5T_NATIVE_INT);
    H5Tenum_insert(truth, "no", &(int){0}), H5Tenum_insert(truth, "yes", &(int){1});
    const struct {
        hid_t type;
        const char *name, *takes; /* From H5SLAB_OP_SUM to H5SLAB_OP_MAXLOC. */
    } classes[] = {{H5T_NATIVE_INT, "integer", "xxxxxxxxxx.."}, {H5T_NATIVE_FLOAT, "float", "xxxx........"},
                   {truth, "enum", "..xxxxxxxx.."},             {H5T_STD_B32BE, "bitfield", "....xxxxxx.."},
                   {opaque, "opaque", ".......xxx.."},          {H5T_C_S1, "string", "............"},
                   {list, "variable-length", "............"}};
    for (size_t c = 0; c < LENGTH(classes); c++)
        for (int op = H5SLAB_OP_SUM; op <= H5SLAB_OP_MAXLOC; op++) {
            hid_t type = classes[c].type, one = H5Screate(H5S_SCALAR);
            h5slab_plan_options_t options = {.size = sizeof options, .op = op};
            int out[4] = {0};
            describe_case("%s, op %d", classes[c].name, op);
            if (classes[c].takes[op - 1] == '.') {
                CHECK_FAILS(h5slab_transfer(one, source, type, one, out, type, &options), classes[c].name);
            } else {
                CHECK_OK(h5slab_transfer(one, source + 1, type, one, out, type, &options));
                int changes = op != H5SLAB_OP_PROD && op != H5SLAB_OP_MIN && op != H5SLAB_OP_LAND &&
                              op != H5SLAB_OP_BAND;
                CHECK_EQ(out[0] != 0, changes);
            }
            H5Sclose(one);
        }
    H5Tclose(truth), H5Tclose(opaque), H5Tclose(list);
}

static void bad_arguments_are_refused(void) {
    hid_t all = SPACE(2), type = H5T_NATIVE_INT, pair = pair_type();
    hid_t lone = H5Tcreate(H5T_COMPOUND, 4);
    H5Tinsert(lone, "value", 0, type);
    h5slab_plan_options_t options = {.size = sizeof options, .op = (int64_t)1 << 32 | H5SLAB_OP_SUM};
    CHECK_FAILS(h5slab_plan_create(all, type, all, type, &options), "op is 4294967297");
    CHECK_FAILS(h5slab_reduce(all, source, type, destination, type, 1, &options), "options");
    CHECK_FAILS(h5slab_reduce(all, source, type, destination, type, 13, NULL), "op is 13");
    CHECK_FAILS(h5slab_reduce(all, NULL, type, destination, type, H5SLAB_OP_SUM, NULL), "buf");
    CHECK_FAILS(h5slab_reduce(all, source, type, NULL, type, H5SLAB_OP_SUM, NULL), "result");
    CHECK_FAILS(h5slab_reduce(all, source, lone, destination, pair, H5SLAB_OP_MINLOC, NULL), "where");
    CHECK_EQ(cells_changed(), 0);
    H5Tclose(pair), H5Tclose(lone);
}

int main(void) {
    RUN(records_go_member_by_member_and_keep_what_the_source_lacks);
    RUN(elements_may_be_larger_than_any_stage);
    RUN(pairs_keep_the_best_value_and_then_the_lowest_location);
    RUN(plain_numbers_are_located_by_their_position);
    RUN(complex_numbers_multiply_as_such);
    RUN_PRECISE(wide_floats_round_once);
    RUN(unusual_numbers_compute_in_their_own_precision);
    RUN(each_class_takes_the_operations_that_mean_something);
    RUN(bad_arguments_are_refused);
    return finish();
}
