/* The values that conversions give, under every name of the integer and float types. */
#include <h5slab.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "fixture.h"

static void convert(size_t count, const void *src, hid_t src_type, void *dst, hid_t dst_type) {
    hid_t space = H5Screate_simple(1, DIMS(count), NULL);
    CHECK_OK(H5Dtransfer_convert(space, src, src_type, H5S_BLOCK, dst, dst_type, H5P_DEFAULT));
    CHECK_OK(H5Sclose(space));
}

static void every_pair_keeps_small_numbers(void) {
    const hid_t types[] = {
        H5T_STD_I8LE,      H5T_STD_I8BE,      H5T_STD_U8LE,     H5T_STD_U8BE,
        H5T_STD_I16LE,     H5T_STD_I16BE,     H5T_STD_U16LE,    H5T_STD_U16BE,
        H5T_STD_I32LE,     H5T_STD_I32BE,     H5T_STD_U32LE,    H5T_STD_U32BE,
        H5T_STD_I64LE,     H5T_STD_I64BE,     H5T_STD_U64LE,    H5T_STD_U64BE,
        H5T_IEEE_F32LE,    H5T_IEEE_F32BE,    H5T_IEEE_F64LE,   H5T_IEEE_F64BE,
        H5T_NATIVE_SCHAR,  H5T_NATIVE_UCHAR,  H5T_NATIVE_SHORT, H5T_NATIVE_USHORT,
        H5T_NATIVE_INT,    H5T_NATIVE_UINT,   H5T_NATIVE_LONG,  H5T_NATIVE_ULONG,
        H5T_NATIVE_LLONG,  H5T_NATIVE_ULLONG, H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE,
        H5T_NATIVE_INT8,   H5T_NATIVE_UINT8,  H5T_NATIVE_INT16, H5T_NATIVE_UINT16,
        H5T_NATIVE_INT32,  H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64,
        H5T_NATIVE_CHAR,
    };
    /* Used from their second byte, so that no element is aligned. */
    double first[CELLS + 1], second[CELLS + 1];
    for (size_t i = 0; i < LENGTH(types); i++) {
        for (size_t j = 0; j < LENGTH(types); j++) {
            describe_case("types %zu and %zu", i, j);
            reset_arrays();
            memset(second, 0x55, sizeof second);
            convert(CELLS, source, H5T_NATIVE_INT, (char *)first + 1, types[i]);
            convert(CELLS, (char *)first + 1, types[i], (char *)second + 1, types[j]);
            convert(CELLS, (char *)second + 1, types[j], destination, H5T_NATIVE_INT);
            check_elements(HERE, "destination", destination, source, sizeof(int), CELLS);
        }
    }
}

static void integers_saturate(void) {
    unsigned char bytes[4];
    convert(2, (unsigned char[]){0xff, 0xff, 0x01, 0x02}, H5T_STD_U16BE, bytes, H5T_STD_I16LE);
    CHECK_ARRAY(unsigned char, bytes, 0xff, 0x7f, 0x02, 0x01);
    convert(4, (int64_t[]){INT64_MIN, -1, 255, 256}, H5T_NATIVE_INT64, bytes, H5T_NATIVE_UINT8);
    CHECK_ARRAY(unsigned char, bytes, 0, 0, 255, 255);
}

static void floats_truncate_and_saturate(void) {
    const float floats[] = {2147483648.0f, -1e30f, INFINITY, NAN, -2.9f, 2.9f};
    convert(LENGTH(floats), floats, H5T_NATIVE_FLOAT, destination, H5T_NATIVE_INT32);
    CHECK_ARRAY(int32_t, destination, INT32_MAX, INT32_MIN, INT32_MAX, 0, -2, 2);

    const unsigned char minus_a_twentieth[] = {0xbf, 0xa9, 0x99, 0x99, 0x99, 0x99, 0x99, 0x9a};
    convert(1, minus_a_twentieth, H5T_IEEE_F64BE, destination, H5T_NATIVE_INT);
    CHECK_EQ(destination[0], 0);
}

static void rounding_happens_once_and_to_even(void) {
    float floats[3];
    /* Through a double, the last would lose its lowest bit and then round down. */
    const int64_t integers[] = {(1 << 24) + 1, (1 << 24) + 3, (1LL << 60) + (1LL << 36) + 1};
    convert(3, integers, H5T_NATIVE_INT64, floats, H5T_NATIVE_FLOAT);
    CHECK_ARRAY(float, floats, 0x1p24f, 0x1p24f + 4, 0x1p60f + 0x1p37f);

    convert(3, (double[]){1e300, -1e300, NAN}, H5T_NATIVE_DOUBLE, floats, H5T_NATIVE_FLOAT);
    CHECK_ARRAY(float, floats, INFINITY, -INFINITY);
    CHECK(isnan(floats[2]));
}

int main(void) {
    RUN(every_pair_keeps_small_numbers);
    RUN(integers_saturate);
    RUN(floats_truncate_and_saturate);
    RUN_PRECISE(rounding_happens_once_and_to_even);
    return finish();
}
